"""Holds a bot, or a user's game, to its limits on time and memory, by looking at the beacon."""

import sys
import time
from typing import Any

from cardsim.bots.remote import scratch
from cardsim.bots.remote.janitor import kill_family
from cardsim.bots.remote.processes import memory_used
from cardsim.core.tracebacks import out_of_memory
from cardsim.runs.faults import Breakdown, Fault, Kind
from cardsim.runs.play.beacon import NO_GAME, Call, call_to_game, current_call, current_game
from cardsim.runs.settings import Settings

LEAST_FOR_A_GAME = 1.0  # Seconds for one call to it, however little time the bots have.
_INQUIRY = 4  # How many times a bot's own time its worker may take to look into its end.


def incident(kind: Kind, cause: str, call: Call | None) -> Fault:
    """The fault for a call that never returned. It has no seat if no bot was at work."""
    game, seat, step = call[:3] if call else (-1, -1, 0)
    return Fault(kind, cause, step, "", game, seat, incident=True)


class Watchdog:
    """Watches one task of the worker whose process is `pid`.

    A bot is charged for the time that it computes or sleeps. It is not charged while it waits for
    a core, nor while we cannot look, as when the run is paused or the machine sleeps. A call to a
    user's game that lasts from one look to the next is charged to the game. Quicker ones are the
    bot's if they can be its search.

    A bot in another process may be stuck in a user's game. So there only that process is ended, and
    the fault is `pending` while the worker follows its search. The game may then take the blame.
    """

    def __init__(self, settings: Settings, marks: Any, pid: int) -> None:
        self.pause = min(max(settings.move_time / 10, 0.002), 0.05)  # Between looks.
        self.call: Call | None = None
        self.in_game = 0  # The call to a user's game at the last look.
        self.pending: Fault | None = None
        self._settings = settings
        self._marks = marks
        self._pid = pid
        self._began = self._looked = self._weighed = time.monotonic()
        self._charged = 0.0  # For this call.
        self._game_charged = 0.0  # For this call to the game.
        self._excused = 0.0  # In the whole task.
        self._processor: tuple[int, float] = 0, 0.0  # A pid, and the time that it had used.

    def look(self) -> Fault | Breakdown | None:
        """The limit that the current call has passed, if any."""
        last = self.call
        found = self._passed()
        if self.pending:
            is_over = found or self.call != last
            return found if isinstance(found, Breakdown) else self.pending if is_over else None
        call = self.call
        if isinstance(found, Fault) and self._settings.own_game and call and call.pid and call.step:
            kill_family(call.pid)
            self.pending, self._charged = found, -_INQUIRY * self._settings.move_time
            return None
        return found

    def _passed(self) -> Fault | Breakdown | None:
        before, self._looked = self._looked, time.monotonic()
        last, call = self.call, current_call(self._marks)
        self.call = call
        was_in_game, self.in_game = self.in_game, call_to_game(self._marks)
        if self.in_game and self.in_game == was_in_game and call == last:
            self._game_charged += self._charge(self._pid, self._looked - before)
            return self._game_overdue()
        self._game_charged = 0.0
        if call != last:
            self._charged = 0.0
        if call is None or (self.in_game and call.pid):
            return None
        thinker = self._pid if self.pending else call.pid or self._pid
        charge = self._charge(thinker, self._looked - before)
        self._excused += self._looked - before - charge
        self._charged += charge if call == last else 0.0
        settings = self._settings
        doing, option, limit = "decide", "move-time", settings.move_time
        if not call.step:
            doing, option, limit = "load", "load-time", settings.load_time
        if self._charged > limit:
            cause = f"took over {limit:g} s to {doing}; speed it up or raise --{option}"
            return incident("timeout", cause, call)
        if call.isolated and not self.pending and self._looked - self._weighed > 0.25:
            if memory_used(call.pid, with_children=True) > settings.memory << 20:
                return incident("memory", out_of_memory(settings.memory), call)
            if scratch.holds_over(call.pid, settings.memory << 20):
                cause = f"kept over {settings.memory:,} MB of files; write less or raise --memory"
                return incident("memory", cause, call)
            self._weighed = time.monotonic()
        return None

    def share(self) -> float:
        """The part of the task's time that bots were charged for."""
        elapsed = time.monotonic() - self._began
        return min(max(1 - self._excused / elapsed, 0.0), 1.0) if elapsed else 1.0

    def _game_overdue(self) -> Breakdown | None:
        game, settings = current_game(self._marks), self._settings
        doing, option, limit = "in one call", "move-time", max(settings.move_time, LEAST_FOR_A_GAME)
        if game == NO_GAME or (self.call and not self.call.step):
            doing, option, limit = "to load", "load-time", settings.load_time
        if self._game_charged <= limit:
            return None
        remedy = f"Look for a loop that never ends, or raise --{option}."
        return Breakdown.in_game(game, f"The game took over {limit:g} s {doing}.", remedy)

    def _charge(self, pid: int, seconds: float) -> float:
        import psutil

        seen = min(seconds, 3 * self.pause)
        try:
            process = psutil.Process(pid)
            status, used = process.status(), sum(process.cpu_times()[:2])
        except psutil.Error:
            return seen
        (last_pid, last_used), self._processor = self._processor, (pid, used)
        if status != psutil.STATUS_RUNNING or pid != last_pid:
            return seen
        # Other systems call a process running even while it sleeps.
        least = 0.0 if sys.platform == "linux" else seen / 4
        tick = 0.01  # The clock that counts a process's time is this coarse.
        return min(max(used - last_used, least), max(seen, tick))
