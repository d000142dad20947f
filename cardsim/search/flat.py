"""Flat Monte Carlo: every move is tried on the same sampled deals."""

from typing import SupportsIndex

from cardsim.core.arguments import Given, expect
from cardsim.core.moves import Move, number_of
from cardsim.core.rng import resumed
from cardsim.core.tactics import WIN, share
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.budget import check_iterations
from cardsim.search.rollouts import play_randomly
from cardsim.search.sampling import Sampler


def chances(
    view: Given[View], iterations: SupportsIndex = 400, skilled: Given[bool] = True
) -> list[tuple[Move, float]]:
    """Each legal move with its estimated share of the win, best first.

    Every move is played out on the same `iterations` deals. With `skilled`, the deals are those
    that best explain the play so far and all seats play well. Without it both are left to chance.
    """
    seen, deals = expect(view, View), check_iterations(iterations)
    tactics = game_of(seen).tactics(seen) if skilled else None
    sampler, moves = Sampler(seen, tactics), seen.moves
    totals = [0] * len(moves)
    for _ in range(deals):
        deal, luck = sampler.sample(), seen.rng.word()
        for index, move in enumerate(moves):
            position, rng = deal.copy(), resumed(luck)
            if tactics is None:
                position._advance(number_of(move))
                totals[index] += share(play_randomly(position, rng), seen.seat)
            else:
                totals[index] += tactics.chance(position, number_of(move), rng)
    rated = [(move, totals[index] / (deals * WIN)) for index, move in enumerate(moves)]
    return sorted(rated, key=lambda pair: -pair[1])
