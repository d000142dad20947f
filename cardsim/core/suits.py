"""The suits and the ranks. Both are numbers."""

from enum import IntEnum
from typing import Final

from cardsim.core.equality import NumberNotText


class Suit(NumberNotText, IntEnum):
    """A suit. It is also a number from 0 to 3, so it can index a list."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    __hash__ = int.__hash__

    @property
    def symbol(self) -> str:
        """One of ♣ ♦ ♥ ♠."""
        return "♣♦♥♠"[self]

    def __str__(self) -> str:
        return "CDHS"[self]

    def __repr__(self) -> str:
        return f"Suit.{self.name}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __bool__(self) -> bool:
        # As the number 0, clubs alone would fail `if view.lead_suit:`.
        return True


class Rank(NumberNotText, int):
    """An int from 2 to 14 that raises TypeError when compared with text such as "A"."""

    __slots__ = ()
    __hash__ = int.__hash__


SUITS: Final = tuple(Suit)
