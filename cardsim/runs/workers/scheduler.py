"""Hands chunks to a pool, and gives back the results in game order."""

import heapq
import math
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Batch, Chunk
from cardsim.runs.workers.pool import Pool

CHUNK_SECONDS = 0.2  # Long enough to hide the messages, and short enough to keep a bar moving.
MOST_SEATS = 150_000  # In one chunk, which bounds memory.


class Scheduler:
    """Sizes chunks by the speed seen so far, and replays any that a later ruling has outdated."""

    def __init__(self, pool: Pool, ledger: Ledger, players: int) -> None:
        self._pool = pool
        self._ledger = ledger
        self._largest = MOST_SEATS // players
        self._size = 1
        self._seconds_a_game = 0.0
        self._seconds = 0.0
        self.most_slots = 1

    def play(self, start: int, stop: int) -> Iterator[Batch | None]:
        """Batches that cover the range, ending early at one that a fault stopped.

        While waiting it yields None several times a second, so that the caller can give up.
        """
        waiting = [(start, stop)]  # A heap of the ranges that nobody is playing.
        running: dict[Future[Batch | Fault], Chunk] = {}
        finished: dict[int, tuple[Chunk, Batch]] = {}
        while start < stop:
            slots = self._pool.slots(self._seconds + self._seconds_a_game * (stop - start))
            self.most_slots = max(self.most_slots, slots)
            # If one chunk is slow, the rest may get only so far ahead of it.
            while (
                waiting
                and len(running) < slots
                and (len(finished) < 8 * slots or waiting[0][0] == start)
            ):
                chunk = self._cut(waiting, math.ceil((stop - start) / slots))
                running[self._pool.submit(chunk)] = chunk
            if start in finished:
                chunk, batch = finished.pop(start)
                if self._is_current(chunk):
                    yield batch
                    start = stop if batch.stopped_by else batch.stop
                else:
                    heapq.heappush(waiting, (start, batch.stop + bool(batch.stopped_by)))
                continue
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                chunk, outcome = running.pop(future), future.result()
                if isinstance(outcome, Fault):
                    if self._is_current(chunk):
                        self._ledger.add(outcome)
                    heapq.heappush(waiting, (chunk.start, chunk.stop))
                    continue
                finished[chunk.start] = chunk, outcome
                self._learn(outcome)
                if (rest := outcome.stop + bool(outcome.stopped_by)) < chunk.stop:
                    heapq.heappush(waiting, (rest, chunk.stop))
            yield None

    def _cut(self, waiting: list[tuple[int, int]], fair_share: int) -> Chunk:
        """Takes a chunk off the front of the earliest waiting range."""
        start, end = heapq.heappop(waiting)
        stop = min(end, start + min(self._size, fair_share))
        if stop < end:
            heapq.heappush(waiting, (stop, end))
        return Chunk(start, stop, self._ledger.rulings(start, stop))

    def _is_current(self, chunk: Chunk) -> bool:
        return chunk.rulings == self._ledger.rulings(chunk.start, chunk.stop)

    def _learn(self, batch: Batch) -> None:
        if games := batch.stop - batch.start:
            self._seconds += batch.seconds
            self._seconds_a_game = max(batch.seconds, 1e-6) / games
            fitting = int(CHUNK_SECONDS / self._seconds_a_game)
            self._size = max(1, min(fitting, 16 * self._size, self._largest))
