"""Flat Monte Carlo: every move is tried on the same sampled deals."""

from typing import NamedTuple, SupportsIndex

from mypy_extensions import i64

from cardsim.core.arguments import Given, expect
from cardsim.core.moves import Answer
from cardsim.core.position import WIN
from cardsim.core.rng import resumed
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.budget import check_iterations
from cardsim.search.rollouts import finish
from cardsim.search.sampling import Sampler


class Estimate(NamedTuple):
    """What may be expected of one move."""

    move: Answer
    chance: float  # The share of the win. In a match, of being in front after this deal.
    score: float
    worth: float  # From 0 to 1: the chance, or in a game of points the lead.


def estimates(
    view: Given[View], iterations: SupportsIndex = 400, skilled: Given[bool] = True
) -> list[Estimate]:
    """An estimate for each legal move, with the one that is worth most first.

    Every move is played out on the same `iterations` deals. With `skilled`, in a game that has
    tactics, the deals are those that best explain the play so far and all seats play well.
    Otherwise both are left to chance.
    """
    seen = expect(view, View)
    moves, deals = seen._numbers(), check_iterations(iterations)
    tactics = game_of(seen).tactics(seen) if skilled else None
    sampler, seat = Sampler(seen, tactics), seen.seat
    wins, shares = [0] * len(moves), [0] * len(moves)
    scores, worths = [0] * len(moves), [0] * len(moves)
    for _ in range(deals):
        deal, luck = sampler.sample(), seen.rng.word()
        for index, move in enumerate(moves):
            end, rng = deal.copy(), resumed(luck)
            judged: i64 = -1  # The tactics' chance, if they stopped short of the end to judge it.
            if tactics is None:
                finish(end, move, None, rng)
            else:
                judged = tactics.chance(end, move, rng)
                if not end.over:
                    end = deal.copy()
                    tactics.finish(end, move, resumed(luck))
            winners = end.winner_mask(0)
            wins[index] += end._win_share(seat, winners) if judged < 0 else judged
            scores[index] += end._score(seat)
            worths[index] += end._reward(seat, winners)
            shares[index] += end._win_share(seat, winners)
    # Where a game is worth just its share of the win, the judged chance is the better estimate.
    worths = wins if worths == shares else worths
    rated = [
        Estimate(
            seen._answer(move),
            wins[n] / (deals * WIN),
            scores[n] / deals,
            worths[n] / (deals * WIN),
        )
        for n, move in enumerate(moves)
    ]
    return sorted(rated, key=lambda each: -each.worth)


def chances(
    view: Given[View], iterations: SupportsIndex = 400, skilled: Given[bool] = True
) -> list[tuple[Answer, float]]:
    """Each legal move with its estimated share of the win, best first. See `estimates`."""
    rated = [(each.move, each.chance) for each in estimates(view, iterations, skilled)]
    return sorted(rated, key=lambda pair: -pair[1])
