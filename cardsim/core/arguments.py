"""Checks on users' arguments, which give the same answers and the same words compiled or not.

Compiled code checks an annotated argument itself, in its own words, and plain Python does not check
it at all. So a public call takes types that mypyc leaves alone, and checks them here.
"""

from operator import index
from typing import Protocol, TypeAlias, TypeVar

from mypy_extensions import i64

T = TypeVar("T")


class _Unmatched(Protocol):
    def _matches_nothing(self) -> None: ...


Given: TypeAlias = T | _Unmatched  # `Given[Rng]` is an Rng to mypy, and any object to mypyc.


def expect(value: object, kind: type[T]) -> T:
    """The value, which must be of that class."""
    if not isinstance(value, kind):
        raise TypeError(f"Expected a cardsim {kind.__name__}, not {shown(value)}.")
    return value


def whole(value: object) -> int | None:
    """The int that a whole number of any kind stands for. None for all else, and for a bool."""
    if isinstance(value, int):
        return None if isinstance(value, bool) else int(value)
    if type(value).__name__ in ("bool", "bool_"):  # NumPy's, which may pass for an index.
        return None
    try:
        return index(value)  # type: ignore[arg-type]
    except Exception:  # It may be a bot's own __index__.
        return None


def between(name: str, value: object, low: i64, high: i64) -> i64:
    """The value as an int, or a ValueError unless it is a whole number in that range."""
    number = whole(value)
    if number is None or not int(low) <= number <= int(high):
        span = f"from {low:,} up to {high:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {shown(value)}.")
    return number


def shown(value: object) -> str:
    """A value as it appears in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
