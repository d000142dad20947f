"""Finished games as lines of games.csv, and as packed numbers for the statistics."""

import zlib
from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.position import Position

# Each seat of each game is packed into eight bytes.
SEAT_RECORD: Final = [("entrant", "<u2"), ("flags", "<u2"), ("score", "<i4")]
WON: Final = 1
FORFEITED: Final = 2
FIRST: Final = 4

# The pieces for scores no further than this from zero are kept, once they have been made.
_USUAL: Final = 2048
_SCORE_CELLS: Final = [""] * (2 * _USUAL)
_OUTCOMES: Final = [""] * (2 * _USUAL * 8)  # By score and flags.


def columns(players: int) -> list[str]:
    """The header of games.csv."""
    seats = [f"{name}_{seat}" for name in ("strategy", "score") for seat in range(players)]
    return ["game", "deal", "first", *seats, "winners", "forfeits"]


def checksum(packed: bytes, so_far: int, folder_format: int) -> int:
    """The CRC of a run's results, with some more. In format 1 a score and its flags were bytes."""
    if folder_format > 1:
        return zlib.crc32(packed, so_far)
    narrow = bytearray(len(packed) // 2)
    for place, source in enumerate((0, 1, 4, 2)):
        narrow[place::4] = packed[source::8]
    return zlib.crc32(narrow, so_far)


@final
class Rows:
    """Collects games as ready-made pieces, and joins them. Formatting would outlast the play."""

    def __init__(self, cells: list[str]) -> None:
        self._cells = [cell + "," for cell in cells]
        self._numbers = [_piece(number, 2) for number in range(len(cells))]
        self._deal: i64 = -1
        self._deal_cells = ""
        self._endings: dict[int, str] = {}
        self._text: list[str] = []
        self._packed: list[str] = []
        self._joined_text: list[bytes] = []
        self._joined_packed: list[bytes] = []

    def add(
        self, game: i64, deal: i64, first: i64, seats: list[int], end: Position, forfeits: i64
    ) -> None:
        """Adds one finished game. `forfeits` is a mask of seats."""
        text, packed = self._text, self._packed
        winners = end.winner_mask(forfeits)
        if deal != self._deal:
            self._deal, self._deal_cells = deal, f",{int(deal)},{int(first)},"
        text.append(str(int(game)))
        text.append(self._deal_cells)
        for entrant in seats:
            text.append(self._cells[entrant])
        for seat in range(end.players):
            score = end.score(seat)
            flags = WON * (winners >> seat & 1) + FORFEITED * (forfeits >> seat & 1)
            flags += FIRST * i64(seat == first)
            packed.append(self._numbers[seats[seat]])
            place = score + _USUAL
            if 0 <= place < 2 * _USUAL:
                outcome = _OUTCOMES[place << 3 | flags]
                if not outcome:
                    _SCORE_CELLS[place] = _score_cell(score)
                    outcome = _OUTCOMES[place << 3 | flags] = _outcome(score, flags)
                text.append(_SCORE_CELLS[place])
                packed.append(outcome)
            else:
                text.append(_score_cell(score))
                packed.append(_outcome(score, flags))
        text.append(_ending(winners, forfeits) if forfeits else self._clean_ending(winners))
        if len(text) > 2048:  # While the pieces are still in the processor's cache.
            self._join()

    def take(self) -> tuple[bytes, bytes]:
        """The lines and the packed records added since the last call."""
        self._join()
        taken = b"".join(self._joined_text), b"".join(self._joined_packed)
        self._joined_text, self._joined_packed, self._endings = [], [], {}
        return taken

    def _join(self) -> None:
        self._joined_text.append("".join(self._text).encode())
        self._joined_packed.append("".join(self._packed).encode("latin-1"))
        self._text, self._packed = [], []

    def _clean_ending(self, winners: i64) -> str:
        ending = self._endings.get(winners)
        if ending is None:
            ending = self._endings[winners] = _ending(winners, 0)
        return ending


def _piece(number: int, size: int) -> str:
    """A number's bytes as characters, which join faster."""
    return number.to_bytes(size, "little", signed=True).decode("latin-1")


def _score_cell(score: i64) -> str:
    return f"{int(score)},"


def _outcome(score: i64, flags: i64) -> str:
    return _piece(flags, 2) + _piece(score, 4)


def _ending(winners: i64, forfeits: i64) -> str:
    return f"{_seat_list(winners)},{_seat_list(forfeits)}\n"


def _seat_list(mask: i64) -> str:
    return "|".join([str(seat) for seat in bits.members(mask)])
