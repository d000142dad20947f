from typing import Any

from cardsim import EightsPlayer, EightsView
from cardsim.search import check_iterations, ismcts


class Ismcts(EightsPlayer):
    """Grows a search tree over sampled deals, with random rollouts at its leaves."""

    def __init__(self, iterations: int = 1000) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: EightsView) -> Any:
        return ismcts(view, self.iterations)

    play = name_suit = choose
