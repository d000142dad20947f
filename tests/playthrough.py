"""Deals and random games, for the tests of the rules and of what is built on them."""

import random
from itertools import count

from cardsim import DRAW, Card, Cards, Deck, Hand, Rng, TrickView
from cardsim.about import COMPILED
from cardsim.core.cards import in_order
from cardsim.core.rng import Streams
from cardsim.games.eights import EIGHTS
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import Opening
from cardsim.runs.conformance.trials import fields as fields
from cardsim.runs.conformance.trials import state as state

MATCHES = {"tricks": 3, "hearts": 27, "spades": 100, "whist": 3, "oh-hell": 12, "euchre": 3}


def deal(game, players=4, seed=0, hand_size=None, decks=None, rule=()):
    return game.deal(game.size(players, hand_size, decks, rule), Streams(seed, "deal").stream(0))


def tables(game):
    """Arguments for `deal`: each extreme of size, a short deal, and a spread of the options."""
    found = [{"players": players} for players in sorted({game.seats[0], 4, game.seats[-1]})]
    for decks in game.decks:
        if 3 in game.seats and 2 in game.hand_sizes(3, decks)[1]:
            found.append({"players": 3, "hand_size": 2, "decks": decks})
    # The second value of every option at once, then the last. A low target makes a short match.
    rules = {
        ",".join(f"{each.name}={each.values[at]}" for each in game.options if each.name != "to")
        for at in (1, -1)
    }
    rules = sorted(rules - {""})
    if game.name in MATCHES:
        rules.append(f"to={MATCHES[game.name]}")
    short = {"hand_size": 3} if 3 in game.hand_sizes(4, game.decks[0])[1] else {}
    return found + [{"players": 4, **short, "rule": rule.lower()} for rule in rules]


def label(game, size):
    return "-".join(map(str, [game.name, *size.values()]))


def rigged(game, hands, turned=None, rule=()):
    """A trick game with these hands, which the last seat has dealt."""
    held = [Hand(cards) for cards in hands]
    for seed in count():
        position = deal(game, len(held), seed, len(held[0]), rule=rule)
        view = position.view(Rng(0))
        if view.dealer == len(held) - 1 and view.turned == (turned and Card(turned)):
            break
    pack = Cards([*position.face_down(), *(card for hand in position.hands for card in hand)])
    position.hands = held
    position._restock((pack - " ".join(hands)).to_list())
    position.begin()
    return position


def skew(position, luck):
    """Deals a new trick game's hands again, with long suits or with one strong hand."""
    noise, by_suit = luck.choice([0.3, 0.6, 1.5]), luck.random() < 0.5
    cards = [card for hand in position.hands for card in hand]
    cards.sort(key=lambda card: luck.gauss(int(card.suit) if by_suit else card.rank / 3, noise))
    size = len(position.hands[0])
    hands = [Hand(cards[start : start + size]) for start in range(0, len(cards), size)]
    luck.shuffle(hands)
    position.hands = hands
    position.begin()


def known_elsewhere(view):
    """The cards in other hands whose place a seat knows."""
    if not isinstance(view, TrickView):
        return Cards()
    return (view.given | Cards([view.turned] if view.turned else [])) & view.unseen


def disguised(position, luck):
    """A copy in which the cards that the seat to move cannot place have changed places."""
    view, twin = position.view(Rng(0)), position.copy()
    known = known_elsewhere(view)
    # From the position, since a view that leaked a card would not call it unseen.
    others = [hand for seat, hand in enumerate(position.hands) if seat != view.seat]
    hidden = Cards([*position.face_down(), *(card for hand in others for card in hand)]) - known
    if view.game == "euchre" and view.seat == view.dealer and view.buried:
        hidden -= view.buried
    hidden = hidden.to_list()
    shuffled = luck.sample(hidden, len(hidden))
    swaps = {card: [] for card in hidden}
    for card, other in zip(hidden, shuffled, strict=True):
        swaps[card].append(other)
    for seat, hand in enumerate(position.hands):
        if seat != view.seat:
            twin.hands[seat] = Hand([card if card in known else swaps[card].pop() for card in hand])
    stock = position.stock if isinstance(view, TrickView) else position.face_down()
    twin._restock([swaps[card].pop() for card in stock])
    if isinstance(view, TrickView):  # What others gave or buried, and the deals to come.
        swap = dict(zip(hidden, shuffled, strict=True))
        twin.secrets = position.secrets and luck.choice(hidden or view.hand).number
        twin.hidden = [Cards(swap.get(card, card) for card in cards) for cards in position.hidden]
        twin.luck = position.luck and luck.getrandbits(63) | 1
    return twin


def eights(hands, starter, stock="", rule=()):
    """A game of Crazy Eights with every card chosen."""
    held = [Hand(hand) for hand in hands]
    top, deck, sizes = Card(starter), Deck(in_order(stock)), tuple(map(len, held))
    opening = Opening(top, int(top.suit), sizes, len(deck), 2, EIGHTS.size(2, rule=rule).plan)
    return EightsPosition(held, deck, opening)


def random_moves(position, seed, draws=0.1):
    """Yields each move of a random game, and makes it once the caller has looked."""
    luck = random.Random(seed)
    while not position.over:
        moves = position.moves
        if DRAW in moves and len(moves) > 1:
            moves = [DRAW] if luck.random() < draws else [m for m in moves if m is not DRAW]
        move = luck.choice(moves)
        yield move
        position.play(move)


def some_steps(position, seed, draws=0.1):
    """Like `random_moves`, but it stops at fewer and fewer of them, and at each new decision."""
    luck, kind = random.Random(seed), None
    for step, move in enumerate(random_moves(position, seed, draws)):
        if kind != (kind := position.kind) or luck.random() * step < (30 if COMPILED else 4):
            yield move


def moves_of(answer):
    """The moves in a bot's answer, which are several when it gives cards."""
    return list(answer) if isinstance(answer, Cards | list) else [answer]


def finished(start, seed=0, draws=0.1):
    position = start.copy()
    for _ in random_moves(position, seed, draws):
        pass
    return position


def views(game, players, seed, **size):
    """Every view of one random game."""
    position = deal(game, players, seed, **size)
    for _ in random_moves(position, seed):
        yield position.view(Rng(seed))
