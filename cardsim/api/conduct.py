"""Carries a run from its next game to its written reports. Every command that plays uses this."""

import importlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cardsim.api.load import Run, open_run
from cardsim.api.memory import Memory
from cardsim.api.notices import (
    Interrupted,
    breakdown,
    require,
    stoppage,
    warn_of_bots,
    warn_of_changes,
    warn_of_gaps,
    warn_of_idle_bots,
)
from cardsim.bots.files import changed_data, with_habits
from cardsim.commands import command
from cardsim.display.output import log
from cardsim.display.progress import Progress
from cardsim.display.wording import wording
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.batches import Batch
from cardsim.runs.checks.determinism import Recheck, each_alone
from cardsim.runs.checks.divergence import first_differences
from cardsim.runs.faults import Breakdown, Spoilt
from cardsim.runs.job import Job
from cardsim.runs.settings import MOST_WORKERS, bounded
from cardsim.runs.store.record import Status
from cardsim.runs.store.writers import MemoryWriter, Writer
from cardsim.runs.workers.pool import LocalPool, Pool, arranged
from cardsim.runs.workers.scheduler import Scheduler

if TYPE_CHECKING:
    from cardsim.analysis.sums import Sums


_SUMS = "cardsim.analysis.sums"
_BACKLOG = 1_000_000  # Bytes of results that may wait to be added up.


def open_pool(job: Job, workers: int | None, cluster: str | None) -> Pool:
    """Somewhere to play the job."""
    if cluster is None:
        return LocalPool(
            job, None if workers is None else bounded("workers", workers, 1, MOST_WORKERS)
        )
    if workers is not None:
        raise UsageError("A cluster brings its own workers. Leave out --workers or --cluster.")
    require("distributed", "cluster", "--cluster needs Dask")
    from cardsim.runs.workers.cluster import ClusterPool

    return ClusterPool(job, cluster)


