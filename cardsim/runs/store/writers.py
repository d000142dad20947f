"""Takes a run's games as they come, into a folder or into memory.

A kill at any moment loses no finished work of a folder's.
"""

import contextlib
import hashlib
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from pathlib import Path
from typing import override

from cardsim.bots.entrant import Entrant
from cardsim.commands import command
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.batches import Batch
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.play.rows import checksum, columns
from cardsim.runs.store.copies import keep_bots, keep_data
from cardsim.runs.store.csv_text import csv_lines, defused, file_start
from cardsim.runs.store.folder import (
    CHECKPOINT_SECONDS,
    PARTIAL,
    RATINGS,
    REPORT,
    WATCH,
    mark_unfinished,
    replace_file,
)
from cardsim.runs.store.game_copy import keep_game
from cardsim.runs.store.record import (
    FAULTS_FILE,
    GAMES_FILE,
    RECORD_FILE,
    Extent,
    Record,
    Thinking,
)

MOST_IN_MEMORY = 10_000_000  # Games. That is about a gigabyte, with four players.


@contextmanager
def _write_errors_explained(folder: Path) -> Iterator[None]:
    """Turns a full disk or a locked file into advice."""
    try:
        yield
    except OSError as error:
        raise CardsimError(
            f"Could not write {error.filename or folder}: {error.strerror}. "
            f"Put that right, and go on with: {command('resume', folder)}"
        ) from None


class _Stream:
    """A CSV file that only grows, cut back to its recorded extent when opened."""

    def __init__(self, path: Path, extent: Extent, may_be_longer: bool) -> None:
        self._path = path
        self._hash = hashlib.sha256()
        self._size = 0
        if extent.size and path.exists():
            with path.open("rb") as file:
                while block := file.read(min(1 << 20, extent.size - self._size)):
                    self._note(block)
        if extent.size and (
            self.extent() != extent or (path.stat().st_size > extent.size and not may_be_longer)
        ):
            raise UsageError(
                f"{path} has been edited, re-saved or removed since the run wrote it. "
                "Restore the original, or start a new run."
            )

    def open(self, header: bytes) -> None:
        self._file = self._path.open("ab")
        self._file.truncate(self._size)
        if not self._size:
            self.write(header)

    def write(self, data: bytes) -> None:
        self._file.write(data)
        self._note(data)

    def rewind(self) -> None:
        self._file.flush()
        self._file.truncate(0)
        self._hash, self._size = hashlib.sha256(), 0

    def extent(self) -> Extent:
        return Extent(self._size, self._hash.hexdigest())

    def save(self) -> Extent:
        self._file.flush()
        os.fsync(self._file.fileno())
        return self.extent()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # Whatever is unsaved lies past the recorded extent.
            self._file.close()

    def _note(self, data: bytes) -> None:
        self._hash.update(data)
        self._size += len(data)


