"""Moves, as bots see them and as the numbers that the rules work with.

The numbers 0 to 51 play a card, 52 draws, 53 passes and 54 to 57 name a suit. The legal moves
of any position thus fit in one bit mask.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, Final, NamedTuple, TypeAlias

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import whole
from cardsim.core.card import CARDS, Card, as_card
from cardsim.core.equality import refuse_text
from cardsim.core.notation import read_suit
from cardsim.core.suits import SUITS, Suit

DRAWING: Final = 52
PASSING: Final = 53
NAMING: Final = 54
NO_MOVE: Final = 58  # Stands for anything else that a bot returns. It is never legal.


class Action(Enum):
    """The moves that are neither a card nor a suit."""

    DRAW = "draw"
    PASS = "pass"

    def __str__(self) -> str:
        return str(self.value)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            refuse_text(self, other)
        return self is other

    def __hash__(self) -> int:
        # Enum hashes the name, so a dict that also had the key "DRAW" would compare the two.
        return DRAWING if self._name_ == "DRAW" else PASSING


DRAW: Final = Action.DRAW
PASS: Final = Action.PASS
Move: TypeAlias = Card | Action | Suit

MOVES: Final[tuple[Move, ...]] = (*CARDS, DRAW, PASS, *SUITS)


class Turn(NamedTuple):
    """One move of the history, and who made it."""

    seat: int
    move: Move


# Made once, so that recording a move allocates nothing.
_TURNS: Final[list[object]] = [Turn(seat, move) for seat in range(52) for move in MOVES]


def turn_of(seat: i64, move: i64) -> Any:
    """The Turn for a seat and a move's number."""
    return _TURNS[seat * NO_MOVE + move]


def number_of(move: object) -> i64:
    """The number of a move, or NO_MOVE. A whole number from 0 to 3 is a suit."""
    if isinstance(move, Card):
        return move.number
    return _number_of_other(move)


def _number_of_other(move: object) -> i64:
    for number in range(i64(DRAWING), i64(NO_MOVE)):
        if MOVES[number] is move:
            return number
    suit = whole(move)
    return NAMING + suit if suit is not None and 0 <= suit <= 3 else NO_MOVE


def moves_in(mask: i64) -> list[Move]:
    """The moves whose numbers are in a bit mask."""
    return [MOVES[number] for number in bits.members(mask)]


def read_move(text: str) -> Move:
    """The move in `QH`, `draw`, `pass` or `S`."""
    word = text.strip().lower()
    if word in ("draw", "pass"):
        return Action(word)
    return read_suit(word) if len(word) == 1 else as_card(text)


def write_history(history: Iterable[Turn]) -> list[tuple[int, str]]:
    """Turns as text, with each named suit joined to its card: `(2, "8H:S")`."""
    written: list[tuple[int, str]] = []
    for seat, move in history:
        if number_of(move) >= NAMING:
            written[-1] = (seat, f"{written[-1][1]}:{move}")
        else:
            written.append((seat, str(move)))
    return written


def read_history(written: Iterable[Sequence[Any]]) -> list[Turn]:
    """The reverse of `write_history`."""
    return [
        turn_of(entry[0], number_of(read_move(text)))
        for entry in written
        for text in str(entry[1]).split(":")
    ]
