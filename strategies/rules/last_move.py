from typing import Any

from cardsim import RulesPlayer, RulesView


class LastMove(RulesPlayer):
    """Makes the last move that the game lists."""

    def choose(self, view: RulesView) -> Any:
        return view.moves[-1]