class BaseWriter(ABC):
    """Takes a run's batches in order, and keeps its record up to date."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.ledger = Ledger(record.incidents, record.job.ranked if record.job.is_gauntlet else ())
        self._labels = record.job.labels
        self._saved_at = time.monotonic()

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Marks the run as under way, and opens its files."""

    @abstractmethod
    def keep_code(self, job: Job) -> None:
        """Takes the job's game and bots."""

    @abstractmethod
    def keep_data(self, entrant: Entrant, names: Collection[str]) -> None:
        """Takes files that a bot has turned out to read."""

    def start_again(self) -> None:
        """Discards every game so far."""
        record = self.record
        record.games_played = record.forfeits = record.results_crc = 0
        record.stopped_by, record.irreproducible, record.timings.thinking = None, {}, {}
        self._rewind()

    def append(self, batch: Batch) -> None:
        """Adds the next games."""
        self._write(GAMES_FILE, batch.lines)
        self._write(
            FAULTS_FILE,
            csv_lines(
                (f.game, f.seat, defused(self._labels[f.entrant]), f.kind, defused(f.cause))
                for f in batch.faults
            ),
        )
        self.record.games_played = batch.games.stop
        self.record.forfeits += len(batch.faults)
        self.record.results_crc = checksum(
            batch.packed, self.record.results_crc, self.record.format
        )
        self.record.stopped_by = batch.stopped_by
        for usage in batch.usage:
            total = self.record.timings.thinking.setdefault(self._labels[usage.entrant], Thinking())
            total.games += usage.games
            total.seconds += usage.seconds

    def checkpoint(self) -> None:
        """Brings the record's incidents and time up to date."""
        record, now = self.record, time.monotonic()
        begun = range(record.games_played + bool(record.stopped_by))
        record.incidents = self.ledger.before(record.job.whole_flights(begun).stop)
        record.timings.seconds += now - self._saved_at
        self._saved_at = now

    @abstractmethod
    def _write(self, name: str, lines: bytes) -> None: ...

    @abstractmethod
    def _rewind(self) -> None: ...

    def _header(self, name: str) -> bytes:
        rows = [columns(self.record.settings.players)]
        if name == FAULTS_FILE:
            failed = [each for each in self.record.entrants if each.failure]
            rows = [["game", "seat", "strategy", "kind", "cause"]]
            rows += (["", "", defused(e.label), "load", defused(e.failure)] for e in failed)
        return file_start(self._labels) + csv_lines(rows)


class Writer(BaseWriter):
    """Appends batches to a locked folder, and notes in run.json how much of it is sound."""

    def __init__(self, folder: Path, record: Record) -> None:
        super().__init__(record)
        self.shown = folder
        self.folder = folder.absolute()  # A class may change directory.
        cut_off = record.status == "running"
        self._streams = {
            n: _Stream(self.folder / n, record.files[n], cut_off) for n in (GAMES_FILE, FAULTS_FILE)
        }

    @override
    @contextmanager
    def writing(self) -> Iterator[None]:
        record = self.record
        derived = (*record.tables, REPORT, RATINGS, WATCH)
        outdated = [self.folder / Path(name).name for name in derived]
        record.status, record.tables = "running", {}
        record.stopped_by = record.comparison = None
        record.rechecked = 0
        with _write_errors_explained(self.shown), contextlib.ExitStack() as stack:
            replace_file(self.folder / RECORD_FILE, record.to_json(self.folder))
            mark_unfinished(self.folder, command("resume", self.shown))
            for path in outdated:
                path.unlink(missing_ok=True)
            for name, stream in self._streams.items():
                stream.open(self._header(name))
                stack.callback(stream.close)
            yield

    @override
    def keep_code(self, job: Job) -> None:
        keep_game(self.folder, job.settings)
        keep_bots(self.folder, self.record, job)

    @override
    def keep_data(self, entrant: Entrant, names: Collection[str]) -> None:
        keep_data(self.folder, entrant, names)

    @override
    def append(self, batch: Batch) -> None:
        super().append(batch)
        if time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
            with contextlib.suppress(PermissionError):  # Someone is reading it. The next will do.
                self.checkpoint(insist=False)

    @override
    def checkpoint(self, insist: bool = True) -> None:
        """Makes everything so far safe from a kill."""
        record = self.record
        record.files = {name: stream.save() for name, stream in self._streams.items()}
        super().checkpoint()
        replace_file(self.folder / RECORD_FILE, record.to_json(self.folder), insist)
        if record.status == "finished":
            (self.folder / PARTIAL).unlink(missing_ok=True)

    @override
    def _write(self, name: str, lines: bytes) -> None:
        self._streams[name].write(lines)

    @override
    def _rewind(self) -> None:
        self.record.files = dict.fromkeys(self._streams, Extent())
        replace_file(self.folder / RECORD_FILE, self.record.to_json(self.folder))
        for stream in self._streams.values():
            stream.rewind()
        for name, stream in self._streams.items():
            stream.write(self._header(name))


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
    def keep_code(self, job: Job) -> None:
        """It is copied if the run is saved."""

    @override
    def keep_data(self, entrant: Entrant, names: Collection[str]) -> None:
        """So are these."""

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
