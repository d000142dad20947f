"""Deals and plays a job's games, one at a time or by the chunk."""

from functools import partial
from time import perf_counter
from typing import Any, Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from cardsim.bots.python.current import CURRENT
from cardsim.bots.remote.protocol import RemoteFault
from cardsim.core import bits
from cardsim.core.position import Position
from cardsim.core.rng import Streams
from cardsim.runs import faults
from cardsim.runs.batches import Batch, Chunk, Course, Transcript
from cardsim.runs.faults import Fault, Rulings
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import FIRST_SEAT, LAYOUT, LOADING, note_process
from cardsim.runs.play.contestant import Contestant, witness
from cardsim.runs.play.flights import Flights, OpenGame
from cardsim.runs.play.referee import Referee
from cardsim.runs.play.rows import Rows
from cardsim.runs.store.csv_text import label_cell

_NO_RULINGS: Final[list[Fault]] = []


@final
class GameRunner:
    """Plays games in this process. `marks` are a beacon's bytes, or None when debugging.

    `processes` is a BotPool, if any bot needs one. Users' bots here need `bots_running`.
    """

    def __init__(self, job: Job, marks: Any, processes: Any) -> None:
        settings = job.settings
        self.job: Any = job
        self._game: Any = settings.rules
        self._debugging = marks is None
        self._marks: Any = marks if job.is_watched else None
        self._processes: Any = processes
        self._all_ours: bool = job.all_ours
        self._stop_at_fault = settings.on_fault == "stop"
        self._schedule = job.schedule()
        self._referee = self._new_referee()
        # A sample of games cannot stand for the time of the rest, if they are in flight together.
        self._bots = [Contestant(n, each, job.has_policies) for n, each in enumerate(job.entrants)]
        self._flights: Flights | None = None
        if job.has_policies:
            self._flights = Flights(job, self._bots, self._open, self._marks, self._debugging)
        self._rows = Rows([label_cell(label) for label in job.labels])
        self._deal_cards: Any = settings.dealing
        self._size: Any = settings.size
        self._deals = Streams(settings.seed, "deal")
        self._deal: i64 = 0
        self._dealt: Position = self._deal_cards(self._size, self._deals.stream(0))
        self._clear_marks: Any = LAYOUT.pack_into
        self._loading_time = 0.0
        self._timed = False  # Whether any seat of the last game was.
        self._faults: list[Fault] = []  # Those of the last game.
        self._in_play: dict[int, Position] = {}  # Kept only when debugging.

    def play(self, chunk: Chunk) -> Batch | Fault:
        """Plays a chunk. An incident that is not yet on record is returned in its place."""
        self._loading_time = 0.0
        began = perf_counter()
        rulings: Any = chunk.rulings if any(chunk.rulings) else None
        forfeited: list[Fault] = []
        stopped_by: Fault | None = None
        game: i64 = chunk.games.start
        stop: i64 = chunk.games.stop
        step: i64 = chunk.games.step
        longest: float = chunk.seconds
        end, flights = self._dealt, self._flights
        while game < stop:
            if flights is None:
                end = self._play(game, rulings)
            else:
                end = self._fly(flights, game, rulings, chunk.singly)
                if (unsound := flights.incident) is not None:
                    self._batch(range(0), [], None, 0.0)
                    found = _placed(unsound.game, unsound.seats, unsound.referee.faults)
                    return next(fault for fault in found if fault.incident)
            if self._faults:
                for fault in self._faults:
                    if fault.incident and fault not in chunk.rulings.incidents.get(game, []):
                        self._batch(range(0), [], None, 0.0)
                        return fault
                if self._stop_at_fault and not chunk.singly:
                    stopped_by = self._faults[0]
                    break
                forfeited += self._faults
            game += step
            if self._timed and perf_counter() - began > longest + 10 * self._loading_time:
                nearly_done = stop - game <= (game - chunk.games.start) // 2
                if not (nearly_done and self._loading_time):
                    break
        seconds = perf_counter() - began - self._loading_time
        batch = self._batch(range(chunk.games.start, game, step), forfeited, stopped_by, seconds)
        if self._all_ours and stopped_by is None:
            return batch._replace(witnesses=[witness(game - step, 0, end, self._faults)])
        return batch

    def transcribe(self, game: int, rulings: Rulings) -> Transcript:
        """Plays one game, and returns all that happened in it."""
        self._in_play = {}
        end = self._play_any(game, rulings)
        stopped = self._stop_at_fault and bool(self._faults)
        winners = [] if stopped else bits.members(end.winner_mask(self._forfeits()))
        seats, line = self._schedule.seats(game), self._finish()[0]
        start, left = self.dealt(game), self._left_at()
        return Transcript(game, seats, start, end, winners, self._faults, line, left)

    def courses(self, games: list[int], rulings: Rulings) -> tuple[list[Course], bytes]:
        """The moves of some games, and their packed results. A fault may cut the list short."""
        courses: list[Course] = []
        for game in games:
            end = self._play_any(game, rulings)
            if self._faults:
                known = rulings.incidents.get(game, [])
                if any(
                    self._stop_at_fault or (f.incident and f not in known) for f in self._faults
                ):
                    break
            courses.append((end._move_numbers(), self._left_at()))
        return courses, self._batch(range(0), [], None, 0.0).packed

    def dealt(self, game: i64) -> Position:
        """A game as it starts."""
        deal = self._schedule.deal_of(game)
        if deal != self._deal:
            self._deal = deal
            self._dealt = self._deal_cards(self._size, self._deals.stream(deal))
        return self._dealt.copy()

    def so_far(self, game: int) -> Transcript | None:
        """When debugging, the moves of a game that `transcribe` has dealt and could not finish."""
        if (end := self._in_play.get(game)) is None:
            return None
        return Transcript(game, self._schedule.seats(game), self.dealt(game), end, [], [], b"", {})

    def play_on(self, position: Position, script: list[int], game: i64) -> Fault | None:
        """Plays out a position with that game's seats and luck, after the moves of the script.

        It is for a runner that plays nothing else. Returns the fault that stopped it, if one did.
        """
        if self._marks is not None:
            self._clear_marks(self._marks, 0, int(game))
        self._deal, seats = self._schedule.deal_of(game), self._schedule.seats(game)
        self._referee.script, self._referee.rehearsed = script, 0
        for seat in range(position.players):
            bot = self._bots[seats[seat]]
            self._referee.rehearsed |= i64(not (bot.ours or bot.batch_size)) << seat
        self._contest(position, game, seats, _NO_RULINGS)
        if self._flights is not None:
            opened = OpenGame(game, self._deal, 0, seats, position, self._referee)
            self._flights.finish(opened, False)
        self._collect_faults(game, seats)
        CURRENT.leave()
        if self._marks is not None:
            self._clear_marks(self._marks, 0, 0)
        return self._faults[0] if self._faults else None

    def words_drawn(self) -> int:
        """How many random numbers the bots drew in the last game, which shows how they search."""
        return self._referee.words_drawn()

    def _new_referee(self) -> Referee:
        seed, players = self.job.settings.seed, self.job.settings.players
        return Referee(seed, players, self._marks, self._stop_at_fault, self._debugging)

    def _play(self, game: i64, rulings: Any) -> Position:
        seats = self._schedule.seats(game)
        end = self._begin(game, seats, rulings)
        self._note(game, self._deal, self._first_to_move(), seats, end)
        return end

    def _play_any(self, game: i64, rulings: Any) -> Position:
        if self._flights is None:
            return self._play(game, rulings)
        return self._fly(self._flights, game, rulings, False)

    def _fly(self, flights: Flights, game: i64, rulings: Any, singly: bool) -> Position:
        """`_play` for a job that has a PolicyPlayer."""
        done = flights.play(game, rulings, singly)
        self._referee, self._timed = done.referee, flights.is_between
        self._note(game, done.deal, done.first, done.seats, done.end)
        return done.end

    def _open(self, game: int, referee: Referee | None, rulings: Any) -> OpenGame:
        self._referee, seats = referee or self._new_referee(), self._schedule.seats(game)
        end = self._begin(game, seats, rulings)
        return OpenGame(game, self._deal, self._first_to_move(), seats, end, self._referee)

    def _begin(self, game: i64, seats: list[int], rulings: Any) -> Position:
        """Deals a game, and plays until it is over or waits for a PolicyPlayer."""
        if self._marks is not None:
            self._clear_marks(self._marks, 0, int(game))
        end = self.dealt(game)
        ruled = _NO_RULINGS if rulings is None else _ruled(game, seats, rulings)
        if self._debugging:
            self._in_play[game] = end
        self._contest(end, game, seats, ruled)
        return end

    def _first_to_move(self) -> i64:
        return max(self._dealt.turn, 0)  # A user's game may be over as soon as it is dealt.

    def _note(self, game: i64, deal: i64, first: i64, seats: list[int], end: Position) -> None:
        self._collect_faults(game, seats)
        if not (self._stop_at_fault and self._faults):
            self._rows.add(game, deal, first, seats, end, self._forfeits())
        if not self._all_ours:
            played: object = (int(game), end, self._faults)
            for seat in range(end.players):
                self._bots[seats[seat]].remember(played, self._faults)

    def _contest(self, end: Position, game: i64, seats: list[int], ruled: list[Fault]) -> None:
        self._timed = False
        for seat in range(end.players):
            bot = self._bots[seats[seat]]
            make = bot.make
            if make is None and not (ruled and _is_out(seat, ruled)):
                make = self._maker(bot, seat, seats)
                if isinstance(make, Fault):
                    ruled = [*ruled, replace(make, seat=seat)]
            watch = bot.sit(game)
            self._timed = self._timed or watch is not None
            local: Any = (
                None if bot.batch_size else bot.local
            )  # A model has a SeatState of its own.
            self._referee.seat(seat, make, bot.methods, local, watch, bot.batch_size != 0)
        self._referee.play(end, self._schedule.luck_of(game), ruled)

    def _collect_faults(self, game: i64, seats: list[int]) -> None:
        if self._faults or self._referee.faults:
            self._faults = _placed(game, seats, self._referee.faults)

    def _maker(self, bot: Contestant, seat: i64, seats: list[int]) -> Any:
        """What makes the player of a bot that is remote or not yet loaded, or else the fault."""
        flights = self._flights
        if flights is None or flights.deals is None:
            return self._loaded(bot, seat, range(self._deal, self._deal + 1), 0)
        if (key := bot.instance(seats, seat)) not in flights.makers:
            flights.makers[key] = self._loaded(bot, seat, flights.deals, len(flights.makers))
        return flights.makers[key]

    def _loaded(self, bot: Contestant, seat: i64, deals: Any, in_use: int) -> Any:
        """Loads a bot, or finds it a process for some deals. So many others are still `in_use`."""
        if bot.remote and (process := self._processes.running(bot.number, deals)) is not None:
            note_process(self._marks, seat, bot.isolated, process.pid)
            return process.new_player
        began = perf_counter()
        self._mark(seat, LOADING)
        try:
            if not bot.remote:
                bot.load(self._game)
                return bot.make
            bot.methods = self._processes.methods(bot.entrant)
            announce = partial(note_process, self._marks, seat, bot.isolated)
            process = self._processes.start(bot.number, bot.entrant, deals, announce, in_use)
            return process.new_player
        except BaseException as error:
            if bot.remote and not isinstance(error, RemoteFault):
                raise
            fault = faults.raised(error, 0, self._debugging)
            return replace(fault, kind="load", incident=True)
        finally:
            self._mark(seat, 0)
            self._loading_time += perf_counter() - began

    def _mark(self, seat: i64, step: i64) -> None:
        if self._marks is not None:
            self._marks[FIRST_SEAT + seat] = step

    def _left_at(self) -> dict[int, int]:
        return {fault.seat: self._referee.left_at(fault.seat) for fault in self._faults}

    def _forfeits(self) -> i64:
        mask: i64 = 0
        for fault in self._faults:
            mask |= bits.bit(fault.seat)
        return mask

    def _batch(
        self, games: range, forfeited: list[Fault], stopped_by: Fault | None, seconds: float
    ) -> Batch:
        lines, packed = self._finish()
        usage, witnesses = [], []
        for bot in self._bots:
            used, seen = bot.report(self._processes.habits(bot.number) if bot.remote else None)
            if used is not None:
                usage.append(used)
                witnesses += seen
        return Batch(games, lines, packed, forfeited, stopped_by, witnesses, usage, seconds)

    def _finish(self) -> tuple[bytes, bytes]:
        CURRENT.leave()
        if self._marks is not None:
            self._clear_marks(self._marks, 0, 0)
        return self._rows.take()


def _ruled(game: i64, seats: list[int], rulings: Any) -> list[Fault]:
    retired: dict[int, tuple[int, str]] = rulings.retired
    ruled: list[Fault] = list(rulings.incidents.get(game, ()))
    for seat, entrant in enumerate(seats):
        if entrant in retired and retired[entrant][0] <= game:
            ruled.append(Fault("retired", retired[entrant][1], 0, seat=seat))
    return ruled


def _is_out(seat: i64, ruled: list[Fault]) -> bool:
    return any(fault.seat == seat and fault.step == 0 for fault in ruled)


def _placed(game: i64, seats: list[int], by_seat: dict[int, Fault]) -> list[Fault]:
    return [
        replace(by_seat[seat], game=game, seat=seat, entrant=seats[seat])
        for seat in sorted(by_seat)
    ]
