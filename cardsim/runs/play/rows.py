"""Finished games as lines of games.csv, and as packed numbers for the statistics."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.position import Position

# Each seat of each game is packed into four bytes.
SEAT_RECORD: Final = [("entrant", "<u2"), ("score", "u1"), ("flags", "u1")]
WON: Final = 1
FORFEITED: Final = 2
FIRST: Final = 4

_NUMBERS: Final = [f"{number}," for number in range(256)]
_WORDS: Final = [chr(word) for word in range(8 * 256)]  # As UTF-16, each is its own two bytes.


def columns(players: int) -> list[str]:
    """The header of games.csv."""
    seats = [f"{name}_{seat}" for name in ("strategy", "score") for seat in range(players)]
    return ["game", "deal", "first", *seats, "winners", "forfeits"]


@final
class Rows:
    """Collects games as ready-made pieces, and joins them. Formatting would outlast the play."""

    def __init__(self, cells: list[str]) -> None:
        self._cells = [cell + "," for cell in cells]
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
            text.append(_NUMBERS[score])
            packed.append(_WORDS[seats[seat]])
            packed.append(_WORDS[flags << 8 | score])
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
        self._joined_packed.append("".join(self._packed).encode("utf-16-le"))
        self._text, self._packed = [], []

    def _clean_ending(self, winners: i64) -> str:
        ending = self._endings.get(winners)
        if ending is None:
            ending = self._endings[winners] = _ending(winners, 0)
        return ending


def _ending(winners: i64, forfeits: i64) -> str:
    return f"{_seat_list(winners)},{_seat_list(forfeits)}\n"


def _seat_list(mask: i64) -> str:
    return "|".join([str(seat) for seat in bits.members(mask)])
