"""One seeded game with simple players, which can be played again as often as a check likes."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from itertools import count, islice
from typing import Any, Literal

from cardsim.about import COMPILED
from cardsim.core.game import Game, Size
from cardsim.core.options import typed
from cardsim.core.position import Position
from cardsim.core.rng import Rng, Streams
from cardsim.core.view import View
from cardsim.errors import GameError
from cardsim.games.custom.values import text_of
from cardsim.runs.conformance.author import author_of

Style = Literal["random", "first", "last"]
STYLES: tuple[Style, ...] = ("random", "first", "last")
Meddler = Callable[[Position, int], object]

LONGEST = 200  # The moves of one game that are looked at closely.


class Trial:
    """A `step` is the number of moves that have been made, so the deal is step 0."""

    def __init__(
        self, game: Game, size: Size, seed: int, style: Style = "random", longest: int = LONGEST
    ) -> None:
        self.game, self.size, self.seed, self.style = game, size, seed, style
        self.longest = longest
        self.author = author_of(game)
        self.step = 0  # The latest that was begun.
        self._deals, self._luck = Streams(seed, "deal"), Streams(seed, "moves")
        self._made: dict[int, tuple[int, Any]] = {}  # By step, the seat and its move.

    def deal(self, number: int = 0) -> Position:
        """The start of the game, or with a number that of another."""
        self.step = 0
        return self.game.deal(self.size, self._deals.stream(number))

    def choice(self, position: Position, step: int) -> Any:
        """The move that follows a step."""
        moves = position.moves
        if self.style == "random":
            return self._luck.stream(step).choice(moves)
        return moves[0 if self.style == "first" else -1]

    def advance(self, position: Position, step: int) -> None:
        """Makes that move."""
        move = self.choice(position, step)
        self.step = step + 1
        self._made.setdefault(self.step, (position.turn, move))
        position.play(move)

    def walk(
        self, position: Position | None = None, first: int = 0, to_the_end: bool = False
    ) -> Iterator[tuple[int, Position]]:
        """Each step with the position, which is always the same object."""
        position = position or self.deal()
        for step in count(first):
            self.step = step
            yield step, position
            if position.over or (step >= self.longest and not to_the_end):
                return
            self.advance(position, step)

    def decisions(self, always: Callable[[Position], None] | None = None) -> Iterator[Position]:
        """The position at fewer and fewer of its moves, and at each new kind of decision.

        `always` is called at every one that has a view.
        """
        luck, kind = Rng(self.seed), None
        for step, position in self.walk():
            if has_view(position):
                if always:
                    always(position)
                is_due = luck.random() * step < (30 if COMPILED else 4)
                if kind != (kind := position.kind) or is_due:
                    yield position

    def try_out(self, position: Position, move: Any) -> None:
        """Makes another move than the trial's own, in a copy. An error is told of as its."""
        try:
            position.copy().play(move)
        except GameError:
            self.step += 1
            self._made[self.step] = position.turn, move
            raise

    def end(self) -> Position:
        """The last position, however long the game."""
        return deque(self.walk(to_the_end=True), maxlen=1)[0][1]

    def at(self, step: int) -> Position:
        """The position at a step, or the last."""
        return deque(islice(self.walk(), step + 1), maxlen=1)[0][1]

    def redo(self, step: int) -> Callable[[], object]:
        """A call that takes one step again."""
        return partial(self.advance, self.at(step - 1), step - 1) if step else self.deal

    @cached_property
    def course(self) -> list[str]:
        """All that could be observed at each step, the first time."""
        return self.observe()

    def observe(
        self,
        meddle: Meddler | None = None,
        position: Position | None = None,
        first: int = 0,
        last: int | None = None,
    ) -> list[str]:
        """Plays it again from a step. `meddle` is called at each, and an error is one more."""
        seen = []
        try:
            for step, now in self.walk(position, first):
                seen.append(self._observed(now))
                if meddle:
                    meddle(now, step)
                if step == last:
                    break
        except GameError as error:
            seen.append(error.problem)
        return seen

    def departure(self, course: list[str], first: int = 0) -> int | None:
        """The first step at which another course differs."""
        pairs = enumerate(zip(self.course[first:], course, strict=False), first)
        return next((step for step, (one, other) in pairs if one != other), None)

    def _observed(self, position: Position) -> str:
        told = self.game.describe(position.view(Rng(0))) if has_view(position) else None
        cards = position.hands, position.face_down()
        seen = position.turn, cards, position.moves, position.scores
        return repr(seen) + json.dumps(told, sort_keys=True)

    def where(self, step: int) -> str:
        """The table and the move, for a person."""
        usual = {option.name: option.default for option in self.game.options}
        changed = [f" and {n}={typed(v)}" for n, v in self.size.options if v != usual[n]]
        players = f"always make their {self.style} move"
        players = "move at random" if self.style == "random" else players
        moment = "in the deal"
        if step in self._made:
            seat, move = self._made[step]
            moment = f"at move {step:,} (seat {seat}: {text_of(move)})"
        return f"With {self.size.players} players who {players}{''.join(changed)}, {moment}."


def has_view(position: Position) -> bool:
    """An author's `visible` is promised a call only when the seat has a choice."""
    return len(position.moves) > (position.own_state() is not None)


def fields(view: View) -> dict[str, Any]:
    """Everything that a bot can read from a view."""
    kind: Any = type(view)
    return {name: getattr(view, name) for name in _readable(kind)}


@cache
def _readable(kind: type) -> list[str]:
    names = [name for name in dir(kind) if not name.startswith("_") and name != "rng"]
    return [name for name in names if not callable(getattr(kind, name))]


def state(position: Position) -> tuple[object, ...]:
    """Everything about a position that can be observed."""
    hands = [str(hand) for hand in position.hands]
    moves, history = position.moves, list(position.history)
    return hands, position.face_down(), position.turn, moves, position.scores, history
