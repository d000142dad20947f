"""A few shared bytes that say which bot is thinking, readable even after its process has died.

The first eight hold the game's number. Then each seat has one, which holds the step at which
that seat's bot was last called, so the highest marks the call in progress.
"""

import mmap
import struct
from pathlib import Path
from typing import Final, NamedTuple

FIRST_SEAT: Final = 8
LOADING: Final = 255  # The step that stands for importing a bot or starting its program.
LAYOUT: Final = struct.Struct("<q52x")  # Packing a game's number also clears the seats.


class Call(NamedTuple):
    """One call to a bot."""

    game: int
    seat: int
    step: int


def open_beacon(path: Path) -> mmap.mmap:
    """Maps the beacon's file, which both processes share."""
    with path.open("r+b") as file:
        return mmap.mmap(file.fileno(), LAYOUT.size)


def current_call(marks: mmap.mmap | bytearray) -> Call | None:
    """The call in progress, if there is one."""
    snapshot = bytes(marks)
    steps = snapshot[FIRST_SEAT:]
    step = max(steps)
    return Call(LAYOUT.unpack(snapshot)[0], steps.index(step), step) if step else None
