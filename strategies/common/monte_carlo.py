from typing import Any

from cardsim import DRAW, PASS, Player, View
from cardsim.search import check_iterations, estimates


class MonteCarlo(Player):
    """Tries every move on the same sampled deals, and plays each out at random."""

    def __init__(self, iterations: int = 200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: View) -> Any:
        rated = estimates(view, self.iterations, skilled=False)
        # Drawing or passing by choice is seldom right, and so few rollouts would pick it by luck.
        active = (each.move for each in rated if each.move is not DRAW and each.move is not PASS)
        return next(active, rated[0].move)
