from typing import Any

from cardsim import Player, View
from cardsim.search import check_iterations, race


class Champion(Player):
    """Reads the opponents from their play in tricks, and is `ismcts` in the other trick games."""

    def __init__(self, iterations: int = 1200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: View) -> Any:
        return race(view, self.iterations)
