from typing import Any

from cardsim.core.guesser import Guesser


class Guesses(Guesser):
    def __init__(self, view: Any) -> None:
        self.view = view
