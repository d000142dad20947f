"""Plays many games at once, so that a PolicyPlayer makes a decision in each with one call.

A flight is the same game of each deal in a block of `Job.flight` deals, so no batch holds two views
of one deal. It is always played whole, whichever of its games was asked for. So its batches are the
same in any worker and in a replay, as they must be for a model whose rows affect each other.
"""

from time import perf_counter
from typing import Any, Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from cardsim.bots.python.models import Question, refusal
from cardsim.core.encoding import Encoding
from cardsim.core.position import Position
from cardsim.core.view import View
from cardsim.errors import GameError
from cardsim.runs import faults
from cardsim.runs.faults import Fault
from cardsim.runs.play.beacon import LAYOUT, note_process
from cardsim.runs.play.contestant import Contestant
from cardsim.runs.play.referee import Referee
from cardsim.runs.play.seating import Schedule


@final
class OpenGame:
    """A game that has begun, with a referee of its own."""

    def __init__(
        self, game: i64, deal: i64, first: i64, seats: list[int], end: Position, referee: Referee
    ) -> None:
        self.game: Final = game
        self.deal: Final = deal
        self.first: Final = first  # The seat that moved first.
        self.seats: Final = seats
        self.end: Final = end
        self.referee: Final = referee
        self.queues: list[_Queue | None] = []  # For each seat that has a model.
        self.luck = 0.0  # This and the next two are of the decision that it waits for.
        self.row: i64 = 0
        self.behind: OpenGame | None = None  # The next game to wait for that row.

    def view(self) -> View:
        """The one that it waits with."""
        view = self.referee.waiting
        assert view is not None
        return view


@final
class CallRows:
    """The rows of one call to a model."""

    def __init__(self, encoding: Encoding, width: i64) -> None:
        self._encoding: Final = encoding
        self._observations, self._masks = encoding.buffers(width)
        self._luck: Final[list[Any]] = [None] * int(width)
        self._first: i64 = -1

    def write(self, row: i64, view: View, luck: float) -> None:
        """Fills a blank row."""
        self._encoding._fill(view, self._observations, self._masks, row)
        self._luck[row] = luck
        self._first = row if self._first < 0 else self._first

    def question(self, signature: str) -> Any:
        """Blank rows become copies of the first that was written, so that each is a decision."""
        luck, first = self._luck, self._first
        observations: Any = self._observations
        masks: Any = self._masks
        size, actions = 4 * self._encoding.size, self._encoding.actions
        observation = observations[size * first : size * (first + 1)]
        mask = masks[actions * first : actions * (first + 1)]
        for row in range(i64(len(luck))):
            if luck[row] is None:
                luck[row] = luck[first]
                observations[size * row : size * (row + 1)] = observation
                masks[actions * row : actions * (row + 1)] = mask
        return Question(observations, masks, luck, signature)


@final
class _Queue:
    """The games that wait for one model. A deal always has the same row in its batches."""

    def __init__(self, bot: Contestant, model: Any, width: i64) -> None:
        self.bot: Final = bot
        self.model: Final[Any] = model  # A LocalModel, or the HostedBot of a process that has one.
        self.width: Final = width
        self.rows: Final[list[OpenGame | None]] = [None for _ in range(width)]
        self.filled: i64 = 0  # How many rows have a game.
        self.incident: Fault | None = None  # After one, the model is of no further use.

    def add(self, game: OpenGame) -> None:
        game.behind, ahead = None, self.rows[game.row]
        if ahead is None:
            self.rows[game.row] = game
            self.filled += 1
        else:
            while ahead.behind is not None:
                ahead = ahead.behind
            ahead.behind = game

    def take(self) -> list[OpenGame]:
        """The game in each row that has waited longest, so that none is left to finish alone."""
        batch: list[OpenGame] = []
        for game in self.rows:
            if game is not None:
                batch.append(game)
                self.rows[game.row] = game.behind
                self.filled -= i64(game.behind is None)
        return batch


