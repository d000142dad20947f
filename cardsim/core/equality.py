"""Makes `card.suit == "H"` an error that gives the right spelling, where it would be false.

It cannot be true, because equal things must hash alike, and a suit already hashes as its number.
"""

from contextlib import suppress
from typing import Any

from mypy_extensions import trait


def refuse_text(value: object, text: str) -> None:
    """Raises TypeError if the text was meant to be equal to a card, suit, rank, action or hand."""
    from cardsim.core.spelling import refusal  # It needs the classes that need this.

    if message := refusal(value, text):
        raise TypeError(message)


@trait
class NumberNotText:
    """A mixin for an int. Compiled, it compares as fast as an int, as Python methods cannot.

    All six methods are here because they share one slot. None may call another: an int has no
    table of compiled methods.
    """

    __slots__ = ()

    def __eq__(self, other: Any) -> Any:
        return _int(self) == int(other) if isinstance(other, int) else _any(self, other) == other

    def __ne__(self, other: Any) -> Any:
        return _int(self) != int(other) if isinstance(other, int) else _any(self, other) != other

    def __lt__(self, other: Any) -> Any:
        return _int(self) < int(other) if isinstance(other, int) else _any(self, other) < other

    def __le__(self, other: Any) -> Any:
        return _int(self) <= int(other) if isinstance(other, int) else _any(self, other) <= other

    def __gt__(self, other: Any) -> Any:
        return _int(self) > int(other) if isinstance(other, int) else _any(self, other) > other

    def __ge__(self, other: Any) -> Any:
        return _int(self) >= int(other) if isinstance(other, int) else _any(self, other) >= other


def _int(member: Any) -> int:
    number: int = member
    return int(number)  # Compiled, that only unboxes it. Plain, it drops the methods above.


def _any(member: Any, other: object) -> Any:
    if isinstance(other, str):
        refuse_text(member, other)
    return int(member)


with suppress(AttributeError):
    del NumberNotText.__new__  # mypyc adds one, and Enum would take this for a second data type.
