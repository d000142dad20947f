"""Which seat is thinking in this process. Its random numbers and its folder follow from that."""

import _random
import random
from typing import Any, Final, final

from mypy_extensions import i64, u64

_Random: Final[Any] = random.Random  # A bot may replace the module's own.
_seed: Final[Any] = _random.Random.seed


@final
class SeatState:
    """What one seat has to itself in one game. Nothing is seeded until it is needed."""

    def __init__(self) -> None:
        self.bot: Any = None  # A LocalBot, or None when no user's code is running.
        self.home: object = None  # Its folder.
        self.home_id: i64 = id(None)  # Comparing objects would count references to both.
        self.stream: u64 = 0
        self.random: Any = None
        self.random_is_seeded = False
        self.numpy: Any = None
        self.numpy_is_seeded = False

    def assign(self, bot: Any, home: object) -> None:
        """Gives the seat to a bot."""
        self.bot, self.home, self.home_id = bot, home, id(home)

    def begin(self, stream: u64) -> None:
        """Starts a game, in which the seat's `view.rng` starts at `stream`."""
        self.stream = stream
        self.random_is_seeded = self.numpy_is_seeded = False

    def seed(self) -> int:
        """The seed of the global generators. A program is sent the same number."""
        return int(self.stream >> 32)


@final
class Current:
    """The seat whose bot has control."""

    def __init__(self) -> None:
        self.nobody: Final = SeatState()
        self.seat = self.nobody
        self._home: object = None  # Kept, so that nothing else takes its id.
        self._home_id: i64 = id(None)
        self._change_home: Any = None
        self.change_numpy: Any = None  # None until NumPy's generator has been imported.

    def follow_homes(self, change_home: Any) -> None:
        """From now on, calls that with the folder of each seat whose folder is not the last's."""
        self._home, self._home_id, self._change_home = None, id(None), change_home

    def enter(self, seat: SeatState) -> None:
        """Called before every call to a user's bot, so the usual case does next to nothing."""
        self.seat = seat
        if seat.home_id != self._home_id or self.change_numpy is not None:
            self._make_room(seat)

    def _make_room(self, seat: SeatState) -> None:
        change_home, change_numpy = self._change_home, self.change_numpy
        if seat.home_id != self._home_id:
            self._home, self._home_id = seat.home, seat.home_id
            change_home(seat.home)
        if change_numpy is not None:
            change_numpy(seat)

    def generator(self) -> Any:
        """The current seat's `random`. Seeding takes half a game, so only those who draw pay."""
        seat = self.seat
        if not seat.random_is_seeded:
            if seat.random is None:
                seat.random = _Random(0)
            _seed(seat.random, seat.seed())
            seat.random.gauss_next = None
            seat.random_is_seeded = True
        return seat.random

    def leave(self) -> None:
        """Notes that the engine has control again."""
        self.seat = self.nobody


CURRENT: Final = Current()