@final
class Flights:
    """Plays the games of a job that has a PolicyPlayer. `marks` are a beacon's bytes, or None.

    `begin(game, referee, rulings)` gives an OpenGame, with a new referee in place of None.
    """

    def __init__(
        self, job: Any, bots: list[Contestant], begin: Any, marks: Any, debugging: bool
    ) -> None:
        settings = job.settings
        self._bots = bots
        self._begin: Any = begin
        self._schedule: Schedule = job.schedule()
        self._encoding: Encoding = settings.rules.encoding(settings.size)
        self._signature = self._encoding.signature
        self._length: i64 = job.flight
        self._batches: bool = job.has_batches
        self._marks: Any = marks
        self._clear_marks: Any = LAYOUT.pack_into
        self._has_own_game: bool = settings.own_game is not None  # Its code may fail at any step.
        self._debugging = debugging
        self._shown: i64 = -1  # The game on the beacon.
        self._spare: list[Referee] = []
        # By a flight's first game: those of its games that nobody has asked for yet.
        self._landed: dict[int, dict[int, OpenGame]] = {}
        self._rulings: Any = None  # Those that they were played under.
        self.deals: Any = None  # The range of them, while a flight's games are begun.
        self.makers: dict[object, Any] = {}  # What gives each model then, or why it cannot load.
        self.incident: OpenGame | None = None  # The first game of a flight to have a new one.
        self.is_between = True  # Whether to stop now would waste no part of a flight.

    def play(self, number: i64, rulings: Any, singly: bool) -> OpenGame:
        """A finished game, whose referee is good until the next call.

        Any `rulings` must cover its whole flight. With `singly` no other game shares its calls.
        """
        self.incident, self.is_between = None, True
        if rulings is not self._rulings:
            if rulings != self._rulings:
                self._landed = {}
            self._rulings = rulings
        step = self._schedule.games_per_deal
        first = number - self._schedule.deal_of(number) % self._length * step
        landed = None if singly else self._landed.get(first)
        if (landed is None or number not in landed) and not singly and self._flies(number):
            landed = self._fly(first, number)
        if landed is not None and number in landed:
            game = landed.pop(number)
            self.is_between = not landed
        else:
            game = self._open(number)
            self.finish(game, self._batches and self._may_share(game.seats))
        self._spare.append(game.referee)
        return game

    def finish(self, game: OpenGame, padded: bool) -> None:
        """Plays a game by itself, with calls of one row unless they are to be `padded`."""
        self._shown = game.game
        queues: dict[object, _Queue] = {}
        self._seat(game, queues, padded)
        self._land(queues, None)

    def _may_share(self, seats: list[int]) -> bool:
        """A user's ordinary bot may keep a game's state in globals, so it is in one at a time."""
        has_model = False
        for entrant in seats:
            bot = self._bots[entrant]
            if not (bot.ours or bot.batch_size):
                return False
            has_model = has_model or bot.batch_size != 0
        return has_model

    def _flies(self, number: i64) -> bool:
        """A game that has had a hang or a crash is left out of its flight."""
        rulings = self._rulings
        is_ruled = rulings is not None and int(number) in rulings.incidents
        return self._batches and not is_ruled and self._may_share(self._schedule.seats(number))

    def _open(self, number: i64) -> OpenGame:
        begin = self._begin
        game: OpenGame = begin(number, self._spare.pop() if self._spare else None, self._rulings)
        return game

    def _fly(self, first: i64, wanted: i64) -> dict[int, OpenGame]:
        step, deal = self._schedule.games_per_deal, self._schedule.deal_of(first)
        games: dict[int, OpenGame] = {}
        queues: dict[object, _Queue] = {}
        self.deals = range(deal, deal + self._length)
        try:
            for place in range(self._length):
                if self._flies(number := first + place * step):
                    try:
                        game = games[number] = self._open(number)
                    except GameError:
                        continue
                    self._seat(game, queues, True)
        finally:
            self.deals, self.makers = None, {}
        self._shown = -1
        self._land(queues, games)
        for game in games.values():
            if game.referee.faults and any(f.incident for f in game.referee.faults.values()):
                self.incident = game
                return {number: each for number, each in games.items() if number == wanted}
        # The looks of a comparison or a search end in the middle of a flight for each table.
        self._landed.pop(first, None)
        self._landed = {key: left for key, left in self._landed.items() if left}
        if len(self._landed) >= 2 * self._schedule.sides:
            del self._landed[next(iter(self._landed))]
        self._landed[first] = games
        return games

    def _seat(self, game: OpenGame, queues: dict[object, _Queue], padded: bool) -> None:
        for seat in range(game.end.players):
            bot, queue = self._bots[game.seats[seat]], None
            if bot.batch_size and (model := game.referee.player(seat)) is not None:
                key = bot.instance(game.seats, seat)
                if (queue := queues.get(key)) is None:
                    queue = queues[key] = _Queue(bot, model, bot.batch_size if padded else i64(1))
            game.queues.append(queue)
        self._queue_up(game)

    def _queue_up(self, game: OpenGame) -> None:
        view = game.referee.waiting
        if view is not None:
            queue = game.queues[view._seat]
            assert queue is not None
            game.luck, game.row = view._rng.random(), game.deal % queue.width
            queue.add(game)
        else:
            game.queues = []

    def _land(self, queues: dict[object, _Queue], flight: dict[int, OpenGame] | None) -> None:
        """Asks the model that most games wait for, until all are over.

        One in which a user's game fails leaves its flight, to fail by itself when it is asked for.
        """
        while True:
            fullest: _Queue | None = None
            for queue in queues.values():
                if queue.filled > (i64(0) if fullest is None else fullest.filled):
                    fullest = queue
            if fullest is None:
                return
            batch = fullest.take()
            answers = self._answers(fullest, batch)
            for game in batch:
                try:
                    self._resume(game, answers[game.row])
                except GameError:
                    if flight is None:
                        raise
                    del flight[game.game]
                else:
                    self._queue_up(game)

    def _answers(self, queue: _Queue, batch: list[OpenGame]) -> list[object]:
        """An action or a Fault for each row. A call that fails is split up, to lay the blame.

        Where a model draws on a global generator, only a single row can have its own stream.
        """
        answers, drew = self._call(queue, batch, queue.width)
        if drew or (len(batch) > 1 and isinstance(answers[0], Fault)):
            queue.bot.draws = queue.bot.draws or drew
            for game in batch:
                answers[game.row] = (
                    self._call(queue, [game], 1)[0][0]
                    if drew
                    else self._answers(queue, [game])[game.row]
                )
        return answers

    def _call(self, queue: _Queue, batch: list[OpenGame], width: i64) -> tuple[list[object], bool]:
        if queue.incident is not None:
            return [queue.incident for _ in range(width)], False
        bot, first, rows = queue.bot, batch[0], CallRows(self._encoding, width)
        for game in batch:
            if self._has_own_game:
                self._show(game)
            rows.write(game.row if width > 1 else i64(0), game.view(), game.luck)
        question = rows.question(self._signature)
        self._show(first)
        if bot.remote:
            note_process(self._marks, first.end.turn, bot.isolated, queue.model.pid)
        first.referee.announce(first.end.turn)
        began, drew = perf_counter(), False
        try:
            actions, drew = queue.model.answer(question)
        except BaseException as error:
            fault = faults.raised(error, 0, self._debugging)
            queue.incident = fault if fault.incident else None
            return [fault for _ in range(width)], False
        finally:
            bot.watch.add(perf_counter() - began, 0 if drew else len(batch))
        return actions, drew and width > 1

    def _resume(self, game: OpenGame, answer: object) -> None:
        referee, view = game.referee, game.view()
        if self._has_own_game:
            self._show(game)
        elif game.game != self._shown:
            self._shown = -1  # Shipped bots are about to leave their marks under another's number.
        if isinstance(answer, int) and 0 <= answer < int(self._encoding.actions):
            move = self._encoding._number(view, answer)
            if move >= 0:
                return referee.resume(game.end, move)
        if isinstance(answer, Fault):
            return referee.resume_without(game.end, replace(answer, step=referee.step))
        cause = refusal(self._encoding, view, answer)
        return referee.resume_without(game.end, Fault("illegal", cause, referee.step))

    def _show(self, game: OpenGame) -> None:
        if self._marks is not None and game.game != self._shown:
            self._shown = game.game
            self._clear_marks(self._marks, 0, int(game.game))
