from typing import Any

from cardsim import TrickPlayer, TrickView
from cardsim.search import check_iterations, race


class Champion(TrickPlayer):
    """Reads each opponent's style and cards from its play, then tries its best plays on them."""

    def __init__(self, iterations: int = 1200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: TrickView) -> Any:
        return race(view, self.iterations)

    lead = follow = discard = choose
