"""What a Rules game says to people and to programs, all of it made from its moves and views."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardsim.core.game import Size
from cardsim.core.moves import Answer, Turn
from cardsim.core.notation import bare
from cardsim.core.words import Line, Menu, Scene, Words, counted
from cardsim.games.custom.description import how_to_play, title_of
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.values import place_of, same, text_of, texts_of
from cardsim.games.custom.view import RulesView
from cardsim.games.custom.words import habits, narration, programs, table
from cardsim.games.custom.words.answers import read_move
from cardsim.games.custom.words.menus import choices_in, menu_of
from cardsim.games.custom.words.phrases import phrase, singular

if TYPE_CHECKING:
    from cardsim.core.account import Moves


class RulesWords(Words[RulesPosition, RulesView]):
    """Each move is a passage."""

    def __init__(self, game: Any) -> None:
        self.title = title_of(game)
        self._game = game

    def rules(self, size: Size) -> list[str]:
        lines = how_to_play(self._game)
        lines = lines or [f"The {'lowest' if size.lowest_wins else 'highest'} score wins."]
        options = [f"{n}={str(v).lower() if isinstance(v, bool) else v}" for n, v in size.options]
        return lines + [f"The rules in force are {', '.join(options)}."] * bool(options)

    def opening(self, start: RulesPosition, names: Sequence[str]) -> list[Line]:
        return [phrase(text, names) for text in start.log[0][2]]

    def disclosure(self, start: RulesPosition, names: Sequence[str]) -> list[Line]:
        return narration.first_sight(start, names)

    def ends_passage(self, before: RulesPosition, now: RulesPosition) -> bool:
        return True

    def passage(
        self, before: RulesPosition, after: RulesPosition, names: Sequence[str], reveal: bool
    ) -> list[Line]:
        if not reveal:
            return narration.in_public(after, names)
        deed, *rest = narration.in_full(before, after, names)
        return [[f"{self.moment(before)}: ", *deed], *rest]

    def moment(self, position: RulesPosition) -> str:
        return f"Move {len(position.log)}"

    def scene(
        self, before: RulesPosition | None, now: RulesPosition, names: Sequence[str]
    ) -> Scene:
        scene = table.scene(now, names)
        return scene._replace(gesture=narration.gesture(before, now, names)) if before else scene

    def ending(self, end: RulesPosition) -> list[Line]:
        goal = " The lowest score wins." * end.setup.lowest_wins
        return [[f"The game is over after {counted(len(end.made), 'move')}.{goal}"]]

    def score(self, points: int, size: Size) -> str:
        unit = self._game.score_name
        return f"{points} {singular(unit) if abs(points) == 1 else unit}"

    def keys(self, decisions: Sequence[str]) -> list[tuple[str, str]]:
        return [
            ("3", "make the move with that number; where moves are numbers, that one"),
            ("qh or 10 h", "name a card; several can come in any order"),
            ("its words", "make a move by name, or by enough of it to tell which"),
        ]

    def situation(self, view: RulesView, names: Sequence[str]) -> list[Line]:
        return table.situation(view, names)

    def menu(self, view: RulesView, names: Sequence[str], whole: bool) -> Menu:
        return menu_of(view, choices_in(view, names), whole)

    def question(self, view: RulesView) -> str:
        return "Your move"

    def choice(self, move: Any, view: RulesView, names: Sequence[str]) -> Line:
        return next(each.line for each in choices_in(view, names) if same(each.move, move))

    def takes_word(self, word: str, view: RulesView) -> bool:
        return any(bare(text) == word for text in texts_of(view.moves))

    def read_typed(self, typed: str, view: RulesView, names: Sequence[str]) -> list[Any]:
        return [read_move(typed, view, choices_in(view, names))]

    def read_written(self, moves: Moves, view: RulesView, names: Sequence[str]) -> Any:
        choices = [each._replace(number=None) for each in choices_in(view, names)]
        return read_move(moves.phrase(), view, choices)

    def kind_of_decision(self, view: RulesView) -> str:
        return habits.kind_of_decision(view)

    def kind_of_mistake(self, view: RulesView, played: Sequence[Any], better: Sequence[Any]) -> str:
        return habits.kind_of_mistake(played[0], better[0])

    def move_text(self, move: Any, before: RulesPosition) -> str:
        return texts_of(before.choices)[place_of(move, before.choices)]

    def legal_text(self, view: RulesView) -> list[str]:
        return texts_of(view.moves)

    def history_text(
        self, history: Sequence[Turn], start: RulesPosition | None
    ) -> list[tuple[int, str]]:
        if start is None:  # What else another seat could have played must not show in the text.
            return [(seat, text_of(move)) for seat, move in history]
        position, written = start.copy(), []
        for seat, move in history:
            written.append((seat, self.move_text(move, position)))
            position.play(move)
        return written

    def said_in(self, end: RulesPosition) -> dict[str, Any]:
        return {
            "announcements": [[n, text] for n, entry in enumerate(end.log) for text in entry[2]]
        }

    def read_reply(self, reply: Any, view: RulesView) -> Answer:
        return programs.read_reply(reply, view.moves)
