"""Plays chunks on a Dask cluster. Each Dask worker plays them as a local run does."""

import contextlib
import pickle
import sys
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, NamedTuple

from distributed import Client, get_worker

from cardsim.about import VERSION
from cardsim.bots.files import SMALL, data_paths, lay_out
from cardsim.bots.remote.janitor import Janitor
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.batches import Batch, Chunk
from cardsim.runs.faults import Fault
from cardsim.runs.job import Job
from cardsim.runs.workers.pool import WorkerGroup, shippable
from cardsim.runs.workers.process import in_background

CONNECT_SECONDS = 5
DESERTED_SECONDS = 60  # How long a run waits for a cluster that has lost all its workers.
IDLE_SECONDS = 5  # How long a worker keeps a run's files and processes after its last chunk.
MOST_BYTES = 200_000_000
# Text, because a worker without cardsim could not unpickle a function of ours.
_ASK_VERSIONS = "__import__('cardsim').__version__, '%d.%d' % __import__('sys').version_info[:2]"
_VERSIONS = VERSION, f"{sys.version_info.major}.{sys.version_info.minor}"


class _Needs(NamedTuple):
    """What a run needs of a worker."""

    cardsim: str
    python: str | None  # A pickled class runs only under the Python that pickled it.

    def check(self, worker: str, found: object) -> None:
        cardsim, python = found if isinstance(found, tuple | list) else (None, None)
        if cardsim != self.cardsim:
            has = f"cardsim {cardsim}" if cardsim else "no cardsim"
            raise UsageError(
                f"The worker {worker} has {has}. Install cardsim {self.cardsim} there."
            )
        if self.python not in (None, python):
            raise UsageError(
                f"The worker {worker} has Python {python}, and a class from Python {self.python} "
                "cannot run there. Use the same version, or put the class in a file."
            )


class ClusterPool:
    """A Pool whose workers are the threads of a Dask cluster.

    No call waits for every worker, since one may be paused. Nothing is registered with the
    scheduler, so all that we leave there goes when our connection does.
    """

    def __init__(self, job: Job, address: str) -> None:
        self._address = address
        self._name = f"cardsim-{uuid.uuid4().hex}"
        has_class = any(e and e.kind == "class" for e in (*job.entrants, job.settings.own_game))
        self._needs = _Needs(VERSION, _VERSIONS[1] if has_class else None)
        parcel = pickle.dumps((shippable(job), _data(job)))
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError, ValueError, TypeError, RuntimeError:
            raise UsageError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
                "and pass the address that it prints, such as tcp://HOST:8786."
            ) from None
        try:
            self._check_workers()
            with warnings.catch_warnings(action="ignore"):  # Of its size.
                # As a task, it is made again if the workers that hold it are lost.
                self._parcel = self._client.submit(bytes, parcel, key=self._name)
        except BaseException:
            self.close()
            raise
        self._threads, self._counted_at, self._staffed_at = 0, 0.0, time.monotonic()

    def slots(self, seconds: float) -> int:
        """Two chunks for each thread, so that none waits for the network."""
        if (now := time.monotonic()) - self._counted_at > 1:
            if (threads := _within(1, self._client.nthreads)) is not None:
                self._threads = sum(threads.values())
            self._counted_at = time.monotonic()
            self._staffed_at = now if self._threads else self._staffed_at
        if now - self._staffed_at > DESERTED_SECONDS:
            raise CardsimError(f"The cluster at {self._address} has lost all its workers.")
        return 2 * max(self._threads, 1)

    def submit(self, chunk: Chunk) -> Future[Batch | Fault]:
        """Starts a chunk. If its worker dies, Dask gives it to another."""
        request = pickle.dumps((self._name, self._needs, chunk))

        def result() -> Batch | Fault:
            try:
                task = self._client.submit(
                    _play, request, self._parcel, pure=False, priority=-chunk.games.start
                )
                outcome: Batch | Fault = pickle.loads(task.result())
            except CardsimError:
                raise
            except Exception as error:
                cause = str(error).partition("\n")[0] or type(error).__name__
                raise CardsimError(f"The cluster at {self._address} failed: {cause}") from None
            return outcome

        return in_background(result)

    def close(self) -> None:
        """Leaves the cluster, which goes on running."""
        _within(2, partial(self._client.close, timeout=1))

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise UsageError(
                f"The scheduler has no workers. Start some with `dask worker {self._address}`."
            ) from None
        ask = partial(self._client.run, eval, _ASK_VERSIONS, {}, on_error="return")
        asked = [in_background(partial(ask, workers=[each])) for each in self._client.nthreads()]
        # One that does not answer now is checked when it is given a chunk.
        for answer in wait(asked, CONNECT_SECONDS).done:
            for worker, found in ({} if answer.exception() else answer.result()).items():
                self._needs.check(worker, found)


