"""Tries out users' files and programs in a worker, where an import may safely hang or crash."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cardsim.bots.diagnose.examine import Finding, failed
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.importing import importing
from cardsim.bots.select.lineup import Lineup
from cardsim.errors import UsageError
from cardsim.runs import tasks
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings
from cardsim.runs.workers import ProcessWorker, WorkerLost


@contextmanager
def scouted(settings: Settings, forgive: bool = True) -> Iterator[Lineup]:
    """An empty line-up that examines what is added to it. Under forfeit it may forgive failures."""
    if importing.get():  # Were the file to enter itself, each import would start another.
        raise UsageError('A bot\'s file must start runs only under `if __name__ == "__main__":`.')
    worker = ProcessWorker(Job(settings, []))
    numbers = itertools.count()

    def examine(entrant: Entrant, grid: Sequence[dict[str, str]]) -> list[Finding]:
        try:
            found: list[Finding] = worker.call(tasks.examine, next(numbers), entrant, grid)
        except WorkerLost as loss:
            return [failed(entrant, loss.fault.cause)]
        if settings.isolate:
            worker.reset()
        return found

    try:
        yield Lineup(settings.rules, examine, forgive and settings.on_fault == "forfeit")
    finally:
        worker.reset()
