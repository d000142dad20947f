"""What a worker does to tell bots apart: it plays games again, and sums up the moves of each."""

import math
import time
import zlib
from contextlib import nullcontext

from cardsim.runs.faults import Fault, Rulings
from cardsim.runs.workers.tasks import WorkerState, game_blamed

TRACE_BYTES = 4  # For the opening of the first game, and then for each game.
_OPENING = 12  # Turns.


def opening(state: WorkerState) -> bytes:
    """The start of the `trace`, for which no bot is asked for more. A search may be slow."""
    players = state.job.settings.players
    step = players + _OPENING + 1  # Making each bot is a call too.
    dismissed = [Fault("retired", "", step, game=0, seat=seat) for seat in range(players)]
    return trace(state, 1, Rulings({0: dismissed}, {}), math.inf)[0][:TRACE_BYTES]


def trace(
    state: WorkerState, games: int, rulings: Rulings, seconds: float
) -> tuple[bytes, list[bytes]]:
    """A checksum of each game's moves, and its line of games.csv. Nothing if time runs out.

    They are played backwards, so that a bot which remembers earlier games is found out.
    """
    deadline, sums, lines = time.monotonic() + seconds, list[int](), []
    with game_blamed(state), state.processes.on_one_core() if state.has_remote else nullcontext():
        for game in reversed(range(games)):
            played = state.runner.transcribe(game, rulings)
            turns = played.end._turn_numbers()
            parts = [turns] if game else [turns, turns[:_OPENING]]
            sums += (zlib.crc32(repr(each).encode()) for each in parts)
            lines.append(played.line)
            if time.monotonic() > deadline:
                return b"", []
    return b"".join(each.to_bytes(TRACE_BYTES) for each in reversed(sums)), lines[::-1]