def _within(seconds: float, function: Callable[[], Any]) -> Any:
    """The function's result, or None if it fails or takes longer."""
    with contextlib.suppress(Exception):
        return in_background(function).result(seconds)


def _data(job: Job) -> list[dict[str, bytes]]:
    """The contents of each entrant's data. A large file from outside its folder stays behind."""
    read: dict[str, bytes] = {}
    data: list[dict[str, bytes]] = [{} for _ in job.entrants]
    size = 0
    for entrant, own in zip(job.entrants, data, strict=True):
        for name, path in ({} if entrant.failure else data_paths(entrant)).items():
            if name.startswith("..") and path.stat().st_size > SMALL and not entrant.isolated:
                continue
            if (key := entrant.data[name]) not in read:
                if (size := size + path.stat().st_size) > MOST_BYTES:
                    raise UsageError(
                        f"With {name}, the bots' files pass {MOST_BYTES // 10**6} MB. "
                        "Put large data on the workers, and open it by its full path."
                    )
                read[key] = path.read_bytes()
            own[name] = read[key]
    return data


class _Outpost:
    """One run's files and processes on a Dask worker. They go when no chunk comes for a while."""

    def __init__(self, parcel: bytes) -> None:
        job, data = pickle.loads(parcel)
        self._janitor = Janitor()
        entrants = [
            each if each.ours else lay_out(each, own, self._janitor.new_folder())
            for each, own in zip(job.entrants, data, strict=True)
        ]
        self.job: Job = job._replace(entrants=entrants)
        self.group = WorkerGroup(self.job)
        self.chunks = 0  # In play.
        self.used_at = time.monotonic()

    def close_when_idle(self, name: str) -> None:
        while name in _outposts:
            time.sleep(IDLE_SECONDS / 5)
            with _lock:
                if not self.chunks and time.monotonic() - self.used_at > IDLE_SECONDS:
                    del _outposts[name]
        self.group.close()
        self._janitor.close()


_outposts: dict[str, _Outpost] = {}
_lock = threading.Lock()


def _play(request: bytes, parcel: bytes) -> bytes:
    name, needs, chunk = pickle.loads(request)
    needs.check(address := get_worker().address, _VERSIONS)
    with _lock:
        if name not in _outposts:
            _outposts[name] = _Outpost(parcel)
            in_background(partial(_outposts[name].close_when_idle, name))
        outpost = _outposts[name]
        outpost.chunks += 1
    try:
        outcome = outpost.group.play(chunk)
    finally:
        with _lock:
            outpost.chunks, outpost.used_at = outpost.chunks - 1, time.monotonic()
    if isinstance(outcome, Fault) and outcome.kind == "load":  # That is not the bot's doing.
        raise CardsimError(
            f"{outpost.job.labels[outcome.entrant]} loads here, but on {address} it "
            f"{outcome.cause}. Install what it needs there."
        )
    return pickle.dumps(outcome)
