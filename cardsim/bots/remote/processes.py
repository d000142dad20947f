"""What cardsim's own child processes have in common."""

import io
import os
import select
import sys
from typing import IO, BinaryIO, NoReturn


def python_command(module: str) -> list[str]:
    """The command that runs a cardsim module's `main` with the import path that we have."""
    path = [os.path.abspath(entry) for entry in sys.path]  # noqa: PTH100
    code = f"import sys; sys.path[:] = {path!a}; from cardsim.{module} import main; main()"
    return [sys.executable, "-P", "-c", code]


def private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes standard input and output for our messages. Bots' prints go to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = NoInput()
    # Printing must not fail for want of a character, as it could on an ASCII stream.
    sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
    return incoming, outgoing


def next_line(pipe: IO[bytes], limit: int = -1) -> bytes:
    """Reads a line, staying awake for a moment first: waking a core takes longer than a move."""
    if sys.platform != "win32":
        watch = select.poll()
        watch.register(pipe, select.POLLIN)
        for _ in range(100):
            if watch.poll(0):
                break
            os.sched_yield()
    return pipe.readline(limit)


class NoInput(io.TextIOBase):
    """Standard input for bots, which would otherwise wait for a person for ever."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError("a bot cannot read standard input; use breakpoint() under `cardsim replay`")

    readline = read

    @property
    def buffer(self) -> "NoInput":
        """The same, for those who ask for bytes."""
        return self


def how_it_ended(status: int) -> str:
    """An exit status in words."""
    if status < 0:
        return f"had its process killed by signal {-status}"
    return f"ended its process with status {status}"
