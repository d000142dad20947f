"""What cardsim's own child processes have in common."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cardsim.usercode.silence import NoInput

# A process has one core. More threads would only take those of the others, and use up its memory.
_THREADS = """
OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS
ORT_INTRA_OP_NUM_THREADS ORT_INTER_OP_NUM_THREADS
"""
ONE_THREAD = dict.fromkeys(_THREADS.split(), "1")


def python_command(module: str, path: Sequence[str] | None = None) -> list[str]:
    """The command that runs a cardsim module's `main`, by default with our own import path."""
    folders = [os.path.abspath(entry) for entry in path or sys.path]  # noqa: PTH100
    # Imports make no garbage, and searching for some would take a tenth of the start.
    start = f"import gc, sys; gc.disable(); sys.path[:] = {folders!a}"
    code = f"{start}; from cardsim.{module} import main; gc.freeze(); gc.enable(); main()"
    return [sys.executable, "-P", "-c", code]


def private_pipes() -> tuple[int, int]:
    """Takes standard input and output for our messages. Bots' prints go to standard error."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = NoInput()
    # Printing must not fail for want of a character, as it could on an ASCII stream.
    sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
    return incoming, outgoing


def let_bots_fork() -> None:
    """A bot's module has a private name, by which only a forked child can find it."""
    if sys.platform == "linux":
        import multiprocessing

        multiprocessing.set_start_method("fork", force=True)


def how_it_ended(status: int) -> str:
    """An exit status in words."""
    if status < 0:
        return f"had its process killed by signal {-status}"
    return f"ended its process with status {status}"


def game_crashed(status: int) -> tuple[str, str]:
    """The problem and the remedy, if a process ended while a user's game had control."""
    remedy = "Look for a call that exits, a library that crashes, or memory that keeps growing."
    return f"The game {how_it_ended(status)}.", remedy


def family(pid: int) -> list[int]:
    """A process that leads a group, and all that it has started: on Linux, orphans too."""
    import psutil

    members = [pid]
    if sys.platform == "linux":
        for other in psutil.pids():
            with suppress(OSError):
                members += [other] * (other != pid and os.getpgid(other) == pid)
    else:
        with suppress(psutil.Error):
            members += (each.pid for each in psutil.Process(pid).children(recursive=True))
    return members


def memory_used(pid: int, with_children: bool = False) -> int:
    """The bytes that a process holds. On Linux, what it shares with others is shared out."""
    import psutil

    total = 0
    for member in family(pid) if with_children else [pid]:
        with suppress(psutil.Error):
            if sys.platform == "linux":
                total += psutil.Process(member).memory_full_info().pss
            else:
                total += psutil.Process(member).memory_info().rss
    return total
