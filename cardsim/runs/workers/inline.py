"""A worker that is the caller's own thread. It starts at once, and classes share its objects."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from cardsim.bots.python.surroundings import bots_running
from cardsim.bots.remote.janitor import kill_family
from cardsim.runs.faults import Abandoned, Breakdown, Fault
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import LAYOUT, watch_game
from cardsim.runs.workers.process import Cancelled, Worker, loss
from cardsim.runs.workers.tasks import WorkerState
from cardsim.runs.workers.watchdog import Watchdog
from cardsim.usercode.installed import users_modules
from cardsim.usercode.silence import silenced


class InlineWorker(Worker):
    """A bot that passes a limit has its process killed, or if it is in ours gets a signal."""

    def __init__(self, job: Job, cancelled: threading.Event | None = None) -> None:
        super().__init__(job, cancelled)
        self._namespaces = [vars(module) for module in users_modules()] if job.sharing else []
        self._state: WorkerState | None = None

    def call[T](self, task: Callable[..., T], *arguments: Any) -> T:
        state = self._state = self._state or WorkerState(self.job, bytearray(LAYOUT.size))
        alarm = _Alarm(Watchdog(self.job.settings, state.marks, os.getpid()), self._cancelled)
        try:
            with ExitStack() as stack:
                if self.job.sharing:
                    stack.enter_context(bots_running(self._namespaces))
                if self.job.sharing or self.job.settings.own_game:
                    stack.enter_context(silenced())
                watch_game(state.marks)
                stack.callback(watch_game, None)
                result = alarm.guard(lambda: task(state, *arguments))
        except (Abandoned, Exception) as error:
            if not alarm.rang:
                if isinstance(error, Breakdown):  # It has left a game half played.
                    self.reset()
                raise
        if alarm.rang:
            self.reset()
            if alarm.by_ctrl_c:  # Now for whoever had asked to hear of it.
                handler = signal.getsignal(signal.SIGINT)
                (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, None)
            raise loss(alarm.fault) if alarm.fault else Cancelled
        if alarm.watchdog.pending:
            self.reset()
            raise loss(alarm.watchdog.pending)
        self.share = alarm.watchdog.share()
        return result

    def reset(self) -> None:
        if (state := self._state) is not None:
            self._state = None
            state.close()


class _Alarm:
    """Cuts one task short: at a limit, at Ctrl-C, or when the run is cancelled."""

    def __init__(self, watchdog: Watchdog, cancelled: threading.Event) -> None:
        self.watchdog = watchdog
        self.rang = self.by_ctrl_c = False
        self.fault: Fault | Breakdown | None = None
        self._cancelled = cancelled
        self._over = threading.Event()
        self._armed = False
        # Only the main thread can take a signal.
        self._can_signal = threading.current_thread() is threading.main_thread()

    def guard[T](self, task: Callable[[], T]) -> T:
        before = signal.signal(signal.SIGINT, self._on_signal) if self._can_signal else None
        (watcher := threading.Thread(target=self._watch, daemon=True)).start()
        try:
            try:
                self._armed = True
                return task()
            finally:
                self._armed = False
        finally:
            self._over.set()
            watcher.join()
            if before is not None:
                signal.signal(signal.SIGINT, before)

    def _on_signal(self, *_: object) -> None:
        self.by_ctrl_c |= not self.rang
        self.rang = True
        if self._armed:
            raise Abandoned

    def _watch(self) -> None:
        while not self._over.wait(self.watchdog.pause):
            fault = self.watchdog.look()
            if fault or self.rang or self._cancelled.is_set():
                self.fault, self.rang = self.fault if self.rang else fault, True
                if (call := self.watchdog.call) and call.pid:
                    kill_family(call.pid)
                is_here = self.watchdog.in_game or (call and not (call.pid and self.fault))
                if self._can_signal and is_here:
                    _interrupt_main()


def _interrupt_main() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # Sent to the thread, it also ends a sleep.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
