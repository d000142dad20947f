"""Stands between the engine and a user's game, so that what goes wrong there is the game's."""

import inspect
from pathlib import Path
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.tracebacks import describe_error
from cardsim.errors import GameError

_COUNTS: Final[list[object]] = list(range(256))


@final
class Guard:
    """Tells whoever watches this process when a game's own code has control."""

    def __init__(self) -> None:
        self._marks: Any = None
        self._place: object = 0
        self._calls: i64 = 0

    def report_to(self, marks: Any, place: int) -> None:
        """From now on `marks[place]` is 0 outside the game's code, and changes with each call."""
        self._marks, self._place = marks, place

    def enter(self) -> None:
        """Notes that the game's code is about to run."""
        if self._marks is not None:
            self._calls = self._calls % 255 + 1
            self._marks[self._place] = _COUNTS[self._calls]

    def leave(self) -> None:
        """Notes that it has returned or raised."""
        if self._marks is not None:
            self._marks[self._place] = _COUNTS[0]


GUARD: Final = Guard()


def raised(game: type, error: BaseException) -> GameError:
    """The error for an exception in a game's code."""
    if isinstance(error, GameError):
        return error
    cause, detail = describe_error(error)
    return GameError(f"The game {game.__name__} {cause}.", "Fix that line.", detail)


def broken(game: type, method: str, problem: str, remedy: str) -> GameError:
    """The error for a method or an attribute that does not keep the contract."""
    member = inspect.getattr_static(game, method, None)
    code = getattr(getattr(member, "fget", member), "__code__", None)
    if code is None:
        return GameError(f"{game.__name__}.{method} {problem}.", remedy)
    place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
    return GameError(f"{game.__name__}.{method}() {problem} ({place}).", remedy)
