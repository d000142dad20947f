"""One bot's games against the opponents, in a run folder that grows as more are needed."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Lock

from msgspec.structs import replace

from cardsim.analysis.games_file import read_games
from cardsim.analysis.results import Results, by_side, unpack
from cardsim.bots.remote.sandbox import gaps
from cardsim.errors import UsageError
from cardsim.runs.batches import Batch, Chunk
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Job
from cardsim.runs.store.copies import keep_bots
from cardsim.runs.store.game_copy import keep_game
from cardsim.runs.store.record import RECORD_FILE, Record, format_for, read_record
from cardsim.runs.store.writers import Writer
from cardsim.runs.workers.pool import play_on
from cardsim.runs.workers.process import ProcessWorker
from cardsim.runs.workers.scheduler import GRACE, ROUND_SECONDS, Scheduler

BOT = 0  # Its number in the job. The opponents follow.


class Series:
    """A gauntlet of one entrant. It goes on from the games that its folder has."""

    def __init__(self, folder: Path, job: Job) -> None:
        self.folder, self.job = folder, job
        self.faults: list[Fault] = []  # The bot's own, in the games that this object has played.
        self._lock = Lock()  # Every student's thread may want more of a landmark's games.
        self._writer, self._packed = self._kept() or (self._begun(), bytearray())

    @property
    def record(self) -> Record:
        """Its run.json."""
        return self._writer.record

    @property
    def ledger(self) -> Ledger:
        """Its hangs and crashes."""
        return self._writer.ledger

    def retirement(self, games: int) -> Fault | None:
        """The incident that retired the bot, if that was within so many games."""
        if self.ledger.retirements().get(BOT, games + 1) > games:
            return None
        return [each for each in self.ledger.before(games) if each.entrant == BOT][-1]

    def results(self, games: int, worker: ProcessWorker) -> Results:
        """The first games, with a column for each side. Any that are lacking are played."""
        settings = self.job.settings
        with self._lock:
            if games > self.record.games_played:
                self._play_to(games, worker)
            results = unpack(bytes(self._packed), settings.players)[:games]
        return by_side(results, settings.size.sides)

    def _play_to(self, games: int, worker: ProcessWorker) -> None:
        writer, record = self._writer, self.record
        record.extended_from += [record.games_played] * bool(record.games_played)
        record.settings = replace(record.settings, games=games)
        # The bot gets new processes here, and only here, whatever else the worker has done. So even
        # one that remembers earlier games plays the same in any class.
        worker.take_on(self.job)
        scheduler = Scheduler(_OneWorker(worker), self.job, writer.ledger)
        with writer.writing():
            for stop in _rounds(record.games_played, games, self.job.settings.size.sides):
                for batch in filter(None, scheduler.play(record.games_played, stop)):
                    writer.append(batch)
                    self._packed += batch.packed
                    self.faults += (each for each in batch.faults if each.entrant == BOT)
            record.status = "finished"
            writer.checkpoint()

    def _kept(self) -> tuple[Writer, bytearray] | None:
        if (self.folder / RECORD_FILE).exists():
            with suppress(UsageError):  # The games are played again if they have been edited.
                record = read_record(self.folder)
                if record.status == "finished":
                    record.settings = replace(self.job.settings, games=record.settings.games)
                    parts = (each.tobytes() for each in read_games(self.folder, record))
                    return Writer(self.folder, record), bytearray().join(parts)
        return None

    def _begun(self) -> Writer:
        settings = self.job.settings
        record = Record(
            format=format_for(settings),
            rules_version=settings.rules.rules_version,
            settings=settings,
            strategies=None,
            against=[],
            entrants=list(self.job.entrants),
            unenforced=gaps() if any(each.isolated for each in self.job.entrants) else [],
            widens=True,
        )
        self.folder.mkdir(parents=True, exist_ok=True)
        keep_game(self.folder, settings)
        keep_bots(self.folder, record, self.job)
        return Writer(self.folder, record)


def _rounds(start: int, stop: int, sides: int) -> Iterator[int]:
    """Where each round of whole deals ends. They start small, and last a second or two.

    A ruling has its round played again, so a hung or slow bot must be found in a short one. Each
    of its processes keeps to one seat, so their sizes make no difference to its play.
    """
    deals = 1
    while start < stop:
        began, start = time.monotonic(), min(start + deals * sides, stop)
        yield start
        fitting = deals * ROUND_SECONDS / max(time.monotonic() - began, 1e-6)
        deals = max(min(int(fitting), 16 * deals), 1)


class _OneWorker:
    """A pool that plays each chunk there and then, and cuts none short unless it is far overdue."""

    def __init__(self, worker: ProcessWorker) -> None:
        self._worker = worker

    def slots(self, seconds: float) -> int:
        return 1

    def submit(self, chunk: Chunk) -> Future[Batch | Fault]:
        job = self._worker.job
        allowed = max(GRACE * job.settings.budget_of(job.entrants[BOT]), 2 * ROUND_SECONDS)
        future: Future[Batch | Fault] = Future()
        future.set_result(play_on(self._worker, chunk._replace(seconds=allowed)))
        return future

    def close(self) -> None:
        pass