class Conductor:
    """Plays a job, whose entrants have their code. It finds its workers before any folder.

    When `repeating` a run, only its record retires a bot for thinking too long.
    """

    def __init__(
        self, job: Job, workers: int | None, cluster: str | None, repeating: bool = False
    ) -> None:
        self._job = job if cluster else arranged(job, workers)
        self._place = workers, cluster
        self._repeating = repeating
        self._pool = open_pool(self._job, *self._place)
        self._backlog = bytearray()
        self._owed: list[Callable[[], None]] = []  # The checks that a run in memory puts off.
        self._interrupted = threading.Event()

    def close(self) -> None:
        """Ends the workers."""
        self._pool.close()

    def conduct(
        self,
        writer: Writer | MemoryWriter,
        stop: int,
        progress: bool | None,
        sums: Sums | None = None,
    ) -> Run:
        """The run, played up to game `stop`. `sums` are those of the games that it has already.

        If it does not get there, it writes the reports and raises Interrupted, BotFault
        or GameError.
        """
        self._writer, self._record, self._stop, self._sums = writer, writer.record, stop, sums
        record = writer.record
        record.widens |= not self._repeating
        record.unenforced += warn_of_gaps(self._job.entrants, record.unenforced)
        trouble = None
        with (
            self._ctrl_c_deferred(),
            ThreadPoolExecutor(1) as helper,
            writer.writing(),
            ExitStack() as self._checking,
        ):
            # NumPy takes as long to load as 10,000 games to play, so the two go side by side.
            if _SUMS not in sys.modules:
                helper.submit(importlib.import_module, _SUMS)
            record.game_error = ""
            writer.keep_code(self._job)
            writer.checkpoint()
            self._recheck = Recheck(self._job)
            try:
                finished = self._play_soundly(progress)
            except CardsimError as error:
                finished, trouble = False, error
            if isinstance(trouble, Breakdown):
                record.game_error = trouble.problem
            self._pool.close()
            run = self._wrap_up(finished)
            worker = None if trouble or record.job.is_all_shipped else self._recheck.worker
            if worker and isinstance(writer, Writer):
                from cardsim.api.highlights import keep_highlights

                keep_highlights(run, writer.folder, worker)
        if isinstance(trouble, Breakdown):
            raise breakdown(run, trouble)
        if trouble:
            if self._repeating or run.in_memory:
                raise CardsimError(str(trouble))
            raise CardsimError(f"{trouble}\nTo go on: {command('resume', run.folder)}")
        if record.stopped_by:
            raise stoppage(run)
        if self._interrupted.is_set() and not finished:
            raise Interrupted(run)
        return run

    def _play_soundly(self, progress: bool | None) -> bool:
        """Plays and checks. At any sign that bots in one process harm each other, it parts them."""
        while True:
            self._scheduler = Scheduler(
                self._pool, self._job, self._writer.ledger, not self._repeating
            )
            try:
                with Progress(self._record.games_played, self._stop, progress) as bar:
                    finished = self._play(bar)
            except Spoilt as sign:
                if self._part_bots(str(sign).partition("\n")[0].partition("; ")[0].rstrip(".")):
                    continue
                raise
            self._pool.close()
            if not (finished or self._record.stopped_by):
                return False
            if finished and self._may_put_off_checks():
                self._owed.append(self._check_late)
                return True
            if self._stands():
                return finished
            self._checking.close()
            self._writer.start_again()
            self._sums, self._recheck = None, Recheck(self._job)
            self._backlog.clear()

    def _stands(self) -> bool:
        """Makes the closing check. If that gives cause to part the bots, the games do not stand."""
        record, labels = self._record, self._job.labels
        try:
            games, differing = self._recheck.run(
                self._writer.ledger, self._interrupted, self._checking
            )
        except Breakdown:
            # The game may have failed in a bot's thread or child, which is seen only from outside.
            if (record.forfeits or record.stopped_by) and self._part_bots():
                return False
            raise
        victims = [labels[number] for number in differing if self._job.may_be_harmed(number)]
        if victims and self._part_bots(f"{victims[0]} plays differently when it is alone"):
            return False
        record.irreproducible |= {labels[number]: game for number, game in differing.items()}
        record.rechecked = 0 if self._interrupted.is_set() else games
        return True

    def _may_put_off_checks(self) -> bool:
        """Whether it is in memory, with no bots but ours and the caller's that keep no state."""
        callers = all(each.ours or (each.live and not each.remote) for each in self._job.entrants)
        return isinstance(self._writer, MemoryWriter) and callers and not self._recheck.stateful

    def _check_late(self) -> None:
        if any(map(changed_data, self._record.entrants)):  # Say, weights that were trained further.
            return
        self._record.rechecked, differing = self._recheck.run(self._writer.ledger)
        self._record.irreproducible |= {self._job.labels[n]: game for n, game in differing.items()}
        warn_of_changes(self._record)

    def _part_bots(self, cause: str = "") -> bool:
        """Gives each bot processes of its own. Says whether that has changed anything."""
        before, self._job = self._job, each_alone(self._job)
        if self._job.sharing == before.sharing:
            return False
        if cause:
            remedy = "In case that is a rival's doing, each bot now gets its own process."
            log.warning(f"{cause}. {remedy}")
        for number, entrant in enumerate(self._job.entrants):
            entrants = self._record.entrants
            entrants[number] = replace(entrants[number], apart=entrant.apart)
        self._pool.close()
        self._pool = open_pool(self._job, *self._place)
        return True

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
            bar.show_interval(wording(self._job.settings).difference(difference, low, high))
            if verdict != "unclear":
                break
        return True

    def _play_to(self, stop: int, bar: Progress) -> bool:
        for batch in self._scheduler.play(self._record.games_played, stop):
            if batch is not None:
                self._note_files(batch)
                self._writer.append(batch)
                self._recheck.add(batch)
                self._backlog += batch.packed
                if len(self._backlog) > _BACKLOG:
                    self._added_up()
            bar.reach(self._record.games_played + self._scheduler.ahead)
            if self._interrupted.is_set():
                break
        return self._record.games_played == stop

    def _note_files(self, batch: Batch) -> None:
        """Makes each file that a bot has newly read a part of it. A changed one stops the run."""
        record = self._record
        record.unenforced += warn_of_gaps((), record.unenforced, batch.gaps)
        for usage in (each for each in batch.usage if each.habits.data):
            old = record.entrants[usage.entrant]
            new = record.entrants[usage.entrant] = with_habits(
                old, usage.habits.data, usage.habits.writable
            )
            if names := new.data.keys() - old.data.keys():
                snapshot = self._job.entrants[usage.entrant].snapshot
                self._writer.keep_data(replace(new, snapshot=snapshot), names)

    def _added_up(self) -> Sums:
        importlib.import_module(_SUMS)  # This waits for the other thread.
        from cardsim.analysis.results import unpack
        from cardsim.analysis.sums import Sums

        self._sums = self._sums or Sums(self._record)
        self._sums.add(unpack(bytes(self._backlog), self._job.settings.players))
        self._backlog.clear()
        return self._sums

    def _wrap_up(self, finished: bool) -> Run:
        record, writer, sums = self._record, self._writer, self._added_up()
        record.timings.workers = self._scheduler.most_slots
        writer.checkpoint()
        complete = record.games_played == self._job.total_games
        if sums.duel:
            standing = sums.duel.standing()
            gaps = [gap._asdict() for gap in sums.duel.gaps] if finished else []
            record.comparison = standing._asdict() | {"margin": sums.duel.margin, "examples": gaps}
            if self._owed:
                self._owed.append(self._find_examples_late)
            else:
                self._find_examples(self._job)
            complete = complete or standing.verdict != "unclear"
        tables = sums.write(writer.folder) if isinstance(writer, Writer) else None
        unfinished: Status = "stopped" if record.stopped_by or record.game_error else "interrupted"
        record.status = "finished" if finished and complete else unfinished
        writer.checkpoint()
        if isinstance(writer, Writer):
            run = open_run(writer.shown, record, tables)
            run.claims = sums.claims(tables)  # Or else it would read games.csv.
        else:
            run = open_run(Memory(writer, sums, self._recheck.job, self._owed), record)
        warn_of_bots(record)
        if record.status == "finished" and not self._job.is_gauntlet:
            warn_of_idle_bots(tables["summary"] if tables else sums.summary())
        return run

    def _find_examples_late(self) -> None:
        assert self._record.comparison is not None
        if any(map(changed_data, self._record.entrants)):
            self._record.comparison["examples"] = []
        else:
            self._find_examples(self._recheck.job)

    def _find_examples(self, job: Job) -> None:
        comparison = self._record.comparison
        assert comparison is not None
        gaps, ledger = comparison["examples"], self._writer.ledger
        comparison["examples"] = first_differences(job, ledger, gaps, self._interrupted)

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
