from typing import Any

from cardsim import RulesPlayer, RulesView


class FirstMove(RulesPlayer):
    """Makes the first move that the game lists."""

    def choose(self, view: RulesView) -> Any:
        return view.moves[0]
