"""Keeps many games in flight, so that a PolicyPlayer makes a decision in each with one call.

A network's floats may depend on the shape of its batch and on the row. So a batch always has the
same shape, and a deal always the same row. A decision then gets the answer that it would get alone,
whichever games are in flight with it, and no batch holds two views of one deal.
"""

from time import perf_counter
from typing import Any, Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from cardsim.bots.python.models import DRAWS, MIXES, Question, refusal
from cardsim.core.encoding import Encoding
from cardsim.core.position import Position
from cardsim.core.view import View
from cardsim.runs import faults
from cardsim.runs.faults import Fault
from cardsim.runs.play.beacon import LAYOUT, note_process
from cardsim.runs.play.contestant import Contestant
from cardsim.runs.play.referee import Referee

MOST_IN_FLIGHT: Final = 1024

_BRIEF: Final = 0.1  # Seconds for the games that are in flight together.
_FIRST_CHECKS: Final = 48  # Answers that are asked for again alone, to see that they are the same.
_CHECK_EVERY: Final = 64  # Calls, after those.


@final
class Flight:
    """A game that has begun."""

    def __init__(
        self, game: i64, deal: i64, first: i64, seats: list[int], end: Position, referee: Referee
    ) -> None:
        self.game: Final = game
        self.deal: Final = deal
        self.first: Final = first  # The seat that moved first.
        self.seats: Final = seats
        self.end: Final = end
        self.referee: Final = referee
        self.luck = 0.0  # For the decision that it waits for.


@final
class _Queue:
    """The games that wait for one model, by their row in its batches."""

    def __init__(self, bot: Contestant, model: Any, width: i64) -> None:
        self.bot: Final = bot
        self.model: Final[Any] = model  # A LocalModel, or the HostedBot of a process that has one.
        self.width: Final = width
        self.rows: Final[list[list[Flight]]] = [[] for _ in range(width)]
        self.filled: i64 = 0  # How many rows have a game.
        self.incident: Fault | None = None  # After one, the model is of no further use.

    def add(self, flight: Flight) -> None:
        row = self.rows[flight.deal % self.width]
        self.filled += i64(not row)
        row.append(flight)

    def take(self) -> list[Flight]:
        """A game from each row. It is the latest, which is still in the processor's cache."""
        batch: list[Flight] = []
        for row in self.rows:
            if row:
                batch.append(row.pop())
                self.filled -= i64(not row)
        return batch


