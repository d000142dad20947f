"""Plays one game between bots, and holds them to the rules."""

from time import perf_counter
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.bots.python.current import CURRENT, SeatState
from cardsim.core import bits
from cardsim.core.moves import GIVE, number_of
from cardsim.core.position import OVER, Position
from cardsim.core.rng import Rng, Streams, words_between
from cardsim.core.view import View
from cardsim.runs import faults
from cardsim.runs.faults import Fault
from cardsim.runs.play.beacon import FIRST_SEAT, LAP, note_lap

_NEVER: Final = 1 << 30
_STEPS: Final[list[object]] = list(range(256))  # Ready-made, as every decision writes one.


@final
class Stopwatch:
    """The time that one entrant has taken."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.slowest = 0.0
        self.decisions: i64 = 0

    def add(self, seconds: float, decisions: i64) -> None:
        """Counts one call."""
        self.seconds += seconds
        self.slowest = max(self.slowest, seconds)
        self.decisions += decisions


@final
@mypyc_attr(acyclic=True)
class _Seat:
    def __init__(self, number: int, marks: Any) -> None:
        self.marks: Final = marks  # The beacon's bytes, or None when nobody is watching.
        self.mark: Final[object] = FIRST_SEAT + number  # Its own byte.
        self.rng = Rng(0)
        self.make: Any = None
        self.methods: list[Any] = []
        self.by_name = True  # Whether it has no `methods`, so that each must be looked up.
        self.local: Any = None  # The LocalBot, for a user's bot in this process.
        self.is_policy = False
        self.state: Final = SeatState()
        self.watch: Stopwatch | None = None
        self.player: object = None  # None once the seat has forfeited.
        self.left_at: i64 = 0  # How many moves had been made when it last forfeited.
        self.last_step: i64 = _NEVER  # From this step on, a recorded fault takes its place.

    def show(self, step: i64) -> None:
        """Writes on the beacon that its bot is being called."""
        if self.marks is not None:
            self.marks[self.mark] = _STEPS[step if step <= LAP else _in_lap(self.marks, step)]


@final
class Referee:
    """Calls the bots, checks their answers, and plays on at random for a bot that faults.

    It does not call a PolicyPlayer. The game waits, with that seat's view in `waiting`, until it is
    given the seat's move or its fault.
    """

    def __init__(
        self, seed: int, players: int, marks: Any, stop_at_fault: bool, debugging: bool
    ) -> None:
        self._luck = Streams(seed, "bots")
        self._stand_ins = Streams(seed, "forfeits")
        self._stop_at_fault = stop_at_fault
        self._debugging = debugging
        self._number: i64 = 0
        self._seats = [_Seat(number, marks) for number in range(players)]
        self._rulings: list[Fault] = []
        self.faults: dict[int, Fault] = {}  # Those of the last game, by seat.
        self.waiting: View | None = None
        self.step: i64 = 0  # Of the call that it waits for.
        self.script: list[int] = []  # Moves that open the next game, whatever the bots answer.
        self.rehearsed: i64 = 0  # The seats whose bots are asked about those all the same.

    def seat(
        self,
        number: i64,
        make: Any,
        methods: list[Any],
        local: Any,
        watch: Stopwatch | None,
        is_policy: bool,
    ) -> None:
        """Says what creates a seat's bot for the next game, and what to call for each decision."""
        seat = self._seats[number]
        seat.make, seat.methods, seat.watch, seat.is_policy = make, methods, watch, is_policy
        seat.by_name = not methods
        if local is not seat.local:
            seat.local = local
            seat.state.assign(local, None if local is None else local.home)

    def play(self, position: Position, luck: i64, rulings: list[Fault]) -> None:
        """Plays to the end, with the random streams numbered `luck` and the faults on record."""
        self._number, self._rulings, self.waiting = luck, rulings, None
        if self.faults:
            self.faults = {}
        seats = self._seats
        for number in range(position.players):
            seat = seats[number]
            seat.rng, seat.last_step = self._luck.stream(luck, number), _NEVER
            if seat.local is not None:
                seat.state.begin(seat.rng.state)
        for ruling in rulings:
            seats[ruling.seat].last_step = min(ruling.step, seats[ruling.seat].last_step)
        self._play(position, seats)
        self._conclude()

    def resume(self, position: Position, move: i64) -> None:
        """Makes a legal move for the seat that it waits for, and plays on."""
        self.waiting = None
        position._record(move)
        self._play_on(position, self._seats, self.step)
        self._conclude()

    def resume_without(self, position: Position, fault: Fault) -> None:
        """Plays on, if a fault allows that, without the seat that it waits for."""
        seat = self._seats[position.turn]
        self._forfeit(position, seat, position.turn, fault)
        if self._stop_at_fault:
            self.waiting = None
        else:
            self.resume(position, position._random_move(seat.rng))

    def player(self, seat: i64) -> object:
        """The bot in a seat."""
        return self._seats[seat].player

    def announce(self, seat: i64) -> None:
        """Shows on the beacon once more the call that it waits for."""
        self._seats[seat].show(self.step)

    def left_at(self, seat: i64) -> int:
        """How many moves of the last game had been made when that seat forfeited it."""
        return self._seats[seat].left_at

    def words_drawn(self) -> int:
        """How many random numbers the bots in this process drew in the last game."""
        firsts = [self._luck.stream(self._number, n).state for n in range(len(self._seats))]
        return sum([words_between(firsts[n], seat.rng.state) for n, seat in enumerate(self._seats)])

    def _play(self, position: Position, seats: list[_Seat]) -> None:
        step: i64 = 0  # Counts the calls to bots.
        for number in range(position.players):
            step += 1
            seat = seats[number]
            try:
                if self._begin(position, seat, number, step):
                    seat.player = _make(seat)
            except BaseException as error:
                self._forfeit(position, seat, number, faults.raised(error, step, self._debugging))
            if seat.player is None and self._stop_at_fault:
                return
        if self.script:
            step = self._rehearse(position, step)
            if self.faults:
                return
        self._play_on(position, seats, step)

    def _play_on(self, position: Position, seats: list[_Seat], step: i64) -> None:
        while position.turn != OVER:
            legal = position._legal()
            if not legal & (legal - 1):
                position._record(bits.lowest(legal))
                continue
            step += 1
            number = position.turn
            seat = seats[number]
            if seat.player is not None and self._begin(position, seat, number, step):
                if seat.is_policy:
                    self.waiting, self.step = position._view(seat.rng, legal), step
                    return
                try:
                    answer = _ask(seat, position._view(seat.rng, legal))
                    if position.kind:
                        move = position._accept(answer, legal, seat.rng)
                    else:
                        move = number_of(answer)
                        move = move if legal & bits.bit(move) else i64(-1)
                except BaseException as error:
                    self._forfeit(
                        position, seat, number, faults.raised(error, step, self._debugging)
                    )
                else:
                    if move >= 0:
                        position._record(move)
                        continue
                    fault = faults.illegal(position.view(seat.rng), answer, step)
                    self._forfeit(position, seat, number, fault)
            if self._stop_at_fault:
                return
            position._record(position._random_move(seat.rng))

    def _conclude(self) -> None:
        if self.waiting is None:
            for ruling in self._rulings:
                if not (self._stop_at_fault and self.faults):
                    self.faults[ruling.seat] = ruling

    def _rehearse(self, position: Position, step: i64) -> i64:
        """Makes the script's moves, so that a bot which keeps notes has met the whole game."""
        giver: i64 = -1  # A seat is asked once for all the cards that it gives.
        for move in self.script:
            number = position.turn
            legal = position._legal() if self.rehearsed >> number & 1 else i64(0)
            if legal & (legal - 1) and not (position.kind == GIVE and giver == number):
                seat, step = self._seats[number], step + 1
                self._begin(position, seat, number, step)
                try:
                    _ask(seat, position._view(seat.rng, legal))
                except BaseException as error:
                    fault = faults.raised(error, step, self._debugging)
                    self._forfeit(position, seat, number, fault)
                    break
            giver = number if position.kind == GIVE else i64(-1)
            position._record(move)
        return step

    def _begin(self, position: Position, seat: _Seat, number: i64, step: i64) -> bool:
        """Announces a call to a bot, unless the record says that the bot failed here."""
        if step >= seat.last_step:
            self._forfeit(position, seat, number, None)
            return False
        seat.show(step)
        if seat.local is not None:
            CURRENT.enter(seat.state)
        return True

    def _forfeit(self, position: Position, seat: _Seat, number: i64, fault: Fault | None) -> None:
        seat.player = None
        seat.left_at = len(position._turn_numbers())
        # A fresh stream, because nobody knows how much of its own a killed bot had used.
        seat.rng = self._stand_ins.stream(self._number, number)
        if fault is not None:
            self.faults[number] = fault


def _in_lap(marks: Any, step: i64) -> i64:
    """The mark for a step that is too high for a byte."""
    note_lap(marks, (step - 1) // LAP)
    return (step - 1) % LAP + 1


def _make(seat: _Seat) -> object:
    make, watch = seat.make, seat.watch
    if watch is None:
        return make()
    began = perf_counter()
    try:
        return make()
    finally:
        watch.add(perf_counter() - began, 0)


def _ask(seat: _Seat, view: View) -> object:
    return _answer(seat, view) if seat.watch is None else _timed_answer(seat, view, seat.watch)


def _timed_answer(seat: _Seat, view: View, watch: Stopwatch) -> object:
    began = perf_counter()
    try:
        return _answer(seat, view)
    finally:
        watch.add(perf_counter() - began, 1)


def _answer(seat: _Seat, view: View) -> object:
    if seat.by_name:
        return view._call(seat.player)
    return seat.methods[view.decision_number()](seat.player, view)
