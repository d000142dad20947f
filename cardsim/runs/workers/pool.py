"""The workers of a run on this machine."""

import math
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from cardsim.bots.python.classes import portable
from cardsim.bots.remote.janitor import Janitor
from cardsim.runs.batches import Batch, Chunk
from cardsim.runs.faults import Fault, Spoilt
from cardsim.runs.job import Job
from cardsim.runs.workers import tasks
from cardsim.runs.workers.inline import InlineWorker
from cardsim.runs.workers.process import (
    Cancelled,
    ProcessWorker,
    Worker,
    WorkerLost,
    in_background,
    settle,
)

WORTH_A_WORKER = 0.25  # Seconds of play that repay starting another process.
FEW_GAMES = 10_000  # Shipped bots play so many in about the time that a process takes to start.


class Pool(Protocol):
    """Somewhere to play chunks: this machine or a cluster."""

    def slots(self, seconds: float) -> int:
        """How many chunks to keep in hand, for a job that would take one worker this long."""

    def submit(self, chunk: Chunk) -> Future[Batch | Fault]:
        """Starts a chunk."""

    def close(self) -> None:
        """Abandons all work, and ends the workers."""


def play_on(worker: Worker, chunk: Chunk) -> Batch | Fault:
    """The chunk's games, or the incident that cut it short."""
    outcome = _played(worker, chunk)
    if (
        isinstance(outcome, Fault)
        and outcome.step
        and worker.job.entrants[outcome.entrant].batch_size
        and worker.job.flight > 1
    ):
        # The call that failed was for many games, and the one that it names may be innocent.
        step, flight = worker.job.schedule().games_per_deal, worker.job.flight_of(outcome.game)
        suspects = flight[(outcome.game - flight.start) % step :: step]
        again = _played(worker, chunk._replace(games=suspects, seconds=math.inf, singly=True))
        if isinstance(again, Fault):
            return again
    return outcome


def _played(worker: Worker, chunk: Chunk) -> Batch | Fault:
    for _ in range(3):
        try:
            outcome = worker.call(tasks.play, chunk)
        except WorkerLost as loss:
            if (fault := loss.fault).seat >= 0:
                return replace(fault, entrant=worker.job.schedule().seats(fault.game)[fault.seat])
            continue
        if isinstance(outcome, Batch):
            usage = [each._replace(seconds=each.seconds * worker.share) for each in outcome.usage]
            return outcome._replace(usage=usage)
        if not worker.job.entrants[outcome.entrant].remote:
            worker.reset()
        return outcome
    raise Spoilt(
        f"A worker keeps dying: it {fault.cause}. Is the machine out of memory? "
        "Try fewer --workers."
    )


class WorkerGroup:
    """Worker processes for one job, started as they are needed and shared between threads."""

    def __init__(self, job: Job) -> None:
        self._job = shippable(job)
        self._janitor = Janitor()
        self._closed = threading.Event()
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._changed = threading.Condition()

    def play(self, chunk: Chunk) -> Batch | Fault:
        """Plays a chunk on an idle worker, or on a new one."""
        with self._changed:
            if self._closed.is_set():
                raise Cancelled
            if not self._idle:
                self._workers.append(ProcessWorker(self._job, self._janitor, self._closed))
                self._idle.append(self._workers[-1])
            worker = self._idle.pop()
        try:
            return play_on(worker, chunk)
        finally:
            with self._changed:
                self._idle.append(worker)
                self._changed.notify_all()

    def close(self) -> None:
        """Abandons all work, and ends the workers."""
        with self._changed:
            self._closed.set()
            self._changed.wait_for(lambda: len(self._idle) == len(self._workers))
        for worker in self._workers:
            worker.reset()
        self._janitor.close()


class LocalPool:
    """Plays on `workers` cores, or if that is None on as many as the job can use."""

    def __init__(self, job: Job, workers: int | None) -> None:
        stays = stays_here(job, workers)
        self._asked = 1 if stays else workers
        self._slots = self._asked or 1
        brief = job.all_ours and job.total_games <= FEW_GAMES and not job.is_watched
        self._here = InlineWorker(job) if stays or brief else None
        self._group = None if stays else WorkerGroup(job)

    def slots(self, seconds: float) -> int:
        """How many chunks to keep in hand, for a job that would take one worker this long."""
        self._slots = self._asked or min(cores(), 1 + int(seconds / WORTH_A_WORKER))
        return self._slots

    def submit(self, chunk: Chunk) -> Future[Batch | Fault]:
        """Starts a chunk. One that is played in this thread is finished too."""
        if (here := self._here) and self._slots == 1:
            future: Future[Batch | Fault] = Future()
            settle(future, lambda: play_on(here, chunk))
            return future
        assert self._group is not None
        return in_background(partial(self._group.play, chunk))

    def close(self) -> None:
        """Abandons all work, and ends the workers."""
        if self._here:
            self._here.reset()
        if self._group:
            self._group.close()


def stays_here(job: Job, workers: int | None) -> bool:
    """Whether a class keeps the run in the caller's process. Only asking for workers moves it."""
    return workers in (None, 1) and any(job.entrants[number].live for number in job.sharing)


def arranged(job: Job, workers: int | None) -> Job:
    """The job with no code of a user's file in the caller's process."""
    files = [number for number in job.sharing if not job.entrants[number].live]
    return job.parted(files) if stays_here(job, workers) else job


@contextmanager
def lone_worker(
    job: Job, cancelled: threading.Event | None = None, new_games: bool = False
) -> Iterator[Worker]:
    """A worker for a few games. It is a process only if a file would otherwise run in ours.

    A user's game counts as one in `new_games`, which it has not yet come through unharmed, and
    where the trail of a bot's search may lead it anywhere.
    """
    untried = new_games or any(each.remote for each in job.entrants)
    with closing(Janitor()) as janitor:
        if (job.sharing or (untried and job.settings.own_game)) and not stays_here(job, 1):
            worker: Worker = ProcessWorker(shippable(job), janitor, cancelled)
        else:
            worker = InlineWorker(arranged(job, 1), cancelled)
        try:
            yield worker
        finally:
            worker.reset()


def shippable(job: Job) -> Job:
    """The job in a form that can be sent to another process."""
    return job._replace(entrants=[portable(entrant) for entrant in job.entrants])


def cores() -> int:
    """How many cores this process may use."""
    return os.process_cpu_count() or 1
