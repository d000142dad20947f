"""What a worker can be asked to do. Each task takes the worker's WorkerState first."""

from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.bots.entrant import Entrant
from cardsim.runs.batches import Batch, Chunk, Transcript
from cardsim.runs.faults import Fault, Rulings
from cardsim.runs.job import Job
from cardsim.runs.play.beacon import FIRST_SEAT, LAYOUT, LOADING, note_process
from cardsim.runs.play.runner import GameRunner

if TYPE_CHECKING:
    from cardsim.bots.remote.pool import BotPool
    from cardsim.bots.remote.protocol import Report


class WorkerState:
    """What a worker keeps between tasks. Without `marks`, a person is watching the bots."""

    def __init__(self, job: Job, marks: Any) -> None:
        self.job = job
        self.marks = marks
        self.has_remote = any(entrant.remote for entrant in job.entrants)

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


def play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    """Plays a chunk."""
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
    return state.runner.transcribe(game, rulings)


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
            return process.report() if isinstance(process, HostedBot) else process.greet()
        finally:
            state.marks[FIRST_SEAT] = 0
