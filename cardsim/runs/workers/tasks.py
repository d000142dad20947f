"""What a worker can be asked to do. Each task takes the worker's WorkerState first."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.bots.entrant import Entrant
from cardsim.core.rng import Rng, Streams
from cardsim.errors import CardsimError, GameError
from cardsim.games import KNOWN
from cardsim.games.custom.loading import load
from cardsim.games.custom.source import Source
from cardsim.runs.batches import Batch, Chunk, Transcript
from cardsim.runs.faults import Breakdown, Fault, Rulings
from cardsim.runs.job import Job
from cardsim.runs.own_game import RANDOM_GAMES
from cardsim.runs.play.beacon import (
    FIRST_SEAT,
    LAYOUT,
    LOADING,
    NO_GAME,
    current_game,
    note_process,
)
from cardsim.runs.play.runner import GameRunner
from cardsim.usercode.installed import is_installed

if TYPE_CHECKING:
    from cardsim.bots.remote.pool import BotPool
    from cardsim.bots.remote.protocol import Report


class WorkerState:
    """What a worker keeps between tasks. Without `marks`, a person is watching the bots."""

    def __init__(self, job: Job, marks: Any) -> None:
        self.job = job
        self.marks = marks
        self.has_remote = any(entrant.remote for entrant in job.entrants)

    def load_game(self) -> None:
        """Loads a user's game, unless this process has it."""
        if (own := self.job.settings.own_game) and own.key not in KNOWN:
            LAYOUT.pack_into(self.marks, 0, NO_GAME)
            with _game_blamed(self):
                load(own.source)
            LAYOUT.pack_into(self.marks, 0, 0)

    @cached_property
    def processes(self) -> "BotPool":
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
def _game_blamed(state: WorkerState) -> Iterator[None]:
    """Adds to a GameError the number of the game in which it came."""
    try:
        yield
    except GameError as error:
        if state.marks is None:
            raise
        game = current_game(state.marks)
        raise Breakdown.in_game(game, error.problem, error.remedy, error.detail) from None


def play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    """Plays a chunk."""
    with _game_blamed(state):
        return _play(state, chunk)


def _play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    if not state.has_remote:
        return state.runner.play(chunk)
    from cardsim.bots.remote.sandbox import gaps

    # In a gauntlet the next chunk is another entrant's. Otherwise it needs them all again.
    job = state.job
    state.processes.trim(0 if job.is_gauntlet else len(job.entrants) + job.settings.players)
    with state.processes.on_one_core():
        outcome = state.runner.play(chunk)
    if isinstance(outcome, Batch) and any(entrant.isolated for entrant in job.entrants):
        return outcome._replace(gaps=gaps())
    return outcome


def transcribe(state: WorkerState, game: int, rulings: Rulings) -> Transcript:
    """Plays one game."""
    if state.has_remote:
        state.processes.trim()
    with _game_blamed(state):
        return state.runner.transcribe(game, rulings)


def try_game(state: WorkerState, source: Source) -> None:
    """Does with a user's game what the caller is about to do in its own process."""
    LAYOUT.pack_into(state.marks, 0, NO_GAME)
    opened = _files_opened()
    game = load(source)
    with suppress(CardsimError):  # The caller may want only a table that works.
        game.deal(game.size(game.tables()[0]), Rng(0))
    for path in opened[:] if source.kind != "package" else []:
        is_near = any(map(path.resolve().is_relative_to, (source.root, Path.cwd())))
        if is_near and path.is_file() and not is_installed(path):
            raise GameError(
                f"The game reads {path.name}, which a run could not keep or send to its workers.",
                "Put that data in the game's file, or in a .py file that it imports.",
            )


def _files_opened() -> list[Path]:
    """A list that gets each file but code that is read from now on. The process must end soon."""
    opened: list[Path] = []

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            path, is_read = Path(arguments[0]), not arguments[2] & os.O_WRONLY
            is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
            if is_read and not is_hidden and path.suffix.lower() not in (".py", ".pyc"):
                opened.append(path)

    sys.addaudithook(hear)
    return opened


def play_at_random(state: WorkerState) -> list[int]:
    """The scores in games with no bots. They are the same for every run at this table."""
    game, size = state.job.settings.rules, state.job.settings.size
    streams, scores = Streams(0, "trial"), []
    for number in range(RANDOM_GAMES):
        position = game.deal(size, rng := streams.stream(number))
        while not position.over:
            position._record(position._random_move(rng))
        scores += position.scores
    return scores


def examine(
    state: WorkerState, number: int, entrant: Entrant, grid: Sequence[dict[str, str]]
) -> "Report | None":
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
