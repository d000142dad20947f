"""Workers as the run sees them: somewhere to run a task while a watch is kept on the bots."""

import contextlib
import os
import pickle
import subprocess
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

from cardsim.bots.remote.processes import how_it_ended, python_command
from cardsim.runs.faults import Abandoned, Fault, Kind
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import LAYOUT, LOADING, Call, current_call, open_beacon
from cardsim.runs.workers.main import kill_family
from cardsim.runs.workers.streams import BOTS_THREAD, bots_silenced
from cardsim.runs.workers.tasks import WorkerState

T = TypeVar("T")

START_UP = 1.0  # Seconds that loading a bot may take on top of --move-time.


class WorkerLost(Exception):
    """A task hung or its process died. `fault` has no seat if no bot was at work."""

    def __init__(self, kind: Kind, cause: str, call: Call | None) -> None:
        game, seat, step = call or (-1, -1, 0)
        self.fault = Fault(kind, cause, 0 if step == LOADING else step, "", game, seat)


def in_background(
    function: Callable[[], T], name: str | None = None
) -> "tuple[Future[T], threading.Thread]":
    """Starts a function in a thread that cannot keep the program from exiting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return future, thread


class Worker(ABC):
    """Runs one task at a time. After a loss, the next task gets a fresh start."""

    def __init__(self, job: Job, cancelled: threading.Event | None = None) -> None:
        self.job = job
        self._marks: Any = None
        self._cancelled = cancelled or threading.Event()  # Set it to make any task give up.

    def call(self, task: Callable[..., T], *arguments: Any) -> T:
        """The task's result. Raises WorkerLost."""
        try:
            return self._await(self._begin(task, arguments))
        except BaseException:
            self.reset()
            raise

    @abstractmethod
    def reset(self) -> None:
        """Ends whatever is running, and forgets the loaded bots."""

    @abstractmethod
    def _begin(self, task: Callable[..., T], arguments: tuple[Any, ...]) -> "Future[T]":
        """Starts a task."""

    def _check_alive(self) -> None:  # noqa: B027
        """Raises WorkerLost if the task can no longer answer."""

    def _await(self, answer: "Future[T]") -> T:
        limit = self.job.settings.move_time
        pause = min(max(limit / 10, 0.002), 0.05)
        watched, waited = None, 0.0
        while not self._cancelled.is_set():
            began = time.monotonic()
            if wait([answer], pause).done:
                return answer.result()
            self._check_alive()
            call = current_call(self._marks)
            # Time during which we could not look, as when the machine slept, is not the bot's.
            waited = waited + min(time.monotonic() - began, 3 * pause) if call == watched else 0.0
            watched = call
            if call and waited > limit + (START_UP if call.step == LOADING else 0):
                doing = "load" if call.step == LOADING else "decide"
                cause = f"took over {limit:g} s to {doing}; speed it up or raise --move-time"
                raise WorkerLost("timeout", cause, call)
        raise WorkerLost("crash", "was cancelled", None)


class ProcessWorker(Worker):
    """A process of its own, which a bot can hang or crash without harming the run."""

    _process: subprocess.Popen[bytes] | None = None

    def reset(self) -> None:
        if (process := self._process) is not None:
            self._process = None
            kill_family(process.pid)
            process.wait()
            self._talker.join(timeout=1)
            for pipe in (process.stdin, process.stdout) if not self._talker.is_alive() else ():
                with contextlib.suppress(OSError):
                    pipe.close()  # type: ignore[union-attr]
            self._marks.close()
            with contextlib.suppress(OSError):
                self._beacon.unlink()

    def _begin(self, task: Callable[..., T], arguments: tuple[Any, ...]) -> "Future[T]":
        messages: list[object] = [(task, arguments)]
        if self._process is None:
            handle, name = tempfile.mkstemp(prefix="cardsim-")
            with os.fdopen(handle, "wb") as file:
                file.write(LAYOUT.pack(0))
            self._beacon = Path(name)
            self._marks = open_beacon(self._beacon)
            messages.insert(0, (self.job, name))
            # In a group of its own, it ignores Ctrl-C and can be ended with all its children.
            self._process = subprocess.Popen(
                python_command("runs.workers.main"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        process, marks = self._process, self._marks
        answer, self._talker = in_background(lambda: _exchange(process, marks, messages))
        return answer

    def _check_alive(self) -> None:
        # A child of the bot's may hold the pipe open after the worker has died.
        if self._process and self._process.poll() is not None:
            raise _death(self._process, self._marks)


def _exchange(process: subprocess.Popen[bytes], marks: Any, messages: list[object]) -> Any:
    assert process.stdin
    assert process.stdout
    try:
        for message in messages:
            pickle.dump(message, process.stdin)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise _death(process, marks) from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _death(process: subprocess.Popen[bytes], marks: Any) -> WorkerLost:
    return WorkerLost("crash", how_it_ended(process.wait()), current_call(marks))


class ThreadWorker(Worker):
    """A thread of the caller's process. It starts at once, and bots share the caller's objects."""

    _state: WorkerState | None = None

    def call(self, task: Callable[..., T], *arguments: Any) -> T:
        if self.job.all_ours:
            return super().call(task, *arguments)
        with bots_silenced():
            return super().call(task, *arguments)

    def reset(self) -> None:
        if self._state is not None and self._thread.is_alive():
            import ctypes

            ident = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Abandoned))
            self._thread.join(timeout=0.2)
        self._state = None

    def _begin(self, task: Callable[..., T], arguments: tuple[Any, ...]) -> "Future[T]":
        if self._state is None:
            self._marks = bytearray(LAYOUT.size)
            self._state = WorkerState(self.job, self._marks)
        state = self._state
        answer, self._thread = in_background(lambda: task(state, *arguments), BOTS_THREAD)
        return answer
