"""A few shared bytes that say which bot is thinking, readable even after its process has died.

The first eight hold the game's number. Then each seat has one, which holds the step at which
that seat's bot was last called, so the highest marks the call in progress. In a long game the steps
go round in laps, which the next four count. Then come the bots that have processes of their own.
The last byte is 0 unless a user's game has control, and changes with each call to it.
"""

import mmap
import struct
from pathlib import Path
from typing import Any, Final, NamedTuple

from cardsim.games.custom.guard import GUARD

FIRST_SEAT: Final = 8
LAP: Final = 254
LOADING: Final = 255  # The mark that stands for importing a bot or starting its program.
LAYOUT: Final = struct.Struct("<q473x")  # Packing a game's number also clears the rest.
NO_GAME: Final = -1  # The game's number while a user's game is being loaded.

_LAPS: Final = FIRST_SEAT + 52
_FIRST_PROCESS: Final = _LAPS + 4
_RULES: Final = _FIRST_PROCESS + 8 * 52
_NEW_LAP: Final = struct.Struct("<52xI")
_PROCESS: Final = struct.Struct("<I?3x")


class Call(NamedTuple):
    """One call to a bot."""

    game: int
    seat: int
    step: int  # 0 while the bot is loading.
    pid: int  # 0 if the bot is in the worker's own process.
    isolated: bool


def open_beacon(path: Path) -> mmap.mmap:
    """Maps the beacon's file, which both processes share."""
    with path.open("r+b") as file:
        return mmap.mmap(file.fileno(), LAYOUT.size)


def note_process(marks: Any, seat: int, isolated: bool, pid: int) -> None:
    """Says which process thinks for a seat in this game."""
    if marks is not None:
        _PROCESS.pack_into(marks, _FIRST_PROCESS + 8 * seat, pid, isolated)


def note_lap(marks: Any, lap: int) -> None:
    """Clears the seats, if that lap is a new one."""
    if _NEW_LAP.unpack_from(marks, FIRST_SEAT)[0] != lap:
        _NEW_LAP.pack_into(marks, FIRST_SEAT, lap)


def watch_game(marks: Any) -> None:
    """Makes the calls to a user's game show in these marks, or with None in no marks."""
    GUARD.report_to(marks, _RULES)


def call_to_game(marks: mmap.mmap | bytearray) -> int:
    """A number that tells the call in progress from the one before. It is 0 if there is none."""
    return marks[_RULES]


def current_game(marks: mmap.mmap | bytearray) -> int:
    """The number of the game that is being played."""
    return int(LAYOUT.unpack_from(marks)[0])


def current_call(marks: mmap.mmap | bytearray) -> Call | None:
    """The call in progress, if there is one."""
    snapshot = bytes(marks)
    steps = snapshot[FIRST_SEAT:_LAPS]
    if not (step := max(steps)):
        return None
    seat = steps.index(step)
    pid, isolated = _PROCESS.unpack_from(snapshot, _FIRST_PROCESS + 8 * seat)
    step = 0 if step == LOADING else step + LAP * _NEW_LAP.unpack_from(snapshot, FIRST_SEAT)[0]
    return Call(LAYOUT.unpack(snapshot)[0], seat, step, pid, isolated)
