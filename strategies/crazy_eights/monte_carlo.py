from typing import Any

from cardsim import DRAW, EightsPlayer, EightsView
from cardsim.search import chances, check_iterations


class MonteCarlo(EightsPlayer):
    """Tries every card on the same sampled deals, and plays each out at random."""

    def __init__(self, iterations: int = 200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: EightsView) -> Any:
        rated = chances(view, self.iterations, skilled=False)
        # Drawing by choice is seldom right, and so few rollouts would often pick it by luck.
        return next(move for move, _ in rated if move is not DRAW)

    play = name_suit = choose
