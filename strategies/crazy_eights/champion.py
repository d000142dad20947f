from typing import Any

from cardsim import EightsPlayer, EightsView
from cardsim.search import check_iterations, race


class Champion(EightsPlayer):
    """Guesses the other hands from their draws and plays, and looks three rounds ahead."""

    def __init__(self, iterations: int = 2500) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: EightsView) -> Any:
        return race(view, self.iterations)

    play = name_suit = choose
