"""One entrant in a worker: its code, the time that it takes and the games that it last played."""

from functools import partial
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.bots.python.local import Habits, LocalBot
from cardsim.bots.python.models import DRAWS
from cardsim.bots.shipped import shipped_class
from cardsim.core.position import Position
from cardsim.runs.batches import Usage, Witness
from cardsim.runs.faults import Fault
from cardsim.runs.play.referee import Stopwatch

FEW_WITNESSES: Final = 4
MANY_WITNESSES: Final = 512  # For a bot that keeps state, which may change its play only rarely.

_ALL_TIMED: Final = 256  # Games. Later ones of a quick bot are sampled, as timing would slow it.
_QUICK: Final = 0.0001  # Seconds for a game.
_STRIDE: Final = 61


@final
class Contestant:
    """It is loaded when it first has a seat."""

    def __init__(self, number: int, entrant: Any, always_timed: bool = False) -> None:
        self.number = number
        self.entrant: Any = entrant
        self.remote: bool = entrant.remote
        self.isolated: bool = entrant.isolated
        self.ours: bool = entrant.ours
        self.make: Any = None
        self.methods: list[Any] = []  # By decision. Empty if each must be looked up.
        self.local: Any = None
        self.batch_size: i64 = entrant.batch_size  # This and the next two are a PolicyPlayer's.
        self.draws = False  # Whether it has drawn on a global generator in a batch.
        self._by_seat: bool = entrant.is_kept_to_a_seat
        self.watch = Stopwatch()
        self._always_timed = always_timed or self.remote
        self._games: i64 = 0
        self._untimed: i64 = 0
        self._stride: i64 = 1
        self._weight: i64 = 1
        self._timed_games: i64 = 0
        self._seconds = 0.0
        self._last_game: i64 = -1
        self._kept: i64 = MANY_WITNESSES if self.remote else FEW_WITNESSES
        self._recent: list[Any] = []
        self._faulted: list[Any] = []

    def load(self, game: Any) -> None:
        """Runs its code in this process."""
        if self.ours:
            player: Any = shipped_class(game, self.entrant.source)
            parameters = self.entrant.parameters
            self.make = partial(player, **parameters) if parameters else player
        else:
            local = LocalBot(self.entrant, game)
            self.make = local.maker()
            self.local, player = local, local.settled_class(game.decisions)
        if player is not None:
            self.methods = [
                getattr(player if hasattr(player, name) else game.player, name)
                for name in game.decisions
            ]

    def instance(self, seats: list[int], seat: i64) -> int:
        """A number for the instance of this model that answers for a seat of a table."""
        return 64 * self.number + (seats[:seat].count(self.number) if self._by_seat else 0)

    def sit(self, game: i64) -> Stopwatch | None:
        """Counts a seat in a game. Returns the stopwatch, if this one is to be timed."""
        self._last_game = game
        self._games += 1
        self._untimed += 1
        if self._untimed < self._stride:
            return None
        self._settle()
        self._weight = self._untimed
        self._untimed = 0
        return self.watch

    def remember(self, played: object, faults: list[Fault]) -> None:
        """Keeps a game that it has played: its number, its end and those faults."""
        if faults and len(self._faulted) < 2 and any(f.entrant == self.number for f in faults):
            self._faulted.append(played)
        if not self.ours:
            self._recent.append(played)
            if len(self._recent) == 2 * self._kept:  # Dropping one at a time is slower.
                self._recent = self._recent[self._kept :]

    def report(self, habits: Any) -> tuple[Any, list[Witness]]:
        """Its usage, or None, and its witnesses since the last call."""
        if not (self._games or self._recent or self._faulted):
            return None, []
        self._settle()
        if habits is None:
            habits = Habits() if self.local is None else self.local.habits()
        kept = self._recent[-(self._kept if habits.keeps_state else FEW_WITNESSES) :]
        if habits.keeps_state:
            self._kept = MANY_WITNESSES
        witnesses = [witness(game, self.number, end, f) for game, end, f in self._faulted + kept]
        watch = self.watch
        times = self._seconds, watch.decisions, watch.slowest
        usage = Usage(self.number, self._last_game, self._games, *times, habits, DRAWS * self.draws)
        self._games, self._seconds, self.watch = 0, 0.0, Stopwatch()
        self._recent, self._faulted = [], []
        return usage, witnesses

    def _settle(self) -> None:
        """Lets the last timed game stand for those since the one before it."""
        if seconds := self.watch.seconds:
            self._seconds += seconds * float(self._weight)
            self.watch.seconds = 0.0
            self._timed_games += 1
            quick = seconds < _QUICK and self._timed_games > _ALL_TIMED and not self._always_timed
            self._stride = _STRIDE if quick else 1


def witness(game: int, entrant: int, end: Position, faults: list[Fault]) -> Witness:
    """A game in brief."""
    faulted = tuple([fault.seat for fault in faults])
    return Witness(game, entrant, end._turn_numbers(), faulted, end.scores if end.over else [])
