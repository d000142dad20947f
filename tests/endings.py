"""Small endings, and their exact values from going through every deal that fits."""

from contextlib import suppress
from itertools import combinations
from statistics import fmean

import numpy as np
from games.zoo import Follow

import cardsim
from cardsim import Cards, Deck, Rng
from cardsim.bots.shipped import shipped_class
from cardsim.games import GAMES


def splits(cards, sizes):
    """Every way to share the cards into piles of those sizes."""
    if not sizes:
        yield []
        return
    for pile in combinations(cards, sizes[0]):
        rest = [card for card in cards if card not in pile]
        yield from ([list(pile), *others] for others in splits(rest, sizes[1:]))


def by_highest_card(hands, lead):
    """Tricks taken when seat 0 leads a card and all play as `highest-card`. It uses no engine."""
    hands, won, leader = [sorted(hand) for hand in hands], [0] * len(hands), 0
    while hands[0]:
        trick = []
        for seat in ((leader + step) % len(hands) for step in range(len(hands))):
            hand = hands[seat]
            following = [card for card in hand if trick and card.suit == trick[0][0].suit]
            card = (following[-1] if following else hand[0]) if trick else lead or hand[-1]
            hand.remove(card)
            trick.append((card, seat))
        lead, leader = None, max(each for each in trick if each[0].suit == trick[0][0].suit)[1]
        won[leader] += 1
    return won


def opening(seed, players=3, size=3):
    """The arguments for a tiny game of tricks, and each lead's exact chance and score."""
    cards = [card for card in Deck() if card.suit > 1 and card.rank > 7]
    Rng(seed).shuffle(cards)
    hand, unseen = cards[:size], cards[size : players * size]
    exact = {}
    for lead in hand:
        ends = [by_highest_card([hand, *s], lead) for s in splits(unseen, [size] * (players - 1))]
        shares = [(won[0] == max(won)) / won.count(max(won)) for won in ends]
        exact[str(lead)] = fmean(shares), fmean(won[0] for won in ends)
    asked = {"hand": hand, "players": players, "turned": Cards(list(Deck())) - hand - unseen}
    return asked | {"against": "highest-card", "then": "highest-card"}, exact


def ending(game, bot, seed, left, rule=()):
    """The same for the last tricks of a deal, which a bot that uses no luck plays out."""
    start = cardsim.position("?", game=game, rule=rule, seed=seed)
    now, rng = start.copy(), Rng(seed)
    while now.kind or max(map(len, now.hands)) > left:
        now._record(now._likely_move(rng) if now.kind else now._random_move(rng))
    seat, played = now.turn, [move for _, move in now.history]
    others = [other for other in range(now.players) if other != seat]
    unseen = [card for other in others for card in now.hands[other]]
    player, ends = shipped_class(GAMES[game], bot)(), {move: [] for move in now.moves}
    for split in splits(unseen, [left] * len(others)):
        try:
            fitting = refilled(
                start, now, dict(zip(others, split, strict=True)), game=game, rule=rule
            )
        except cardsim.UsageError:
            continue
        for move, results in ends.items():
            end = after(fitting, move)
            while not end.over:
                end.play(end.view(rng).ask(player))
            sides = len(end.winners) // end.facts.rules.team
            results.append(((seat in end.winners) / sides, end.scores[seat]))
    exact = {str(move): tuple(map(fmean, zip(*e, strict=True))) for move, e in ends.items()}
    asked = {"hand": now.hands[seat], "played": played, "turned": start.face_up(), "game": game}
    return asked | {"rule": rule, "against": bot, "then": bot}, exact


class Short(Follow):
    """Only a Markov chain can sample this, as it is written as Rules."""

    players = 3
    deck = "A K Q"
    options = {"cards": 4, "deals": 1}  # noqa: RUF012


def at_random(position):
    """Each seat's exact chance and score, when all play at random."""
    if position.over:
        winners = position.winners
        return np.array([[(n in winners) / len(winners), s] for n, s in enumerate(position.scores)])
    return np.mean([at_random(after(position, move)) for move in position.moves], axis=0)


def after(position, move):
    (later := position.copy()).play(move)
    return later


def rules_ending(seed):
    """The same for Short, a trick and a card in."""
    now = start = cardsim.position("?", game=Short, seed=seed)
    for _ in range(4):
        now = after(now, Rng(seed).choice(now.moves))
    seat, ends = now.turn, {move: [] for move in now.moves}
    others = [other for other in range(3) if other != seat]
    unseen = [card for other in others for card in now.hands[other]]
    for split in splits(unseen, [len(now.hands[other]) for other in others]):
        with suppress(cardsim.UsageError):
            fitting = refilled(start, now, dict(zip(others, split, strict=True)), game=Short)
            for move, results in ends.items():
                results.append(at_random(after(fitting, move))[seat])
    exact = {str(move): tuple(np.mean(results, axis=0)) for move, results in ends.items()}
    return {"hand": now.hands[seat], "played": now.history, "game": Short}, exact


def refilled(start, now, piles, **table):
    """The position with other cards in some hands. Raises UsageError if a move becomes illegal."""
    hands = [hand.cards for hand in start.hands]
    for seat, pile in piles.items():
        hands[seat] = hands[seat] - now.hands[seat].cards + pile
    deal = f"{' / '.join(map(str, hands))}; turned={start.face_up()}"
    return cardsim.position(deal, played=now.history, **table)


def misses(frame, exact):
    """For the chance, the score and the gap of each move, whether its interval lacks the truth."""
    by = int(frame.attrs["by"] != "wins")
    for row in frame.itertuples():
        chance, score = exact[row.move]
        yield not row.ci_low - 1e-4 <= chance <= row.ci_high + 1e-4
        yield not row.score_ci_low - 1e-4 <= score <= row.score_ci_high + 1e-4
        if row.Index and frame.attrs["by"] != "margin":
            gap = exact[row.move][by] - exact[frame.move[0]][by]
            yield not row.gap_ci_low - 1e-4 <= gap <= row.gap_ci_high + 1e-4
