"""What a worker can be asked to do. Each task takes the worker's WorkerState first."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from cardsim.bots.entrant import Entrant
from cardsim.core.moves import Turn
from cardsim.runs.faults import Fault, Rulings
from cardsim.runs.job import Batch, Chunk, Job
from cardsim.runs.play.beacon import FIRST_SEAT, LAYOUT, LOADING
from cardsim.runs.play.runner import GameRunner


class WorkerState:
    """What a worker keeps between tasks."""

    def __init__(self, job: Job, marks: Any) -> None:
        self.job = job
        self.marks = marks

    @cached_property
    def runner(self) -> GameRunner:
        """The runner, which keeps the bots loaded."""
        return GameRunner(self.job, self.marks)


def play(state: WorkerState, chunk: Chunk) -> Batch | Fault:
    """Plays a chunk."""
    return state.runner.play(chunk)


def play_again(state: WorkerState, game: int, rulings: Rulings) -> list[Turn]:
    """Plays one game, and returns its moves. It returns none if a bot would not load here."""
    transcript = state.runner.transcribe(game, rulings)
    return (
        [] if any(fault.kind == "load" for fault in transcript.faults) else transcript.end.history
    )


def examine(
    state: WorkerState, number: int, entrant: Entrant, grid: Sequence[dict[str, str]]
) -> Any:
    """Tries out a file or a program, under the same watch as a game. Returns its Findings."""
    from cardsim.bots.diagnose.examine import examine

    LAYOUT.pack_into(state.marks, 0, number)
    state.marks[FIRST_SEAT] = LOADING
    try:
        return examine(state.job.settings.rules, entrant, grid)
    finally:
        state.marks[FIRST_SEAT] = 0
