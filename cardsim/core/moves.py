"""Moves, as bots see them and as the numbers that the rules work with.

In plain play the numbers 0 to 51 play a card, 52 draws, 53 passes and 54 to 57 name a suit. Other
kinds of decision give the numbers their own meaning, such as a bid. The legal moves of any position
thus fit in one bit mask. A history keeps each number with its kind above it.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, Final, NamedTuple

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import whole
from cardsim.core.card import CARDS, Card, as_card
from cardsim.core.equality import refuse_text
from cardsim.core.notation import read_suit
from cardsim.core.said import Said
from cardsim.core.suits import SUITS, Suit

DRAWING: Final = 52
PASSING: Final = 53
NAMING: Final = 54
NO_MOVE: Final = 58  # Stands for anything else that a bot returns. It is never legal.
SECRET: Final = 63  # Stands in a history for a move that was not shown.

PLAIN: Final = 0
BID: Final = 1
GIVE: Final = 2
BURY: Final = 3
CALL: Final = 4
ALONE: Final = 5
LISTED: Final = 6  # Any moves at all, numbered by their place in a list that the game gives.
KINDS: Final = ("", "bid", "give", "bury", "call", "alone")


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
Move = Card | Action | Suit | Said  # Not a `type` statement, so that `isinstance` takes it.
type Answer = Any  # What a bot returns: also a number for a bid, None or a bool.

_SUIT: Final[object] = Suit  # Far quicker to compare with than `isinstance` of an enum.
MOVES: Final[tuple[Move, ...]] = (*CARDS, DRAW, PASS, *SUITS)


class Turn(NamedTuple):
    """One move of the history, and who made it."""

    seat: int
    move: Move


# Made once, so that recording a move allocates nothing.
_TURNS: Final[list[object]] = [Turn(seat, move) for seat in range(52) for move in MOVES]


def turn_of(seat: i64, move: i64) -> Any:
    """The Turn for a seat and a move's number, with its kind above that."""
    if move < NO_MOVE:
        return _TURNS[seat * NO_MOVE + move]
    return Turn(seat, said(move >> 6, move & 63))


def said(kind: i64, number: i64) -> Move:
    """A move as a history shows it."""
    if kind == PLAIN or (kind == CALL and number == PASSING):
        return MOVES[number]
    value = None if number == SECRET else answer_of(BURY if kind == GIVE else kind, number)
    return Said(KINDS[kind], value)


def answer_of(kind: i64, number: i64) -> Answer:
    """A move as a bot would return it. A card to give is a Said, so that one alone is an answer."""
    if kind == BID:
        return int(number)
    if kind == ALONE:
        return number == 1
    if kind == GIVE:
        return Said("give", MOVES[number])
    return None if kind == CALL and number == PASSING else MOVES[number]


def number_in(kind: i64, answer: object) -> i64:
    """The number of one move in a decision of that kind, or NO_MOVE."""
    if kind == PLAIN:
        return number_of(answer)
    if isinstance(answer, tuple) and isinstance(answer, Said):  # The first test is much quicker.
        if answer.kind != KINDS[kind] or answer.value is None:
            return NO_MOVE
        answer = answer.value
    if kind == ALONE:
        # NumPy has a bool of its own.
        is_bool = isinstance(answer, bool) or type(answer).__name__ in ("bool", "bool_")
        return i64(bool(answer)) if is_bool else i64(NO_MOVE)
    if kind == BID:
        bid = None if type(answer) is _SUIT else whole(answer)
        return bid if bid is not None and 0 <= bid < NO_MOVE else NO_MOVE
    return PASSING if kind == CALL and answer is None else number_of(answer)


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


def moves_in(mask: i64, kind: i64 = PLAIN) -> list[Answer]:
    """The moves whose numbers are in a bit mask."""
    found = bits.members(mask)
    return found if kind == BID else [answer_of(kind, number) for number in found]


def read_move(text: str) -> Move:
    """The move in `QH`, `draw`, `pass`, `S`, `bid:3`, `give:QH` or `alone`."""
    word = text.strip().lower()
    kind, colon, value = word.partition(":")
    if word in ("alone", "together"):
        return Said("alone", word == "alone")
    if colon and kind in KINDS[BID:ALONE]:
        if value == "?":
            return Said(kind, None)
        return Said(kind, int(value) if kind == "bid" else read_move(value))
    if word in ("draw", "pass"):
        return Action(word)
    return read_suit(word) if len(word) == 1 else as_card(text)


def write_history(history: Iterable[Turn]) -> list[tuple[int, str]]:
    """Turns as text, with each named suit joined to its card: `(2, "8H:S")`."""
    written: list[tuple[int, str]] = []
    for seat, move in history:
        if isinstance(move, Suit):
            written[-1] = (seat, f"{written[-1][1]}:{move}")
        else:
            written.append((seat, str(move)))
    return written


def read_history(written: Iterable[Sequence[Any]]) -> list[Turn]:
    """The reverse of `write_history`."""
    return [
        Turn(entry[0], read_move(text))
        for entry in written
        for text in ([entry[1]] if entry[1].partition(":")[0] in KINDS else entry[1].split(":"))
    ]
