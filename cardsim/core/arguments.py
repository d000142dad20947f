"""Checks on users' arguments, which give the same answers and the same words compiled or not.

Compiled code checks an annotated argument itself, in its own words, and plain Python does not check
it at all. So a public call takes types that mypyc leaves alone, and checks them here.
"""

from operator import index
from typing import Protocol

from mypy_extensions import i64


class _Unmatched(Protocol):
    def _matches_nothing(self) -> None: ...


type Given[T] = T | _Unmatched  # `Given[Rng]` is an Rng to mypy, and any object to mypyc.


def expect[T](value: object, kind: type[T]) -> T:
    """The value, which must be of that class."""
    if not isinstance(value, kind):
        raise TypeError(f"Expected a cardsim {kind.__name__}, not {shown(value)}.")
    return value


def whole(value: object) -> int | None:
    """The int that a whole number of any kind stands for. None for all else, and for a bool."""
    if (usual := small(value)) >= 0:
        return usual
    if type(value).__name__ in ("bool", "bool_"):  # NumPy 1 lets its own be an index too.
        return None
    try:
        return int(index(value))  # type: ignore[arg-type]
    except Exception:  # It may be a bot's own __index__.
        return None


def small(value: object) -> i64:
    """The usual argument, an int from 0 to 999, or else -1. It makes no object, as `whole` must."""
    if isinstance(value, int) and not isinstance(value, bool):
        number = int(value)
        if 0 <= number < 1000:
            return number
    return -1


def between(name: str, value: object, low: i64, high: i64) -> i64:
    """The value as an int, or a ValueError unless it is a whole number in that range."""
    quick = small(value)
    return quick if quick >= 0 and low <= quick <= high else _between(name, value, low, high)


def _between(name: str, value: object, low: i64, high: i64) -> i64:
    number = whole(value)
    if number is None or not int(low) <= number <= int(high):
        span = f"from {low:,} up to {high:,}"
        raise ValueError(f"{name} must be a whole number {span}, not {shown(value)}.")
    return number


def shown(value: object) -> str:
    """A value as it appears in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
