from typing import Any

from cardsim import TrickPlayer, TrickView
from cardsim.search import chances, check_iterations


class MonteCarlo(TrickPlayer):
    """Tries every move on the same sampled deals, and plays each out at random."""

    def __init__(self, iterations: int = 200) -> None:
        self.iterations = check_iterations(iterations)

    def choose(self, view: TrickView) -> Any:
        best, _ = chances(view, self.iterations, skilled=False)[0]
        return best

    lead = follow = discard = choose
