"""A move that is more than a card or a suit, as a history shows it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple


class Said(NamedTuple):
    """A `bid`, `give`, `bury`, `call` or `alone`. The value of a secret one is None."""

    kind: str
    value: Any

    def __str__(self) -> str:
        if self.kind == "alone":
            return "alone" if self.value else "together"
        return f"{self.kind}:{'?' if self.value is None else self.value}"


def made_together(history: Sequence[tuple[int, Any]], place: int) -> list[Any]:
    """The move at a place in a history, or all the cards given if it is one of them."""
    seat, move = history[place]

    def is_given(turn: tuple[int, Any]) -> bool:
        return turn[0] == seat and isinstance(turn[1], Said) and turn[1].kind == "give"

    if not is_given(history[place]):
        return [move]
    while place and is_given(history[place - 1]):
        place -= 1
    return [given for _, given in takewhile(is_given, history[place:])]
