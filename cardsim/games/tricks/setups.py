"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from importlib import import_module
from typing import Any, Final, SupportsIndex, cast

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import between
from cardsim.core.card import CARDS, Card, as_card
from cardsim.core.cards import NO_CARDS, Cards, CardsLike, in_order, masked
from cardsim.core.moves import BURY, DRAWING, GIVE, SECRET
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.games.tricks.evidence import holdings, known_cards, tricks_left
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.outcome import Trick
from cardsim.games.tricks.rules import TrickPosition, laid_out
from cardsim.games.tricks.variant import (
    DEALERS_LAST,
    LEFTOVERS,
    NO_CARD,
    NO_SEAT,
    PASSED_CARDS,
    Variant,
)
from cardsim.games.tricks.view import TrickView

_CARDS: Final = ["table", "winners", "given", "received"]
_NAMED: Final = ["lead_suit", "winning", "trump", "turned", "buried"]
_NUMBERS: Final = [
    *("tricks_won", "taker", "dealer", "partner", "bids", "caller", "resting", "points"),
    *("passing", "scores", "bags"),
]


def trick_view(
    hand: CardsLike,
    trick: CardsLike = "",
    *,
    played: CardsLike = "",
    table: CardsLike = "",
    players: SupportsIndex = 4,
    first: SupportsIndex = 0,
    seed: SupportsIndex = 0,
) -> TrickView:
    """The view of the seat to move after the tricks in `played` and the cards in `trick`."""
    held, leftovers = Cards(hand), Cards(table)
    finished, current = in_order(played), in_order(trick)
    seats = between("players", players, 2, 52)
    leader = between("first", first, 0, seats - 1)
    if len(finished) % seats or len(current) >= seats:
        raise ValueError(f"`played` takes whole tricks of {seats} cards, and `trick` fewer.")
    if not held:
        raise ValueError("The hand needs at least one card.")
    if twice := (held + leftovers + finished + current).doubles:
        raise ValueError(f"One deck cannot hold two of {masked(twice, 0)}.")
    position = _rebuild(seats, leader, leftovers, finished + current, held)
    _check_following(position)
    return cast(TrickView, position.view(Rng(seed)))


def imagine(view: TrickView) -> TrickPosition:
    """The position of a view. The other hands have only the cards that are known to be there.

    It ends with this deal, since nobody can know the next.
    """
    facts, seat = view._facts, view._seat
    hands = [Hand(masked(known_cards(view, other), 0)) for other in range(facts.players)]
    hands[seat] = Hand(view.hand)
    position = TrickPosition(hands, facts)
    position.turn, position.kind = seat, view._kind
    position.pages, position.page = view._pages, view._page
    position.unplayed, position.won, position.voids = view._unplayed, view._won, view._voids
    position.tricks_left, position.taker = tricks_left(view), view._taker
    if view._pile:
        position.pile, position.in_trick = view._pile, bits.count(view._pile)
        position.lead_suit = view._lead
        position.winning, position.beating = view._winning, facts.order.beating(view._winning)
    if facts.rules.keeps_tricks:
        position.last = _last_trick(view)
    if facts.rules.has_secrets:
        position.hidden = [NO_CARDS] * facts.players
        position.hidden[(seat - facts.passing) % facts.players] = view.received
        position.hidden[seat] = masked(view._mine, 0)
        position.secrets = -1  # Every one of them reads as SECRET.
    if facts.rules.turn_up != LEFTOVERS:  # Any cards will do, to say how many lie face down.
        held = sum([each.size + hands[each.seat].size() for each in holdings(view)])
        position.stock = view.unseen.to_list()[held:]
    return position


def _last_trick(view: TrickView) -> Trick | None:
    """The tricks that have been taken. Each went to the seat that moved next."""
    playing = view._players - i64(view._facts.resting != NO_SEAT)
    last: Trick | None = None
    pile: i64 = 0
    turns = view._reader()
    while turns.step():
        if bits.count(pile) == playing:
            last, pile = Trick(last, pile, turns.seat), 0
        if turns.move < DRAWING:
            pile |= bits.bit(turns.move)
    return Trick(last, pile, view._seat) if bits.count(pile) == playing else last


