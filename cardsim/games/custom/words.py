"""What a Rules game says to people and to programs, all of it made from its moves and views."""

from collections.abc import Sequence
from typing import Any

from cardsim.core.game import Size
from cardsim.core.words import Line, Words
from cardsim.games.custom.description import how_to_play, title_of
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.values import text_of
from cardsim.games.custom.view import RulesView


class RulesWords(Words[RulesPosition, RulesView]):
    """Each move is a passage."""

    def __init__(self, game: Any) -> None:
        self.title = title_of(game)
        self._game = game

    def rules(self, size: Size) -> list[str]:
        return how_to_play(self._game)

    def opening(self, start: RulesPosition, names: Sequence[str]) -> list[Line]:
        return [[text] for text in start.log[0][2]]

    def ends_passage(self, before: RulesPosition, now: RulesPosition) -> bool:
        return True

    def passage(
        self, before: RulesPosition, after: RulesPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        seat, seen, news = after.log[-1]
        move = after.made[-1] if reveal else seen
        return [[f"{names[seat]}: {text_of(move)}"], *([text] for text in news)]

    def moment(self, position: RulesPosition) -> str:
        return f"Move {len(position.log)}"

    def score(self, points: int, size: Size) -> str:
        return f"{points} {self._game.score_name}"


def describe(view: RulesView) -> dict[str, Any]:
    """A view's own fields, for the line protocol."""
    return {"visible": view.visible}
