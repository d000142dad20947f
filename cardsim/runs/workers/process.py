"""Workers as the run sees them: somewhere to run a task while a watch is kept on the bots."""

import contextlib
import os
import pickle
import subprocess
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from cardsim.bots.remote.janitor import OWN_GROUP, Janitor
from cardsim.bots.remote.processes import ONE_THREAD, game_crashed, how_it_ended, python_command
from cardsim.runs.faults import Breakdown, Fault
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import LAYOUT, call_to_game, current_call, current_game, open_beacon
from cardsim.runs.workers import tasks
from cardsim.runs.workers.watchdog import Watchdog, incident


class WorkerLost(Exception):
    """A task passed a limit or its process died. `fault` has no seat if no bot was at work."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def loss(cause: Fault | Breakdown) -> Exception:
    """What to raise for a task that a watchdog has cut short."""
    return WorkerLost(cause) if isinstance(cause, Fault) else cause


class Cancelled(Exception):
    """A task was given up, because the run is ending."""


def in_background[T](function: Callable[[], T]) -> Future[T]:
    """Starts a function in a thread that cannot keep the program from exiting."""
    future: Future[T] = Future()
    threading.Thread(target=settle, args=(future, function), daemon=True).start()
    return future


def settle[T](future: Future[T], function: Callable[[], T]) -> None:
    """Gives the future whatever comes of the function."""
    try:
        future.set_result(function())
    except Exception as error:
        future.set_exception(error)


class Worker(ABC):
    """Runs one task at a time. After a loss, the next task gets a fresh start."""

    def __init__(self, job: Job, cancelled: threading.Event | None = None) -> None:
        self.job = job
        self.share = 1.0  # Of the last task's time, that for which bots are charged.
        self._cancelled = cancelled or threading.Event()  # Set it to make any task give up.

    @abstractmethod
    def call[T](self, task: Callable[..., T], *arguments: Any) -> T:
        """The task's result. Raises WorkerLost, Cancelled or a user's game's Breakdown."""

    @abstractmethod
    def reset(self) -> None:
        """Ends whatever is running, and forgets the loaded bots."""


class ProcessWorker(Worker):
    """A process of its own, which a bot can hang or crash without harming the run."""

    def __init__(self, job: Job, janitor: Janitor, cancelled: threading.Event | None) -> None:
        super().__init__(job, cancelled)
        self._janitor = janitor
        self._process: subprocess.Popen[bytes] | None = None
        self._answer: Future[Any] = Future()

    def call[T](self, task: Callable[..., T], *arguments: Any) -> T:
        messages: list[object] = [(task, arguments)]
        try:
            if self._process is None:
                messages.insert(0, (self.job, self._start()))
            process, marks = self._process, self._marks
            assert process is not None
            watchdog = Watchdog(self.job.settings, marks, process.pid)
            self._answer = in_background(lambda: _exchange(process, marks, messages))
            while not wait([self._answer], watchdog.pause).done:
                if self._cancelled.is_set():
                    raise Cancelled
                if process.poll() is not None:  # A child of the bot's may hold the pipe open.
                    raise _death(process, marks)
                if fault := watchdog.look():
                    raise loss(fault)
            self.share = watchdog.share()
            result: T = self._answer.result()
            if watchdog.pending:
                raise loss(watchdog.pending)
            return result
        except BaseException:
            self.reset()
            raise

    def take_on(self, job: Job) -> None:
        """Changes to another job at the same table, whose users' bots all play apart."""
        self.job = job
        if self._process is not None:
            with contextlib.suppress(WorkerLost):  # Then the next task starts a new one.
                self.call(tasks.take_on, job)

    def reset(self) -> None:
        if (process := self._process) is not None:
            self._process = None
            self._janitor.end(process.pid)
            process.wait()
            for pipe in (process.stdin, process.stdout) if wait([self._answer], 1).done else ():
                with contextlib.suppress(OSError):
                    pipe.close()  # type: ignore[union-attr]
            self._marks.close()

    def _start(self) -> str:
        """Starts the process, and returns the path of its beacon."""
        (beacon := self._janitor.new_folder() / "beacon").write_bytes(LAYOUT.pack(0))
        self._marks = open_beacon(beacon)
        self._process = subprocess.Popen(
            python_command("runs.workers.main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ONE_THREAD if self.job.has_policies else None,
            **OWN_GROUP,
        )
        self._janitor.watch(self._process.pid)
        return str(beacon)


def _exchange(process: subprocess.Popen[bytes], marks: Any, messages: list[object]) -> Any:
    assert process.stdin
    assert process.stdout
    try:
        for message in messages:
            pickle.dump(message, process.stdin)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
    except OSError, EOFError, pickle.UnpicklingError:
        raise _death(process, marks) from None
    if isinstance(answer, Exception):
        raise answer
    return answer


def _death(process: subprocess.Popen[bytes], marks: Any) -> WorkerLost | Breakdown:
    status = process.wait()
    if call_to_game(marks):
        return Breakdown.in_game(current_game(marks), *game_crashed(status))
    return WorkerLost(incident("crash", how_it_ended(status), current_call(marks)))
