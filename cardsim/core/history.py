"""The moves of a game, packed so that adding one is a shift and a snapshot is two words.

A page is an integer: a leading 1, then twelve bits for each of up to five turns. The page being
filled is held as a plain number, and full ones are chained, newest first, and never change.
"""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.moves import Turn, turn_of

BLANK: Final = 1
FULL: Final = 1 << 60


@final
@mypyc_attr(acyclic=True)
class Pages:
    """A full page, and those before it."""

    __slots__ = ("earlier", "page")

    def __init__(self, earlier: "Pages | None", page: i64) -> None:
        self.earlier: Final = earlier
        self.page: Final = page


def written(page: i64, seat: i64, move: i64) -> i64:
    """The page with one more turn."""
    return page << 12 | seat << 6 | move


def read(pages: Pages | None, page: i64, most: i64 = FULL) -> list[Turn]:
    """The turns in order, or only the last `most` of them."""
    turns: list[Any] = []
    while most:
        if page != BLANK:
            turns.append(turn_of(page >> 6 & 63, page & 63))
            page >>= 12
            most -= 1
        elif pages is not None:
            page, pages = pages.page, pages.earlier
        else:
            break
    turns.reverse()
    return turns
