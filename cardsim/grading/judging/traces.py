"""What a worker does to tell bots apart: it plays games again, and sums up the moves of each."""

import time
import zlib
from contextlib import nullcontext

from cardsim.runs.faults import Rulings
from cardsim.runs.workers.tasks import WorkerState, game_blamed

TRACE_BYTES = 4  # For each game.


def trace(
    state: WorkerState, games: int, rulings: Rulings, seconds: float
) -> tuple[bytes, list[bytes]]:
    """A checksum of each game's moves, and its line of games.csv. Nothing if time runs out.

    They are played backwards, so that a bot which remembers earlier games is found out.
    """
    deadline, sums, lines = time.monotonic() + seconds, [], []
    with game_blamed(state), state.processes.on_one_core() if state.has_remote else nullcontext():
        for game in reversed(range(games)):
            played = state.runner.transcribe(game, rulings)
            sums.append(zlib.crc32(repr(played.end._turn_numbers()).encode()))
            lines.append(played.line)
            if time.monotonic() > deadline:
                return b"", []
    return b"".join(each.to_bytes(TRACE_BYTES) for each in reversed(sums)), lines[::-1]
