"""Carries a run from its next game to its written reports. Every command that plays uses this."""

import importlib
import importlib.util
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cardsim.about import COMPILED, WHY_SLOW
from cardsim.api.load import Run, open_run
from cardsim.api.notices import Interrupted, log, stoppage, warn_of_bots
from cardsim.commands import command
from cardsim.display.progress import Progress
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.checks.determinism import SpotCheck
from cardsim.runs.checks.divergence import first_differences
from cardsim.runs.job import Job
from cardsim.runs.settings import MOST_WORKERS, bounded
from cardsim.runs.store.folder import Writer, write_errors_explained
from cardsim.runs.store.record import Status
from cardsim.runs.workers.pool import LocalPool, Pool
from cardsim.runs.workers.scheduler import Scheduler

if TYPE_CHECKING:
    from cardsim.analysis.sums import Sums


_BACKLOG = 1_000_000  # Bytes of results that may wait to be added up.


def open_pool(job: Job, workers: int | None, cluster: str | None) -> Pool:
    """Somewhere to play the job."""
    if cluster is None:
        return LocalPool(
            job, None if workers is None else bounded("workers", workers, 1, MOST_WORKERS)
        )
    if workers is not None:
        raise UsageError("A cluster brings its own workers. Leave out --workers or --cluster.")
    if not importlib.util.find_spec("distributed"):
        raise UsageError(
            '--cluster needs Dask. In cardsim\'s folder, run: pip install ".[cluster]"'
        )
    from cardsim.runs.workers.cluster import ClusterPool

    return ClusterPool(job, cluster)


class Conductor:
    """Plays `job`, which is the writer's job with its bots' code, up to game `stop`."""

    def __init__(
        self, writer: Writer, job: Job, pool: Pool, stop: int, sums: "Sums | None" = None
    ) -> None:
        self._writer = writer
        self._record = writer.record
        self._job = job
        self._pool = pool
        self._stop = stop
        self._scheduler = Scheduler(pool, writer.ledger, job.settings.players)
        self._spot_check = SpotCheck(job)
        self._sums = sums
        self._backlog = bytearray()
        self._interrupted = threading.Event()

    def conduct(self, progress: bool | None) -> Run:
        """The finished run. Raises Interrupted or BotFault, with the reports written, if not."""
        if not COMPILED:
            log.warning(WHY_SLOW)
        folder, record = self._writer.folder, self._record
        trouble = None
        with (
            self._ctrl_c_deferred(),
            ThreadPoolExecutor(1) as helper,
            write_errors_explained(folder),
            self._writer.writing(),
        ):
            # pandas takes as long to load as 30,000 games to play, so the two go side by side.
            self._loading = helper.submit(importlib.import_module, "cardsim.analysis.sums")
            try:
                with Progress(record.games_played, self._stop, progress) as bar:
                    finished = self._play(bar)
            except CardsimError as error:
                finished, trouble = False, error
            self._pool.close()
            if finished:
                self._check_spots()
            run = self._wrap_up(finished)
        if trouble:
            raise CardsimError(f"{trouble}\nTo go on: {command('resume', folder)}")
        if record.stopped_by:
            raise stoppage(run)
        if self._interrupted.is_set() and not finished:
            raise Interrupted(run)
        return run

    def _play(self, bar: Progress) -> bool:
        """Plays until there are enough games, and says whether it got there."""
        if self._job.settings.margin is None:
            return self._play_to(self._stop, bar)
        duel = self._added_up().duel
        assert duel is not None
        for look in duel.looks(self._record.games_played, self._stop):
            if not self._play_to(look, bar):
                return False
            self._added_up()
            verdict, difference, low, high = duel.standing()
            bar.show_interval(difference, low, high)
            if verdict != "unclear":
                break
        return True

    def _play_to(self, stop: int, bar: Progress) -> bool:
        for batch in self._scheduler.play(self._record.games_played, stop):
            if batch is not None:
                self._writer.append(batch)
                self._spot_check.add(batch)
                self._backlog += batch.packed
                if len(self._backlog) > _BACKLOG:
                    self._added_up()
                bar.advance(batch.stop - batch.start)
            if self._interrupted.is_set():
                break
        return self._record.games_played == stop

    def _added_up(self) -> "Sums":
        self._loading.result()
        from cardsim.analysis.results import unpack
        from cardsim.analysis.sums import Sums

        self._sums = self._sums or Sums(self._record)
        self._sums.add(unpack(bytes(self._backlog), self._job.settings.players))
        self._backlog.clear()
        return self._sums

    def _check_spots(self) -> None:
        found = self._spot_check.culprits(self._writer.ledger, self._interrupted)
        self._record.irreproducible |= found
        self._record.spot_checked = not self._interrupted.is_set()

    def _wrap_up(self, finished: bool) -> Run:
        record, writer, sums = self._record, self._writer, self._added_up()
        record.workers = self._scheduler.most_slots
        writer.checkpoint()
        complete = record.games_played == self._job.total_games
        if sums.duel:
            standing = sums.duel.standing()
            gaps = [gap._asdict() for gap in sums.duel.gaps] if finished else []
            record.comparison = standing._asdict() | {
                "examples": first_differences(self._job, writer.ledger, gaps, self._interrupted)
            }
            complete = complete or standing.verdict != "unclear"
        tables = sums.write(writer.folder)
        unfinished: Status = "stopped" if record.stopped_by else "interrupted"
        record.status = "finished" if finished and complete else unfinished
        writer.checkpoint()
        run = open_run(writer.folder, record, tables)
        run.claims = sums.claims(tables)  # Or else it would read games.csv.
        warn_of_bots(run)
        return run

    @contextmanager
    def _ctrl_c_deferred(self) -> Iterator[None]:
        """Makes Ctrl-C wait for the next clean point, a tenth of a second away at most."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return

        before = signal.signal(signal.SIGINT, lambda *_: self._interrupted.set())
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)
