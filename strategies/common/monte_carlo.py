from typing import Any

from cardsim import DRAW, Player, View
from cardsim.search import check_iterations, estimates


class MonteCarlo(Player):
    """Tries every move on the same sampled deals, and plays each out at random."""

    def __init__(self, iterations: int = 200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: View) -> Any:
        rated = estimates(view, self.iterations, skilled=False)
        # Drawing by choice is seldom right, and so few rollouts would often pick it by luck.
        return next(each.move for each in rated if each.move is not DRAW)
