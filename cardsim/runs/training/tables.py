"""Many games at once, each played up to the learner's next decision. This is the inner loop."""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.encoding import Encoding
from cardsim.core.position import OVER, WIN, Position
from cardsim.core.rng import Streams
from cardsim.core.view import View
from cardsim.runs.faults import Fault
from cardsim.runs.play.referee import Referee
from cardsim.runs.play.seating import Gauntlet

LEARNER: Final = -1  # Its number among the entrants.

_NO_SEAT: Final = bytes([OVER & 255])
_NO_RULINGS: Final[list[Fault]] = []
_NO_METHODS: Final[list[Any]] = []


@final
class Table:
    """One game after another, all from one seed.

    With `opponents`, the learner has one side, a different one in each game. Otherwise it has all.
    """

    def __init__(self, settings: Any, seed: int, opponents: list[int], marks: Any) -> None:
        size = settings.size
        self._size: Final[Any] = size
        self._deal: Final[Any] = settings.dealing
        self._measure: Final[str] = settings.measure
        self._sides: Final[i64] = size.sides
        # A stream of their own, or a run with the same seed would test a model on its homework.
        self._deals: Final = Streams(seed, "training")
        self._first_side: Final[i64] = seed % size.sides
        self._schedule: Final[Gauntlet | None] = (
            Gauntlet(seed, size.sides, [LEARNER], opponents, size.team) if opponents else None
        )
        self.referee: Final = Referee(seed, size.players, marks, True, marks is None)
        self.seats: list[int] = [LEARNER] * size.players
        self._learners: i64 = 0  # The learner's seats, as a mask.
        self.game: i64 = -1
        self.position: Position = self._deal(size, self._deals.stream(0))

    def dealt(self) -> Position:
        """The current game as it began."""
        deal = self._deal
        position: Position = deal(self._size, self._deals.stream(self.game))
        return position

    def prepare(self) -> None:
        """Deals and seats the next game. The caller gives the referee the bots, and then starts."""
        self.game += 1
        self.position = self.dealt()
        if self._schedule is not None:
            side = (self._first_side + self.game) % self._sides
            self.seats = self._schedule.seats(self.game * self._sides + side)
        self._learners = 0
        for seat in range(self.position.players):
            if self.seats[seat] == LEARNER:
                self._learners |= bits.bit(seat)
                self.referee.seat(seat, object, _NO_METHODS, None, None, True)

    def start(self) -> None:
        """Plays until a learner or a model has a choice."""
        self.referee.play(self.position, self.game, _NO_RULINGS)

    def view(self) -> View | None:
        """The learner's, if the game waits for it."""
        view = self.referee.waiting
        return view if view is not None and self._learners >> view._seat & 1 else None

    def rewards(self) -> list[float]:
        """For each seat of a finished game, what a tournament would average. More is better."""
        end, winners = self.position, self.position.winner_mask(0)
        rewards: list[float] = []
        total: i64 = 0
        for side in range(self._sides):
            total += end._merit(side)
        for seat in range(end.players):
            merit = end._merit(seat)
            if self._measure == "wins":
                rewards.append(float(end._win_share(seat, winners)) / WIN)
            elif self._measure == "margin":
                rewards.append(float(merit) - float(total - merit) / float(self._sides - 1))
            else:
                rewards.append(float(merit))
        return rewards


def numbers_of(tables: list[Table], encoding: Encoding, actions: list[int]) -> list[int]:
    """The move for each action, up to the first that is not legal. A finished game takes any."""
    moves: list[int] = []
    limit = int(encoding.actions)
    for place in range(i64(len(tables))):
        view, action = tables[place].referee.waiting, actions[place]
        move: i64 = 0
        if view is not None:
            move = encoding._number(view, action) if 0 <= action < limit else i64(-1)
            if move < 0:
                break
        moves.append(move)
    return moves


@final
class Rows:
    """For each table: its observation, its mask, and a signed byte for the seat to move."""

    def __init__(self, encoding: Encoding, count: int) -> None:
        self._encoding: Final = encoding
        self.observations, self.masks = encoding.buffers(count)
        self.seats: Final = bytearray(_NO_SEAT * count)

    def write(self, place: i64, view: View) -> None:
        """Fills one table's row."""
        self.seats[place] = view._seat
        self._encoding._fill(view, self.observations, self.masks, place)

    def complete(self, tables: list[Table]) -> None:
        """Fills the rest. A finished game has nothing to observe, and allows any action."""
        actions = self._encoding.actions
        for place in range(i64(len(tables))):
            if self.seats[place] == OVER & 255:
                view = tables[place].referee.waiting
                if view is not None:
                    self.write(place, view)
                else:
                    for action in range(actions):
                        self.masks[place * actions + action] = 1


def make_moves(
    tables: list[Table], moves: list[int], announce: Any, rows: Rows | None
) -> list[int]:
    """Plays on each game that waits. Returns the places of those that have not come back to us.

    Any `announce` is called with each place before its bots are. Any `rows` get each new view at
    once, while its game is still in the processor's cache.
    """
    stopped: list[int] = []
    for place in range(i64(len(tables))):
        table = tables[place]
        if table.referee.waiting is not None:
            if announce is not None:
                announce(place)
            table.referee.resume(table.position, moves[place])
            view = table.view()
            if view is None:
                stopped.append(place)
            elif rows is not None:
                rows.write(place, view)
    return stopped
