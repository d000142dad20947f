"""Plays chunks on a Dask cluster. Each Dask worker plays them as a local run does."""

import contextlib
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from cardsim.about import VERSION
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.sources import data_files
from cardsim.errors import CardsimError, UsageError
from cardsim.runs.faults import Fault
from cardsim.runs.job import Batch, Chunk, Job
from cardsim.runs.workers.pool import WorkerGroup, shippable
from cardsim.runs.workers.process import in_background

CONNECT_SECONDS = 5
DESERTED_SECONDS = 60  # How long a run waits for a cluster that has lost all its workers.
MOST_BYTES = 200_000_000
# Text, because a worker without cardsim could not unpickle a function of ours.
_ASK_VERSION = "__import__('cardsim').__version__"

Files = dict[str, dict[str, bytes]]  # By bot folder, then by path below it.


class ClusterPool:
    """A Pool whose workers are the threads of a Dask cluster."""

    def __init__(self, job: Job, address: str) -> None:
        self._address = address
        self._name = f"cardsim-{uuid.uuid4().hex}"
        outpost = _Outpost(shippable(job), _files(job))
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise UsageError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
                "and pass the address that it prints, such as tcp://HOST:8786."
            ) from None
        try:
            self._check_workers()
            self._client.register_plugin(outpost, name=self._name)
        except BaseException:
            self._client.close()
            raise
        self._threads, self._counted_at, self._staffed_at = 0, 0.0, time.monotonic()

    def slots(self, seconds: float) -> int:
        """Two chunks for each thread, so that none waits for the network."""
        if (now := time.monotonic()) - self._counted_at > 1:
            with contextlib.suppress(Exception):  # A lost scheduler fails the chunks themselves.
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = now
            self._staffed_at = now if self._threads else self._staffed_at
        if now - self._staffed_at > DESERTED_SECONDS:
            raise CardsimError(f"The cluster at {self._address} has lost all its workers.")
        return 2 * max(self._threads, 1)

    def submit(self, chunk: Chunk) -> "Future[Batch | Fault]":
        """Starts a chunk. If its worker dies, Dask gives it to another."""

        def result() -> Batch | Fault:
            try:
                task = self._client.submit(
                    _play, self._name, VERSION, chunk, pure=False, priority=-chunk.start
                )
                outcome: Batch | Fault = task.result()
            except CardsimError:
                raise
            except Exception as error:
                cause = str(error).partition("\n")[0] or type(error).__name__
                raise CardsimError(f"The cluster at {self._address} failed: {cause}") from None
            return outcome

        return in_background(result)[0]

    def close(self) -> None:
        """Ends our processes on the workers, and leaves the cluster running."""
        if self._client.status == "running":
            with contextlib.suppress(Exception):
                self._client.unregister_worker_plugin(self._name)
        self._client.close(timeout=1)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise UsageError(
                f"The scheduler has no workers. Start some with `dask worker {self._address}`."
            ) from None
        versions = self._client.run(eval, _ASK_VERSION, {}, on_error="return")
        for worker, version in versions.items():
            _check_version(worker, version, VERSION)


def _check_version(worker: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"cardsim {found}" if isinstance(found, str) else "no cardsim"
        raise UsageError(f"The worker {worker} has {has}. Install cardsim {wanted} there.")


def _files(job: Job) -> Files:
    """The bots' code and data."""
    files: Files = {}
    size = 0
    for entrant in (each for each in job.entrants if each.root and not each.failure):
        found = files.setdefault(entrant.root, {})
        found.update((name, text) for name, text in entrant.code.items() if _is_below(name))
        for path in _data_of(entrant):
            if (name := path.relative_to(entrant.root).as_posix()) not in found:
                if (size := size + path.stat().st_size) > MOST_BYTES:
                    raise UsageError(
                        f"With {path}, the bots' files pass {MOST_BYTES // 10**6} MB. "
                        "Put large data on the workers, and open it by its full path."
                    )
                found[name] = path.read_bytes()
    return files


def _data_of(entrant: Entrant) -> Iterator[Path]:
    """The files that it opened as it loaded, and those that its code names and may open later."""
    root = Path(entrant.root)
    entries = [root / name for name in entrant.data]
    for name in filter(_is_below, entrant.code):
        entries += data_files(root / name, entrant.code[name])
    for entry in entries:
        yield from filter(Path.is_file, entry.rglob("*") if entry.is_dir() else [entry])


def _is_below(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


class _Outpost(WorkerPlugin):
    """The run's presence on one Dask worker, also on one that joins later."""

    def __init__(self, job: Job, files: Files) -> None:
        self.job = job
        self._files = files

    def setup(self, worker: Any) -> None:
        self._home = Path(tempfile.mkdtemp(prefix="cardsim-", dir=worker.local_directory)).resolve()
        roots = {root: self._home / str(number) for number, root in enumerate(self._files)}
        for root, files in self._files.items():
            roots[root].mkdir()
            for name, contents in files.items():
                (roots[root] / name).parent.mkdir(parents=True, exist_ok=True)
                (roots[root] / name).write_bytes(contents)

        def moved(entrant: Entrant) -> Entrant:
            return entrant._replace(root=str(roots.get(entrant.root, "")))

        self.group = WorkerGroup(self.job._replace(entrants=list(map(moved, self.job.entrants))))

    def teardown(self, worker: Any) -> None:
        self.group.close()
        shutil.rmtree(self._home, ignore_errors=True)


def _play(name: str, version: str, chunk: Chunk) -> Batch | Fault:
    worker = get_worker()
    _check_version(worker.address, VERSION, version)
    outpost = worker.plugins[name]
    assert isinstance(outpost, _Outpost)
    outcome = outpost.group.play(chunk)
    if isinstance(outcome, Fault) and outcome.kind == "load":  # That is not the bot's doing.
        raise CardsimError(
            f"{outpost.job.labels[outcome.entrant]} loads here, but on {worker.address} it "
            f"{outcome.cause}. Install what it needs there."
        )
    return outcome
