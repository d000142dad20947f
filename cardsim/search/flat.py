"""Flat Monte Carlo: every move is tried on the same sampled deals."""

from cardsim.core.moves import Move, number_of
from cardsim.core.view import View
from cardsim.search.budget import check_iterations
from cardsim.search.rollouts import play_randomly, share
from cardsim.search.sampling import Sampler


def chances(view: View, iterations: int = 1000) -> list[tuple[Move, float]]:
    """Each legal move with its estimated share of the win, best first.

    Every move is played out on the same `iterations` deals.
    """
    check_iterations(iterations)
    sampler, moves = Sampler(view), view.moves
    totals = [0.0] * len(moves)
    for _ in range(iterations):
        deal = sampler.deal()
        for index, move in enumerate(moves):
            position = deal.copy()
            position.advance(number_of(move))
            totals[index] += share(play_randomly(position, view.rng), view.seat)
    rated = [(move, totals[index] / iterations) for index, move in enumerate(moves)]
    return sorted(rated, key=lambda pair: -pair[1])
