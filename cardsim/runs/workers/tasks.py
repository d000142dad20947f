"""What a worker can be asked to do. Each task takes the worker's WorkerState first."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.errors import GameError
from cardsim.games import KNOWN
from cardsim.games.custom.files.loading import load
from cardsim.runs.batches import Batch, Chunk, Course, Transcript
from cardsim.runs.faults import Breakdown, Fault, Rulings
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import (
    FIRST_SEAT,
    LAYOUT,
    LOADING,
    NO_GAME,
    current_game,
    note_process,
)
from cardsim.runs.play.runner import GameRunner

if TYPE_CHECKING:
    from cardsim.bots.remote.pool import BotPool
    from cardsim.bots.remote.protocol import Report


class WorkerState:
    """What a worker keeps between tasks. Without `marks`, a person is watching the bots."""

    def __init__(self, job: Job, marks: Any) -> None:
        self.job = job
        self.marks = marks

    @property
    def has_remote(self) -> bool:
        """Whether any bot plays in processes of its own."""
        return any(entrant.remote for entrant in self.job.entrants)

    def load_game(self) -> None:
        """Loads a user's game, unless this process has it."""
        if (own := self.job.settings.own_game) and own.key not in KNOWN:
            LAYOUT.pack_into(self.marks, 0, NO_GAME)
            with game_blamed(self):
                load(own.source)
            LAYOUT.pack_into(self.marks, 0, 0)

    @cached_property
    def processes(self) -> BotPool:
        """Those of the bots that play apart."""
        from cardsim.bots.remote.pool import BotPool

        settings = self.job.settings
        return BotPool(settings.rules, settings.players, settings.memory, self.marks is not None)

    @cached_property
    def runner(self) -> GameRunner:
        """The runner, which keeps the bots loaded."""
        return GameRunner(self.job, self.marks, self.processes if self.has_remote else None)

    def close(self) -> None:
        """Ends the bots' processes."""
        if "processes" in vars(self):
            self.processes.close()


@contextmanager
def game_blamed(state: WorkerState) -> Iterator[None]:
    """Adds to a GameError the number of the game in which it came."""
    try:
        yield
    except GameError as error:
        if state.marks is None:
            raise
        game = current_game(state.marks)
        raise Breakdown.in_game(game, error.problem, error.remedy, error.detail) from None


def take_on(state: WorkerState, job: Job) -> None:
    """Forgets the bots, and keeps what starts their processes, for a job at the same table."""
    if "processes" in vars(state):
        state.processes.clear()
    vars(state).pop("runner", None)
    state.job = job


def play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    """Plays a chunk."""
    job = state.job
    if chunk.parameters is not None and chunk.parameters != job.entrants[0].parameters:
        bot = replace(job.entrants[0], parameters=chunk.parameters)
        take_on(state, job._replace(entrants=[bot, *job.entrants[1:]]))
    with game_blamed(state):
        return _play(state, chunk)


def _play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    with _ready_for_many(state):
        outcome = state.runner.play(chunk)
    if isinstance(outcome, Batch) and any(entrant.isolated for entrant in state.job.entrants):
        from cardsim.bots.remote.sandbox import gaps

        return outcome._replace(gaps=gaps())
    return outcome


def _ready_for_many(state: WorkerState) -> AbstractContextManager[None]:
    if not state.has_remote:
        return nullcontext()
    # In a gauntlet the next chunk is another entrant's. Otherwise it needs them all again.
    job = state.job
    state.processes.trim(0 if job.is_gauntlet else len(job.entrants) + job.settings.players)
    return state.processes.on_one_core()


def courses(state: WorkerState, games: list[int], rulings: Rulings) -> tuple[list[Course], bytes]:
    """Plays some games for their moves."""
    with game_blamed(state), _ready_for_many(state):
        return state.runner.courses(games, rulings)


def transcribe(state: WorkerState, game: int, rulings: Rulings) -> Transcript:
    """Plays one game."""
    if state.has_remote:
        state.processes.trim()
    with game_blamed(state):
        return state.runner.transcribe(game, rulings)


def examine(
    state: WorkerState, number: int, entrant: Entrant, grid: Sequence[dict[str, str]]
) -> Report | None:
    """Tries out a bot in a new process, under the same watch as a game. Raises RemoteFault."""
    from cardsim.bots.remote.client import HostedBot

    LAYOUT.pack_into(state.marks, 0, number)
    with closing(state.processes.new_process(entrant, list(grid))) as process:
        note_process(state.marks, 0, entrant.isolated, process.pid)
        state.marks[FIRST_SEAT] = LOADING
        try:
            return process.first_report() if isinstance(process, HostedBot) else process.greet()
        finally:
            state.marks[FIRST_SEAT] = 0
