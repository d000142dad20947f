from typing import Any

from cardsim import Player, View
from cardsim.search import check_iterations, race


class Champion(Player):
    """Reads hidden cards from the bids and play, and tries each move with learned rollouts."""

    def __init__(self, iterations: int | None = None) -> None:
        self.iterations = None if iterations is None else check_iterations(iterations)

    def choose(self, view: View) -> Any:
        return race(view, self.iterations)
