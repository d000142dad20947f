"""Flat Monte Carlo: every move is tried on the same sampled deals."""

from cardsim.core.moves import Move, number_of
from cardsim.core.rng import Rng
from cardsim.core.tactics import WIN, share
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.budget import check_iterations
from cardsim.search.rollouts import play_randomly
from cardsim.search.sampling import Sampler


def chances(view: View, iterations: int = 400, skilled: bool = True) -> list[tuple[Move, float]]:
    """Each legal move with its estimated share of the win, best first.

    Every move is played out on the same `iterations` deals. With `skilled`, the deals are those
    that best explain the play so far and all seats play well. Without it both are left to chance.
    """
    check_iterations(iterations)
    tactics = game_of(view).tactics(view) if skilled else None
    sampler, moves = Sampler(view, tactics), view.moves
    totals = [0] * len(moves)
    for _ in range(iterations):
        deal, luck = sampler.sample(), view.rng.word()
        for index, move in enumerate(moves):
            position, rng = deal.copy(), Rng(luck)
            if tactics is None:
                position.advance(number_of(move))
                totals[index] += share(play_randomly(position, rng), view.seat)
            else:
                totals[index] += tactics.chance(position, number_of(move), rng)
    rated = [(move, totals[index] / (iterations * WIN)) for index, move in enumerate(moves)]
    return sorted(rated, key=lambda pair: -pair[1])
