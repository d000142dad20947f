"""What a worker can be asked to do. Each task takes the worker's Desk first."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from cardsim.bots.entrant import Entrant
from cardsim.core.moves import Turn
from cardsim.runs.engine.beacon import FIRST_SEAT, LAYOUT, LOADING
from cardsim.runs.engine.dealer import Dealer
from cardsim.runs.faults import Fault
from cardsim.runs.job import Batch, Chunk, Job
from cardsim.runs.ledger import Rulings


class Desk:
    """What a worker keeps between tasks."""

    def __init__(self, job: Job, marks: Any) -> None:
        self.job = job
        self.marks = marks

    @cached_property
    def dealer(self) -> Dealer:
        """The dealer, which keeps the bots loaded."""
        return Dealer(self.job, self.marks)


def play(desk: Desk, chunk: Chunk) -> Batch | Fault:
    """Plays a chunk."""
    return desk.dealer.play(chunk)


def retell(desk: Desk, game: int, rulings: Rulings) -> list[Turn]:
    """Plays one game, and returns its moves. It returns none if a bot would not load here."""
    transcript = desk.dealer.transcribe(game, rulings)
    return (
        [] if any(fault.kind == "load" for fault in transcript.faults) else transcript.end.history
    )


def examine(desk: Desk, number: int, entrant: Entrant, grid: Sequence[dict[str, str]]) -> Any:
    """Tries out a file or a program, under the same watch as a game. Returns its Findings."""
    from cardsim.bots.diagnose.examine import examine

    LAYOUT.pack_into(desk.marks, 0, number)
    desk.marks[FIRST_SEAT] = LOADING
    try:
        return examine(desk.job.settings.rules, entrant, grid)
    finally:
        desk.marks[FIRST_SEAT] = 0
