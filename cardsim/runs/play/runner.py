"""Deals and plays a job's games, one at a time or by the chunk."""

from time import perf_counter
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.bots.loader import Loader
from cardsim.core import bits
from cardsim.core.position import Position
from cardsim.core.rng import Streams
from cardsim.runs import faults
from cardsim.runs.faults import STRIKES, Fault, Rulings
from cardsim.runs.job import Batch, Chunk, Job, Transcript, Witness
from cardsim.runs.play.beacon import FIRST_SEAT, LAYOUT, LOADING
from cardsim.runs.play.referee import Referee
from cardsim.runs.play.rows import Rows
from cardsim.runs.store.csv_text import label_cell

LONGEST_BATCH: Final = 1.0  # Seconds. An interruption loses no more than a batch.
_RETIRED: Final = Fault("retired", f"was retired after {STRIKES} hangs or crashes", 0)
_NO_RULINGS: Final[list[Fault]] = []


@final
class _Loaded:
    """An entrant in this process."""

    def __init__(self, remote: bool) -> None:
        self.remote = remote
        self.makers: list[Any] = []  # One will do, unless each seat needs a process.
        self.seeders: list[Any] = []
        self.methods: list[Any] = []
        self.last_game: i64 = -1
        self.last_end: Position | None = None


@final
class GameRunner:
    """Plays games in this process. `marks` are a beacon's bytes, or None when debugging."""

    def __init__(self, job: Job, marks: Any, loader: Any = None) -> None:
        settings = job.settings
        self.job: Any = job
        self._debugging = marks is None
        self._marks: Any = marks if job.is_watched else None
        self._stop_at_fault = settings.on_fault == "stop"
        self._schedule = job.schedule()
        self._referee = Referee(
            settings.seed, settings.players, self._marks, self._stop_at_fault, self._debugging
        )
        self._loader: Any = loader or Loader(settings.rules, settings.isolate, not self._debugging)
        self._bots = [_Loaded(self._loader.is_remote(each)) for each in job.entrants]
        self._rows = Rows([label_cell(label) for label in job.labels])
        self._deal_cards: Any = settings.rules.deal
        self._size: Any = settings.size
        self._deals = Streams(settings.seed, "deal")
        self._globals = Streams(settings.seed, "globals")
        self._deal: i64 = 0
        self._dealt: Position = self._deal_cards(self._size, self._deals.stream(0))
        self._clear_marks: Any = LAYOUT.pack_into
        self._loading_time = 0.0
        self._faults: list[Fault] = []  # Those of the last game.

    def play(self, chunk: Chunk) -> Batch | Fault:
        """Plays a chunk. An incident that is not yet on record is returned in its place."""
        self._loading_time = 0.0
        began = perf_counter()
        rulings: Any = chunk.rulings if any(chunk.rulings) else None
        forfeited: list[Fault] = []
        stopped_by: Fault | None = None
        game: i64 = chunk.start
        stop: i64 = chunk.stop
        while game < stop:
            self._play(game, rulings)
            if self._faults:
                for fault in self._faults:
                    if fault.is_incident and fault not in chunk.rulings.incidents.get(game, []):
                        self._finish()
                        return fault
                if self._stop_at_fault:
                    stopped_by = self._faults[0]
                    break
                forfeited += self._faults
            game += 1
            if game & 15 == 0 and perf_counter() - began > LONGEST_BATCH:
                break
        seconds = perf_counter() - began - self._loading_time
        witnesses = {
            number: Witness(bot.last_game, bot.last_end.history)
            for number, bot in enumerate(self._bots)
            if bot.last_end is not None and chunk.start <= bot.last_game < game
        }
        lines, packed = self._finish()
        return Batch(chunk.start, game, lines, packed, forfeited, stopped_by, witnesses, seconds)

    def transcribe(self, game: int, rulings: Rulings) -> Transcript:
        """Plays one game, and returns all that happened in it."""
        end = self._play(game, rulings)
        stopped = self._stop_at_fault and bool(self._faults)
        winners = [] if stopped else bits.members(end.winner_mask(self._forfeits()))
        seats, line = self._schedule.seats(game), self._finish()[0]
        return Transcript(game, seats, self._dealt.copy(), end, winners, self._faults, line)

    def close(self) -> None:
        """Ends any programs."""
        self._loader.close()

    def _play(self, game: i64, rulings: Any) -> Position:
        deal = self._schedule.deal_of(game)
        if deal != self._deal:
            self._deal = deal
            self._dealt = self._deal_cards(self._size, self._deals.stream(deal))
        seats = self._schedule.seats(game)
        luck = self._schedule.luck_of(game)
        ruled = _NO_RULINGS if rulings is None else _ruled(game, seats, rulings)
        end = self._dealt.copy()
        if self._marks is not None:
            self._clear_marks(self._marks, 0, int(game))
        seeders: list[Any] | None = None
        for seat in range(end.players):
            entrant = seats[seat]
            bot = self._bots[entrant]
            bot.last_game, bot.last_end = game, end
            copy = i64(seats[:seat].count(entrant)) if bot.remote else i64(0)
            if copy >= len(bot.makers) and not _is_out(seat, ruled):
                ruled = ruled + self._load(entrant, seat)
            if copy < len(bot.makers):
                self._referee.seat(seat, bot.makers[copy], bot.methods)
            if bot.seeders and (seeders is None or len(bot.seeders) > len(seeders)):
                seeders = bot.seeders
        if seeders is not None:
            word = int(self._globals.stream(luck).word() >> 32)
            for seed in seeders:
                seed(word)
        self._referee.play(end, luck, ruled)
        if self._faults or self._referee.faults:
            self._faults = _placed(game, seats, self._referee.faults)
        if not (self._stop_at_fault and self._faults):
            self._rows.add(game, deal, self._dealt.turn, seats, end, self._forfeits())
        return end

    def _load(self, entrant: int, seat: i64) -> list[Fault]:
        """Loads one more copy of a bot. Returns the fault, if that fails."""
        bot, began = self._bots[entrant], perf_counter()
        self._mark(seat, LOADING)
        try:
            make, bot.seeders, bot.methods = self._loader.load(self.job.entrants[entrant])
        except BaseException as error:
            return [faults.raised(error, 0, self._debugging)._replace(kind="load", seat=seat)]
        finally:
            self._mark(seat, 0)
            self._loading_time += perf_counter() - began
        bot.makers.append(make)
        return []

    def _mark(self, seat: i64, step: i64) -> None:
        if self._marks is not None:
            self._marks[FIRST_SEAT + seat] = step

    def _forfeits(self) -> i64:
        mask: i64 = 0
        for fault in self._faults:
            mask |= bits.bit(fault.seat)
        return mask

    def _finish(self) -> tuple[bytes, bytes]:
        if self._marks is not None:
            self._clear_marks(self._marks, 0, 0)
        return self._rows.take()


def _ruled(game: i64, seats: list[int], rulings: Any) -> list[Fault]:
    retired: dict[int, int] = rulings.retired
    ruled: list[Fault] = list(rulings.incidents.get(game, ()))
    for seat, entrant in enumerate(seats):
        if entrant in retired and retired[entrant] <= game:
            ruled.append(_RETIRED._replace(seat=seat))
    return ruled


def _is_out(seat: i64, ruled: list[Fault]) -> bool:
    return any(fault.seat == seat and fault.step == 0 for fault in ruled)


def _placed(game: i64, seats: list[int], by_seat: dict[int, Fault]) -> list[Fault]:
    return [
        by_seat[seat]._replace(game=game, seat=seat, entrant=seats[seat])
        for seat in sorted(by_seat)
    ]
