"""Keeps the processes of bots, and lets none of them meet the same deal twice."""

import contextlib
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import portable
from cardsim.bots.python.local import Habits
from cardsim.bots.remote.client import BotProcess, HostedBot, Terms
from cardsim.bots.remote.processes import memory_used
from cardsim.bots.remote.program import Program
from cardsim.bots.remote.starter import Starter
from cardsim.core.game import Game

KEPT_IDLE = 8  # Processes kept from one chunk to the next.
MOST_BYTES = 600_000_000  # Beyond this, processes that are not at the table are ended.


def _process_class(entrant: Entrant) -> type[BotProcess]:
    return Program if entrant.kind == "program" else HostedBot


class _Kept:
    def __init__(self, number: int, process: BotProcess, deals: range) -> None:
        self.number = number
        self.process = process
        self.first, self.last = deals[0], deals[-1]  # It has met no deal outside these.
        self.used = 0
        self.size = 0
        self.core: int | None = None


class BotPool:
    """The processes of one worker's bots."""

    def __init__(self, game: Game, seats: int, megabytes: int, quiet: bool) -> None:
        self._terms = Terms(game, Starter(), megabytes, quiet)
        self._seats = seats
        self._kept: dict[int, list[_Kept]] = defaultdict(list)
        self._habits: dict[int, Habits] = {}  # Of the processes that have ended.
        self._uses = 0
        self._core: int | None = None

    def running(self, number: int, deals: range) -> BotProcess | None:
        """A process of that entrant's which knows nothing of the deals, if there is one.

        A trusted model is slow to load, and has one process for all its games as it does in ours.
        """
        first, last = deals[0], deals[-1]
        for kept in self._kept[number]:
            entrant = kept.process.entrant
            if (
                last < kept.first
                or kept.last < first
                or (entrant.batch_size and not entrant.isolated)
            ):
                if not kept.process.is_usable():
                    self._end(kept)
                    return self.running(number, deals)
                kept.first, kept.last = min(kept.first, first), max(kept.last, last)
                return self._used(kept)
        return None

    def start(
        self,
        number: int,
        entrant: Entrant,
        deals: range,
        announce: Callable[[int], None],
        in_use: int = 0,
    ) -> BotProcess:
        """A new process, ready to play. `announce` gets its pid before any bot's code runs.

        To make room it ends none of the last processes to be used: a table's, or the `in_use`.
        """
        self._make_room(max(self._seats, in_use))
        process = self.new_process(entrant)
        self._kept[number].append(kept := _Kept(number, process, deals))
        announce(process.pid)
        try:
            process.greet()
        except BaseException:
            self._end(kept)
            raise
        kept.size = memory_used(process.pid)
        return self._used(kept)

    def methods(self, entrant: Entrant) -> list[Any]:
        """What to call on one of its processes, for each of the game's decisions."""
        return [_process_class(entrant).decide] * len(self._terms.game.decisions)

    def new_process(self, entrant: Entrant, grid: list[dict[str, str]] | None = None) -> BotProcess:
        """A process that the caller must close."""
        return _process_class(entrant)(portable(entrant), self._terms, grid)

    @contextmanager
    def on_one_core(self) -> Iterator[None]:
        """Keeps us and Python bots on one core, where a message takes an eighth of the time."""
        if sys.platform != "linux":
            yield
            return
        import psutil

        cores = os.sched_getaffinity(0)
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, {core := psutil.Process().cpu_num()})
            self._core = core
        try:
            yield
        finally:
            self._core = None
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, cores)

    def habits(self, number: int) -> Habits:
        """What the entrant's processes have done since the last call."""
        for kept in self._kept[number]:
            self._note_habits(kept)
        return self._habits.pop(number, Habits())

    def trim(self, wanted: int = 0) -> None:
        """Ends all but the processes that were used last: a few, or as many as are `wanted`."""
        for kept in self._oldest_first()[: -max(KEPT_IDLE, self._seats, wanted)]:
            self._end(kept)

    def clear(self) -> None:
        """Ends them all, and forgets what they did."""
        for kept in self._oldest_first():
            self._end(kept)
        self._habits.clear()

    def close(self) -> None:
        """Ends them all, and what starts them."""
        self.clear()
        self._terms.starter.close()

    def _used(self, kept: _Kept) -> BotProcess:
        self._uses = kept.used = self._uses + 1
        if kept.core != self._core and self._core is not None:
            kept.core = self._core
            if sys.platform == "linux" and isinstance(kept.process, HostedBot):
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(kept.process.pid, {self._core})
        return kept.process

    def _make_room(self, spared: int) -> None:
        living = self._oldest_first()
        total = sum(kept.size for kept in living)
        for kept in living[:-spared]:
            if total > MOST_BYTES:
                total -= kept.size
                self._end(kept)

    def _oldest_first(self) -> list[_Kept]:
        return sorted((k for each in self._kept.values() for k in each), key=lambda k: k.used)

    def _note_habits(self, kept: _Kept) -> None:
        self._habits.setdefault(kept.number, Habits()).add(kept.process.habits)
        kept.process.habits = Habits(kept.process.habits.keeps_state)

    def _end(self, kept: _Kept) -> None:
        self._note_habits(kept)
        self._kept[kept.number].remove(kept)
        kept.process.close()
