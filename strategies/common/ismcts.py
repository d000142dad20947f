from typing import Any

from cardsim import Player, View
from cardsim.search import check_iterations, ismcts


class Ismcts(Player):
    """Grows a search tree over sampled deals, with random rollouts at its leaves."""

    def __init__(self, iterations: int = 1000) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: View) -> Any:
        return ismcts(view, self.iterations)
