"""The program that a worker process runs: it takes tasks from a pipe until the pipe closes."""

import contextlib
import os
import pickle
import sys
import traceback
from pathlib import Path

from cardsim.bots.python.surroundings import bots_running
from cardsim.bots.remote.processes import let_bots_fork, private_pipes
from cardsim.bots.remote.protocol import RemoteFault
from cardsim.errors import CardsimError
from cardsim.runs.faults import Spoilt
from cardsim.runs.play.beacon import open_beacon, watch_game
from cardsim.runs.workers.tasks import WorkerState


def main() -> None:
    """Reads a job and a beacon's path, then answers each `(task, arguments)`."""
    incoming, outgoing = map(os.fdopen, private_pipes(), ("rb", "wb"), strict=True)
    _allow_many_programs()
    job, beacon = pickle.load(incoming)
    state = WorkerState(job, open_beacon(Path(beacon)))
    watch_game(state.marks)
    if job.sharing:
        let_bots_fork()
    with bots_running() if job.sharing else contextlib.nullcontext():
        while True:
            task, arguments = pickle.load(incoming)
            try:
                state.load_game()
                answer = task(state, *arguments)
            except (CardsimError, RemoteFault) as error:
                answer = error
            except OSError as error:
                answer = Spoilt(f"A worker failed: {error}. Put that right.")
            except Exception:
                answer = Spoilt(f"A worker failed.\n{traceback.format_exc()}")
            pickle.dump(answer, outgoing, pickle.HIGHEST_PROTOCOL)
            outgoing.flush()


def _allow_many_programs() -> None:
    """Each program takes three pipes, and macOS starts a process with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
