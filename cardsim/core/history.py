"""The moves of a game, packed so that adding one is a shift and a snapshot is two words.

A page is an integer: a leading 1, then fifteen bits for each of up to four turns. The page being
filled is held as a plain number, and full ones are chained, newest first, and never change.
"""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.moves import Turn, turn_of

BLANK: Final = 1
FULL: Final = 1 << 60


@final
@mypyc_attr(acyclic=True)
class Pages:
    """A full page, and those before it."""

    __slots__ = ("earlier", "page")

    def __init__(self, earlier: Pages | None, page: i64) -> None:
        self.earlier: Final = earlier
        self.page: Final = page


def written(page: i64, seat: i64, move: i64) -> i64:
    """The page with one more turn."""
    return page << 15 | seat << 9 | move


def unchained(pages: Pages | None) -> list[int]:
    """The full pages as plain numbers, newest first."""
    numbers: list[int] = []
    while pages is not None:
        numbers.append(pages.page)
        pages = pages.earlier
    return numbers


def chained(numbers: list[int]) -> Pages | None:
    """The reverse of `unchained`."""
    pages: Pages | None = None
    for page in reversed(numbers):
        pages = Pages(pages, page)
    return pages


@final
@mypyc_attr(acyclic=True)
class Reader:
    """Goes through a history from its start: `while reader.step():`, then `seat` and `move`."""

    def __init__(self, pages: Pages | None, page: i64) -> None:
        self._ahead = [Pages(pages, page)]
        while pages is not None:
            self._ahead.append(pages)
            pages = pages.earlier
        self._page: i64 = BLANK
        self._shift: i64 = 0  # How many bits of the page are still to be read.
        self.seat: i64 = 0
        self.move: i64 = 0

    def step(self) -> bool:
        """Moves on to the next turn, if there is one."""
        while not self._shift:
            if not self._ahead:
                return False
            self._page = self._ahead.pop().page
            self._shift = bits.highest(self._page)
        self._shift -= 15
        self.seat, self.move = self._page >> self._shift + 9 & 63, self._page >> self._shift & 511
        return True

    def turns(self) -> list[Turn]:
        """The turns that are left."""
        turns: list[Any] = []
        while self.step():
            turns.append(turn_of(self.seat, self.move))
        return turns


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Rewinder:
    """A Reader that goes back from the latest turn. It is quicker, as the pages lead that way."""

    def __init__(self, pages: Pages | None, page: i64) -> None:
        self._pages = pages
        self._page = page
        self.seat: i64 = 0
        self.move: i64 = 0

    def step(self) -> bool:
        """Moves on to the turn before, if there is one."""
        while self._page == BLANK:
            if (pages := self._pages) is None:
                return False
            self._pages, self._page = pages.earlier, pages.page
        self.seat, self.move = self._page >> 9 & 63, self._page & 511
        self._page >>= 15
        return True
