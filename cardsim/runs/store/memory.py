"""A run that is kept in memory, and has no folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import override

from cardsim.runs.batches import Batch
from cardsim.runs.store.folder import BaseWriter
from cardsim.runs.store.record import FAULTS_FILE, GAMES_FILE, Record

MOST_GAMES = 10_000_000  # About a gigabyte, with four players.


class MemoryWriter(BaseWriter):
    """Keeps the lines of the CSV files, and the packed results."""

    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self._rewind()

    @override
    @contextmanager
    def writing(self) -> Iterator[None]:
        yield

    @override
    def append(self, batch: Batch) -> None:
        super().append(batch)
        self.packed.append(batch.packed)

    def contents(self, name: str) -> bytes:
        """What a folder would have in games.csv or faults.csv."""
        return self._header(name) + self._lines[name].getvalue()

    @override
    def _write(self, name: str, lines: bytes) -> None:
        self._lines[name].write(lines)

    @override
    def _rewind(self) -> None:
        self._lines = {GAMES_FILE: BytesIO(), FAULTS_FILE: BytesIO()}
        self.packed: list[bytes] = []