@final
class Flights:
    """Answers the games that wait for a PolicyPlayer. `marks` are a beacon's bytes, or None."""

    def __init__(
        self, bots: list[Contestant], encoding: Encoding, marks: Any, debugging: bool
    ) -> None:
        self.capacity: i64 = 1  # How many games to begin before they are all finished.
        self._bots = bots
        self._encoding = encoding
        self._signature = encoding.signature
        self._marks: Any = marks
        self._clear_marks: Any = LAYOUT.pack_into
        self._debugging = debugging
        self._queues: dict[object, _Queue] = {}
        self._shown: i64 = -1  # The game on the beacon.
        self._widest: i64 = max([bot.batch_size for bot in bots])
        self._in_batches = 0.0  # Seconds that more games in flight would not have added to.

    def add(self, flight: Flight) -> None:
        """Takes on a game that has just begun."""
        self._shown = flight.game
        for entrant in flight.seats:
            bot = self._bots[entrant]
            # Such a bot may keep a game's state in globals, so it must be in one game at a time.
            if not (bot.ours or bot.batch_size):
                return self.finish(flight)
        return self._queue_up(flight)

    def finish(self, flight: Flight) -> None:
        """Plays a game that has just begun to its end, with a call of one row for each decision."""
        self._shown = flight.game
        while flight.referee.waiting is not None:
            queue = _Queue(self._bot_of(flight), self._model_of(flight), 1)
            self._resume(flight, self._alone(queue, flight))

    def land(self) -> None:
        """Plays all the games in flight to their end."""
        self._shown = -1
        while True:
            fullest: _Queue | None = None
            for queue in self._queues.values():
                if queue.filled > (i64(0) if fullest is None else fullest.filled):
                    fullest = queue
            if fullest is None:
                break
            batch = fullest.take()
            answers = self._answers(fullest, batch)
            for place, flight in enumerate(batch):
                self._resume(flight, answers[place])
                self._queue_up(flight)
        self._queues = {}

    def learn(self, games: i64, seconds: float) -> None:
        """Sets the capacity by how long some games took. It has no bearing on their results."""
        has_room = self._in_batches > seconds / 2
        if seconds < _BRIEF or (has_room and self.capacity < self._widest):
            self.capacity = min(max(self.capacity, 4 * games), i64(MOST_IN_FLIGHT))
        elif seconds > 10 * _BRIEF and not has_room:
            self.capacity = max(self.capacity // 2, i64(1))
        self._in_batches = 0.0

    def _queue_up(self, flight: Flight) -> None:
        if flight.referee.waiting is not None:
            model = self._model_of(flight)
            queue = self._queues.get(model)
            if queue is None:
                bot = self._bot_of(flight)
                queue = self._queues[model] = _Queue(bot, model, bot.batch_size)
            queue.add(flight)

    def _bot_of(self, flight: Flight) -> Contestant:
        return self._bots[flight.seats[flight.end.turn]]

    def _model_of(self, flight: Flight) -> object:
        """The model that a game has come to wait for. The decision's luck is drawn now."""
        flight.luck = _view_of(flight)._rng.random()
        return flight.referee.player(flight.end.turn)

    def _answers(self, queue: _Queue, batch: list[Flight]) -> list[object]:
        """An action or a Fault for each. If a call fails, each is asked alone, to lay the blame."""
        bot = queue.bot
        if len(batch) > 1 and not bot.unbatched:
            answers = self._call(queue, batch, queue.width)
            if not (isinstance(answers[0], Fault) or bot.unbatched):
                self._check(queue, batch, answers)
                if not bot.unbatched:
                    return answers
        return [self._alone(queue, flight) for flight in batch]

    def _check(self, queue: _Queue, batch: list[Flight], answers: list[object]) -> None:
        """Finds out a model whose answer for one row depends on the others."""
        bot = queue.bot
        bot.calls += 1
        size: i64 = len(batch)
        wanted = max(_FIRST_CHECKS - bot.checks, i64(bot.calls % _CHECK_EVERY == 0))
        for _ in range(min(wanted, size)):
            bot.checks += 1
            place = bot.checks % size
            # As text, since NaN is not equal to itself.
            if repr(self._call(queue, [batch[place]], queue.width, False)[0]) != repr(
                answers[place]
            ):
                bot.unbatched = bot.unbatched or MIXES
                return

    def _alone(self, queue: _Queue, flight: Flight) -> object:
        """Where a model draws on a global generator, only a single row can have its own stream."""
        if queue.width > 1 and queue.bot.unbatched != DRAWS:
            answer = self._call(queue, [flight], queue.width)[0]
            if queue.bot.unbatched != DRAWS:
                return answer
        return self._call(queue, [flight], 1)[0]

    def _call(
        self, queue: _Queue, batch: list[Flight], width: i64, counts: bool = True
    ) -> list[object]:
        if queue.incident is not None:
            return [queue.incident for _ in batch]
        bot, first = queue.bot, batch[0]
        question = self._question(batch, width)
        self._show(first)
        if bot.remote:
            note_process(self._marks, first.end.turn, bot.isolated, queue.model.pid)
        first.referee.announce(first.end.turn)
        began = perf_counter()
        try:
            actions, drew = queue.model.answer(question)
        except BaseException as error:
            fault = faults.raised(error, 0, self._debugging)
            queue.incident = fault if fault.incident else None
            return [fault for _ in batch]
        finally:
            seconds = perf_counter() - began
            bot.watch.add(seconds, len(batch) * counts)
        if drew and width > 1:
            bot.unbatched = DRAWS
        elif width > 1 and not bot.unbatched:
            self._in_batches += seconds
        by_row: list[object] = actions
        return [by_row[flight.deal % width] for flight in batch]

    def _question(self, batch: list[Flight], width: i64) -> Any:
        """Rows that no game has are copies of the first game's, so that each is a real decision."""
        encoding = self._encoding
        observations, masks = encoding.buffers(width)
        luck = [batch[0].luck] * int(width)
        sources = [int(batch[0].deal % width)] * int(width)
        for flight in batch:
            row = flight.deal % width
            if flight.end.own_state() is not None:  # Its own code may do the encoding, and fail.
                self._show(flight)
            encoding._fill(_view_of(flight), observations, masks, row)
            luck[row], sources[row] = flight.luck, int(row)
        question: Any = Question(observations, masks, luck, self._signature)
        if len(batch) < width:
            question.copy_rows(sources)
        return question

    def _resume(self, flight: Flight, answer: object) -> None:
        referee, view = flight.referee, _view_of(flight)
        self._show(flight)
        if isinstance(answer, Fault):
            return referee.resume_without(flight.end, replace(answer, step=referee.step))
        if isinstance(answer, int) and 0 <= answer < int(self._encoding.actions):
            move = self._encoding._number(view, answer)
            if move >= 0:
                return referee.resume(flight.end, move)
        cause = refusal(self._encoding, view, answer)
        return referee.resume_without(flight.end, Fault("illegal", cause, referee.step))

    def _show(self, flight: Flight) -> None:
        if self._marks is not None and flight.game != self._shown:
            self._shown = flight.game
            self._clear_marks(self._marks, 0, int(flight.game))


def _view_of(flight: Flight) -> View:
    view = flight.referee.waiting
    assert view is not None
    return view
