"""The bots that a learner plays against, loaded so that games in progress cannot disturb them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.models import refusal
from cardsim.bots.remote.protocol import RemoteFault
from cardsim.bots.select.lineup import isolation_hint
from cardsim.core.encoding import Encoding
from cardsim.errors import BotFault, UsageError
from cardsim.runs import faults
from cardsim.runs.faults import Fault
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import FIRST_SEAT, LAYOUT, LOADING, note_process
from cardsim.runs.play.contestant import Contestant
from cardsim.runs.play.flights import CallRows
from cardsim.runs.training.tables import LEARNER, Table
from cardsim.runs.workers.inline import InlineWorker
from cardsim.runs.workers.process import WorkerLost
from cardsim.runs.workers.tasks import WorkerState

MOST_PROCESSES = 64


class _Loaded(NamedTuple):
    bot: Contestant
    process: Any  # None for a bot in this process.


class Opponents:
    """A bot may keep a game in globals. So each table has its own copy of a file or a pickled
    class, and each seat its own process for a bot that plays apart. All the tables share a model.

    Users' bots are watched as in a run, and `marks` are then the beacon's bytes.
    """

    def __init__(self, job: Job, tables: int) -> None:
        self._job, size = job, job.settings.size
        self.entries = [n for n, each in enumerate(job.entrants) for _ in range(each.entries)]
        apart = [each for each in job.entrants if each.remote and not each.batch_size]
        if (each_table := len(apart) * (size.players - size.team)) * tables > MOST_PROCESSES:
            fewer = f"Use at most {MOST_PROCESSES // each_table} environments"
            raise UsageError(
                f"{apart[0].label} plays in a process for each seat, and {tables} environments "
                f"would need {each_table * tables} of them. "
                f"{fewer if each_table <= MOST_PROCESSES else 'Choose fewer opponents'}, or pass "
                "trust=True for Python bots that you trust."
            )
        self._loaded: dict[tuple[int, ...], _Loaded] = {}
        self._worker = None if job.all_ours else InlineWorker(job)
        self._state: Any = self._worker and self._worker.call(lambda state: state)
        self.marks: Any = self._state and self._state.marks
        self._tables: list[Table] = []
        self._seated: dict[int, list[tuple[int, _Loaded]]] = {}  # By place: those with processes.

    def watched[T](self, tables: list[Table], task: Callable[[], T]) -> T:
        """Does what may call bots. A bot that passes a limit is a BotFault."""
        self._tables = tables
        if self._worker is None:
            return task()

        def work(_: WorkerState) -> T:
            try:
                return task()
            finally:
                LAYOUT.pack_into(self.marks, 0, 0)

        try:
            return self._worker.call(work)
        except WorkerLost as loss:
            raise self.blame(loss.fault.game, loss.fault.seat, loss.fault) from None

    def announce(self, place: int) -> None:
        """Shows on the beacon which table is about to call its bots."""
        if self.marks is not None:
            LAYOUT.pack_into(self.marks, 0, place)
            for seat, (bot, process) in self._seated.get(place, ()):
                note_process(self.marks, seat, bot.isolated, process.pid)

    def seat(self, place: int) -> None:
        """Gives a table's referee the bots for the game that has just been prepared."""
        table, seated = self._tables[place], []
        for seat, number in enumerate(table.seats):
            if number != LEARNER:
                bot, process = loaded = self._bot(place, seat, number)
                make = bot.make if process is None else process.new_player
                table.referee.seat(seat, make, bot.methods, bot.local, None, bool(bot.batch_size))
                seated += [(seat, loaded)] * (process is not None)
        self._seated[place] = seated
        self.announce(place)

    def _bot(self, place: int, seat: int, number: int) -> _Loaded:
        entrant = self._job.entrants[number]
        key: tuple[int, ...] = (number,)
        if not entrant.batch_size and (entrant.remote or not (entrant.ours or entrant.live)):
            key += (place,)
        if entrant.remote:  # No process may see two hands of a game.
            key += (self._tables[place].seats[:seat].count(number),)
        if key not in self._loaded:
            try:
                self._load(key, entrant, place, seat)
            except BaseException as error:
                if entrant.remote and not isinstance(error, RemoteFault):
                    raise
                fault = faults.raised(error, 0, self.marks is None)
                raise self.blame(place, seat, fault) from None
        return self._loaded[key]

    def _load(self, key: tuple[int, ...], entrant: Entrant, place: int, seat: int) -> None:
        bot = Contestant(key[0], entrant)
        if self.marks is not None:
            LAYOUT.pack_into(self.marks, 0, place)
            self.marks[FIRST_SEAT + seat] = LOADING
        if entrant.remote:
            bot.methods = self._state.processes.methods(entrant)
            process = self._state.processes.new_process(entrant)
            self._loaded[key] = _Loaded(bot, process)
            note_process(self.marks, seat, bot.isolated, process.pid)
            process.greet()
        else:
            bot.load(self._job.settings.rules)
            self._loaded[key] = _Loaded(bot, None)

    def ask_models(self, places: list[int], encoding: Encoding) -> list[int]:
        """Answers those of some games that wait for a PolicyPlayer. Returns those that end."""
        over: list[int] = []
        while places:
            queues: dict[Any, list[int]] = {}
            for place in places:
                table = self._tables[place]
                for seat, fault in table.referee.faults.items():
                    raise self.blame(place, seat, fault)
                if table.referee.waiting is None:
                    over.append(place)
                elif table.view() is None:
                    queues.setdefault(table.referee.player(table.position.turn), []).append(place)
            places = [place for queue in queues.values() for place in queue]
            for model, queue in queues.items():
                first = self._tables[queue[0]]
                rows = self._job.entrants[first.seats[first.position.turn]].batch_size
                for start in range(0, len(queue), rows):
                    self._ask(model, queue[start : start + rows], rows, encoding)
        return sorted(over)

    def _ask(self, model: Any, places: list[int], rows: int, encoding: Encoding) -> None:
        tables = [self._tables[place] for place in places]
        views: list[Any] = [table.referee.waiting for table in tables]
        call = CallRows(encoding, rows)
        for row, view in enumerate(views):
            call.write(row, view, view.rng.random())
        question = call.question(encoding.signature)
        self.announce(places[0])
        tables[0].referee.announce(views[0].seat)
        try:
            actions, _ = model.answer(question)
        except BaseException as error:
            raise self.blame(places[0], views[0].seat, faults.raised(error, 0, False)) from None
        for place, table, view, action in zip(places, tables, views, actions, strict=False):
            try:
                move = encoding._legal_number(view, action)
            except UsageError:
                fault = Fault("illegal", refusal(encoding, view, action), 0)
                raise self.blame(place, view.seat, fault) from None
            self.announce(place)
            table.referee.resume(table.position, move)

    def blame(self, place: int, seat: int, fault: Fault) -> BotFault:
        """The error for a bot's fault."""
        entrant = self._job.entrants[self._tables[place].seats[seat]]
        cause = fault.cause + isolation_hint(entrant, fault.cause)
        who = f"In environment {place}, {entrant.label.removesuffix(' (opponent)')} (seat {seat})"
        return BotFault(f"{who} {cause}\n{fault.detail}".strip())

    def close(self) -> None:
        """Ends the bots' processes."""
        loaded, self._loaded = self._loaded, {}
        for _, process in loaded.values():
            if process is not None:
                with suppress(OSError):  # A watchdog may have ended it.
                    process.close()
        if self._worker is not None:
            self._worker.reset()
