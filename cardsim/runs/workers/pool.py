"""The workers of a run on this machine."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Protocol

from cardsim.bots.python.classes import portable
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.faults import Fault
from cardsim.runs.job import Batch, Chunk, Job
from cardsim.runs.workers import tasks
from cardsim.runs.workers.process import (
    ProcessWorker,
    ThreadWorker,
    Worker,
    WorkerLost,
    in_background,
)

WORTH_A_WORKER = 0.25  # Seconds of play that repay starting another process.
FEW_GAMES = 2_000  # Shipped bots play this many in about the time that a process takes to start.


class Pool(Protocol):
    """Somewhere to play chunks: this machine or a cluster."""

    def slots(self, seconds: float) -> int:
        """How many chunks to keep in hand, for a job that would take one worker this long."""

    def submit(self, chunk: Chunk) -> "Future[Batch | Fault]":
        """Starts a chunk."""

    def close(self) -> None:
        """Abandons all work, and ends the workers."""


class WorkerGroup:
    """Workers for one job, started as they are needed and shared between threads."""

    def __init__(self, job: Job, here: Job | None = None) -> None:
        """With `here`, the first worker is a thread, and plays that form of the job."""
        self._job = job
        self._closed = threading.Event()
        self._workers: list[Worker] = [ThreadWorker(here, self._closed)] if here else []
        self._idle = list(self._workers)
        self._changed = threading.Condition()

    def play(self, chunk: Chunk) -> Batch | Fault:
        """The chunk's games, or the incident that cut it short."""
        for _ in range(3):
            try:
                return self._attempt(chunk)
            except WorkerLost as loss:
                if (fault := loss.fault).seat >= 0:
                    return fault._replace(
                        entrant=self._job.schedule().seats(fault.game)[fault.seat]
                    )
        raise CardsimError(
            f"A worker keeps dying: it {fault.cause}. Is the machine out of memory? "
            "Try fewer --workers."
        )

    def _attempt(self, chunk: Chunk) -> Batch | Fault:
        """Plays the chunk on an idle worker, or on a new one."""
        with self._changed:
            if self._closed.is_set():
                raise CardsimError("The run has ended.")
            if not self._idle:
                self._workers.append(ProcessWorker(self._job, self._closed))
                self._idle.append(self._workers[-1])
            worker = self._idle.pop()
        try:
            answer = worker.call(tasks.play, chunk)
            if isinstance(answer, Fault):
                worker.reset()  # One of its programs is broken.
            return answer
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


class LocalPool:
    """Plays on `workers` cores, or if that is None on as many as the job can use."""

    def __init__(self, job: Job, workers: int | None) -> None:
        self._asked = workers
        self._most = workers or cores()
        here = job if starts_here(job, workers) else None
        try:
            job = shippable(job)
        except UsageError:
            if here is None:
                raise
            self._most = 1
        self._group = WorkerGroup(job, here)

    def slots(self, seconds: float) -> int:
        """How many chunks to keep in hand, for a job that would take one worker this long."""
        return self._asked or min(self._most, 1 + int(seconds / WORTH_A_WORKER))

    def submit(self, chunk: Chunk) -> "Future[Batch | Fault]":
        """Starts a chunk."""
        return in_background(lambda: self._group.play(chunk))[0]

    def close(self) -> None:
        """Abandons all work, and ends the workers."""
        self._group.close()


@contextmanager
def lone_worker(job: Job, cancelled: threading.Event | None = None) -> Iterator[Worker]:
    """A worker for a few games. It is a new process, unless the bots are ours or live classes."""
    live = any(isinstance(entrant.player, type) for entrant in job.entrants)
    here = job.all_ours or (live and starts_here(job, 1))
    worker = ThreadWorker(job, cancelled) if here else ProcessWorker(shippable(job), cancelled)
    try:
        yield worker
    finally:
        worker.reset()


def starts_here(job: Job, workers: int | None) -> bool:
    """Whether the first worker is a thread. Files and programs always get a process."""
    kinds = {entrant.kind for entrant in job.entrants}
    if workers not in (None, 1) or not kinds <= {"shipped", "class"}:
        return False
    if job.all_ours:
        return job.total_games <= FEW_GAMES and not job.is_watched
    return not job.settings.isolate


def shippable(job: Job) -> Job:
    """The job in a form that can be sent to another process."""
    return job._replace(entrants=[portable(entrant) for entrant in job.entrants])


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
