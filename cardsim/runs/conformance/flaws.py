"""What a check finds."""

import linecache
from pathlib import Path
from typing import NamedTuple

from cardsim.errors import GameError


class Line(NamedTuple):
    """One line of a game's code."""

    file: str
    number: int

    def __str__(self) -> str:
        return f"{Path(self.file).name}, line {self.number}"


class Flaw(GameError):
    """A fault in a game. One that is not `sure` may be meant, and stops nothing."""

    def __init__(
        self,
        problem: str,
        remedy: str,
        line: Line | None = None,
        step: int | None = None,
        sure: bool = True,
    ) -> None:
        quoted = linecache.getline(*line).strip() if line else ""
        place = f" ({line})" if line else ""
        super().__init__(f"{problem}{place}.", remedy, f"    {quoted}" if quoted else "")
        self.step = step  # How many moves had been made, if not as many as when it is raised.
        self.sure = sure


def require(holds: object, what: str) -> None:
    """For what our own engines promise."""
    if not holds:
        raise Flaw(f"It should be that {what}", "The fault is in cardsim's engine. Report it.")