def rewound(now: TrickPosition, rng: Rng) -> tuple[TrickPosition, list[int]]:
    """The deal and the moves behind a sampled position. Unknown secrets are chosen at random."""
    facts, turns, stock = now.facts, now._turn_numbers(), now.stock.copy()
    held: list[int] = [hand.mask for hand in now.hands]
    secrets: list[int] = [cards.mask for cards in now.hidden]
    for turn in turns:
        if turn & 511 < DRAWING:
            held[turn >> 9] |= bits.bit(turn & 511)
    has_buried = facts.dealer << 9 | BURY << 6 | SECRET in turns
    if has_buried:
        secrets[facts.dealer] = secrets[facts.dealer] or bits.bit(stock.pop().number)
        held[facts.dealer] |= secrets[facts.dealer]
    if has_buried or now.kind == BURY:
        held[facts.dealer] &= ~bits.bit(facts.turned)
    if facts.passing and now.kind != GIVE:
        _take_back(held, secrets, facts, now._dealt_out(), rng)
    row = [CARDS[card] for cards in held for card in bits.members(cards)]
    if facts.turned != NO_CARD and facts.rules.turn_up != DEALERS_LAST:
        row.append(CARDS[facts.turned])
    row += stock
    row += (masked(facts.rules.deck, 0) - row).to_list()
    if facts.rules.turn_up == DEALERS_LAST:  # The hands are replaced, so this only shows it.
        row[(facts.dealer + 1) * facts.hand_size - 1] = CARDS[facts.turned]
    start = laid_out(facts.rules, row, facts.players, facts.hand_size, facts.dealer)
    start.hands = [Hand(masked(cards, 0)) for cards in held]
    start.facts.number, start.facts.passing = facts.number, facts.passing
    start.facts.scores, start.facts.bags, start.luck = facts.scores, facts.bags, now.luck
    start.begin()
    moves = [turn & 63 for turn in turns]
    for place, turn in enumerate(turns):
        if turn & 63 == SECRET:
            moves[place] = bits.lowest(secrets[turn >> 9])
            secrets[turn >> 9] &= secrets[turn >> 9] - 1
    return start, moves


def _take_back(held: list[int], gifts: list[int], facts: Facts, turned: i64, rng: Rng) -> None:
    """Undoes a pass, and fills in the gifts that are not known. `turned` was the dealer's."""
    players: i64 = len(held)
    for giver in range(players):
        taker = (giver + facts.passing) % players
        if giver == facts.dealer and bits.count(gifts[giver]) < PASSED_CARDS:
            gifts[giver] |= held[taker] & turned
        while bits.count(gifts[giver]) < PASSED_CARDS:
            gifts[giver] |= bits.bit(rng._pick(held[taker] & ~gifts[giver] & ~turned))
        held[taker] &= ~gifts[giver]
    for giver in range(players):
        held[giver] |= gifts[giver]


def describe(view: TrickView) -> dict[str, Any]:
    """The fields that a trick game adds to a protocol message."""
    cards = {name: str(getattr(view, name)).split() for name in _CARDS}
    named = {name: getattr(view, name) for name in _NAMED}
    return {
        "trick": [str(card) for card in view.trick],
        **cards,
        **{name: None if each is None else str(each) for name, each in named.items()},
        **{name: getattr(view, name) for name in _NUMBERS},
    }


def _check_following(position: TrickPosition) -> None:
    """Refuses a history in which a seat did not follow a suit that it turns out to have held."""
    held, turns = [hand.mask for hand in position.hands], position.history
    for place in range(len(turns) - 1, -1, -1):
        seat, card = turns[place].seat, as_card(turns[place].move)
        lead = as_card(turns[place - place % position.players].move)
        kept = held[seat] & bits.suit_mask(lead.suit)
        if kept and card.suit is not lead.suit:
            raise ValueError(
                f"Seat {seat} cannot have played {card} on a lead of {lead}, because it held "
                f"{masked(kept, 0)} and had to follow. Check `played`, `trick` and `first`."
            )
        held[seat] |= bits.bit(card.number)


def _opened(hands: list[Hand], players: i64, size: i64, first: i64, table: Cards) -> TrickPosition:
    rules: Variant = import_module("cardsim.games.tricks").TRICKS.size(players).plan
    facts = Facts(rules, rules.orders[rules.trump], players, size, (first - 1) % players)
    facts.table = table.mask
    position = TrickPosition(hands, facts)
    position.begin()
    return position


def _rebuild(
    players: i64, first: i64, table: Cards, played: list[Card], hand: Cards
) -> TrickPosition:
    tricks = len(played) // players + hand.size()
    position = _opened([Hand() for _ in range(players)], players, tricks, first, table)
    for card in played:
        position._record(card.number)
    position.hands[position.turn] = Hand(hand)
    return position
