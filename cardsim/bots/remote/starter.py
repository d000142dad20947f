"""Starts the processes of bots: on Linux by forking a small server, which takes a millisecond.

The server is a new program, so nothing in its memory tells of the seed or of any bot's code.
"""

import contextlib
import gc
import importlib
import os
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from cardsim.bots.remote import sandbox
from cardsim.bots.remote.janitor import OWN_GROUP, Janitor
from cardsim.bots.remote.libraries import Libraries, import_path
from cardsim.bots.remote.processes import let_bots_fork, python_command
from cardsim.bots.remote.protocol import Launch, framed
from cardsim.errors import CardsimError

_NUMBER = struct.Struct("q")
_FORK = 0  # Any other request is the pid of a child to ask after.
_RUNNING = 1 << 40


class Child(NamedTuple):
    """A bot's process, and our ends of its standard input and output."""

    pid: int
    requests: int
    replies: int
    status: Callable[[], int | None]  # None while it runs.


class Starter:
    """Makes processes, and sees to it that none outlives us."""

    def __init__(self) -> None:
        self.janitor = Janitor()
        self.libraries = Libraries()
        self._servers: dict[tuple[bool, bool], _Server] = {}
        self._dying: list[Child] = []
        self._cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()

    def start(self, launch: Launch, errors: int, uses_numpy: bool) -> Child:
        """Starts a bot whose standard error is `errors`. Raises OSError if it is no program."""
        (stdin, requests), (replies, stdout) = os.pipe(), os.pipe()
        try:
            pid, status = self._process(launch, [stdin, stdout, errors], uses_numpy)
        except BaseException:
            os.close(requests)
            os.close(replies)
            raise
        finally:
            os.close(stdin)
            os.close(stdout)
        self.janitor.watch(pid)
        if sys.platform == "linux":  # We may be keeping to one core, which it would inherit.
            with contextlib.suppress(OSError):
                os.sched_setaffinity(pid, self._cores)
        if not _runs_directly(launch):
            # If it has gone, reading from it tells us more.
            with contextlib.suppress(OSError), open(requests, "wb", closefd=False) as pipe:
                pipe.write(framed(launch))
        return Child(pid, requests, replies, status)

    def end(self, child: Child) -> None:
        """Ends a process and all that it has started."""
        self.janitor.end(child.pid)
        os.close(child.requests)
        os.close(child.replies)
        self._dying.append(child)
        if len(self._dying) > 8:
            wait_for(self._dying.pop(0), 1)

    def close(self) -> None:
        """Ends the servers. Each child must have been ended."""
        while self._dying:
            wait_for(self._dying.pop(), 1)
        while self._servers:
            server = self._servers.popitem()[1]
            self.janitor.end(server.process.pid)
            server.close()
        self.janitor.close()

    def _process(
        self, launch: Launch, streams: list[int], uses_numpy: bool
    ) -> tuple[int, Callable[[], int | None]]:
        isolated = launch.entrant.isolated
        if sys.platform == "linux" and hasattr(os, "fork"):
            if (kind := (isolated, uses_numpy)) not in self._servers:
                self._servers[kind] = _Server(*kind)
                self.janitor.watch(self._servers[kind].process.pid)
            pid = self._servers[kind].ask(_FORK, streams)
            return pid, partial(self._servers[kind].status, pid)
        if _runs_directly(launch):
            words, extra = launch.words, launch.variables()
        else:
            words, extra = _command("host", isolated), {}
        process = _popen(words, streams, _environment(isolated) | extra, launch.home)
        return process.pid, process.poll


def wait_for(child: Child, seconds: float) -> int | None:
    """The child's exit status, if it ends in time."""
    deadline = time.monotonic() + seconds
    while (status := child.status()) is None and time.monotonic() < deadline:
        time.sleep(0.001)
    return status


def _runs_directly(launch: Launch) -> bool:
    """Elsewhere a program starts as a host, which sets its limits and then becomes it."""
    return bool(launch.words) and sys.platform == "win32"


def _command(module: str, isolated: bool) -> list[str]:
    return python_command(f"bots.remote.{module}", import_path() if isolated else None)


def _environment(isolated: bool) -> dict[str, str]:
    return sandbox.scrubbed(dict(os.environ)) if isolated else dict(os.environ)


def _popen(words: list[str], streams: list[Any], env: dict[str, str], cwd: str | None) -> Any:
    options: Any = dict(zip(("stdin", "stdout", "stderr"), streams, strict=True)) | OWN_GROUP
    return subprocess.Popen(words, env=env, cwd=cwd, **options)


class _Server:
    def __init__(self, isolated: bool, uses_numpy: bool) -> None:
        self._line, theirs = socket.socketpair()
        words = _command("starter", isolated) + ["confined"] * isolated + ["numpy"] * uses_numpy
        with theirs:
            streams = [theirs, subprocess.DEVNULL, subprocess.DEVNULL]
            self.process = _popen(words, streams, _environment(isolated), None)
        self._ended: dict[int, int] = {}

    def ask(self, request: int, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._line, [_NUMBER.pack(request)], descriptors)
            answer: int = _NUMBER.unpack(self._line.recv(_NUMBER.size))[0]
        except OSError, struct.error:
            raise CardsimError(
                "A process for a bot could not be started. Is the machine out of memory? "
                "Try fewer --workers."
            ) from None
        if request == _FORK:
            self._ended.pop(answer, None)  # The system uses pids again.
        return answer

    def status(self, pid: int) -> int | None:
        with contextlib.suppress(CardsimError):
            if pid not in self._ended and (status := self.ask(pid, [])) != _RUNNING:
                self._ended[pid] = status
            return self._ended.get(pid)
        return -9

    def close(self) -> None:
        self._line.close()
        self.process.wait()


def main() -> None:
    """The server. What it imports and prepares here, no child has to."""
    from cardsim.bots.remote import host

    if "numpy" in sys.argv:
        importlib.import_module("numpy.random")
    if "confined" in sys.argv:
        sandbox.prepare()
    let_bots_fork()
    gc.freeze()  # Or else each child's first collection would copy every page.
    line = socket.socket(fileno=os.dup(0))
    while (received := socket.recv_fds(line, _NUMBER.size, 3))[0]:
        (request,), streams = _NUMBER.unpack(received[0]), received[1]
        if request != _FORK:
            pid, status = os.waitpid(request, os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if pid else _RUNNING
        elif not (answer := os.fork()):
            os.setsid()
            line.close()
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
                os.close(stream)
            del sys.argv[1:]
            host.main()
        for stream in streams:
            os.close(stream)
        line.send(_NUMBER.pack(answer))
