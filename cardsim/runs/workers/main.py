"""The program that a worker process runs: it takes tasks from a pipe until the pipe closes."""

import contextlib
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any, BinaryIO

from cardsim.bots.remote.processes import private_pipes
from cardsim.errors import CardsimError
from cardsim.runs.play.beacon import open_beacon
from cardsim.runs.workers.tasks import WorkerState


def main() -> None:
    """Reads a job and a beacon's path, then answers each `(task, arguments)`."""
    incoming, outgoing = private_pipes()
    _allow_many_programs()
    job, beacon = pickle.load(incoming)
    state = WorkerState(job, open_beacon(Path(beacon)))
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests, beacon), daemon=True).start()
    if job.is_watched or not job.entrants:
        threading.Thread(target=_keep_alive, args=[job.settings.move_time], daemon=True).start()
    while True:
        task, arguments = requests.get()
        try:
            answer = task(state, *arguments)
        except CardsimError as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"A worker failed.\n{traceback.format_exc()}")
        with contextlib.suppress(OSError):  # The run has gone, and _listen is about to end us.
            pickle.dump(answer, outgoing, pickle.HIGHEST_PROTOCOL)
            outgoing.flush()


def kill_family(pid: int) -> None:
    """Ends a worker and every process that it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _listen(incoming: BinaryIO, requests: "queue.SimpleQueue[Any]", beacon: str) -> None:
    """Has a thread of its own so that, if the run is killed, we end even in an endless loop."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        with contextlib.suppress(OSError):
            Path(beacon).unlink()
        kill_family(os.getpid())


def _keep_alive(move_time: float) -> None:
    """Rewinds a timer that ends us if the run is killed while a bot in C code holds the GIL."""
    while True:
        faulthandler.dump_traceback_later(min(move_time, 1e6) + 10, exit=True)
        time.sleep(1)


def _allow_many_programs() -> None:
    """Each program takes three pipes, and macOS starts a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
