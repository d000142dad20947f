"""Enters bots for a run or a keyboard game, trying each where it may safely hang or crash."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from cardsim.bots.diagnose.examine import Finding, failed
from cardsim.bots.entrant import Entrant
from cardsim.bots.loader import Loader
from cardsim.bots.python.generators import generators_restored
from cardsim.bots.python.importing import importing
from cardsim.bots.select import labels
from cardsim.bots.select.lineup import Lineup, Strategy
from cardsim.core.game import Game
from cardsim.core.rng import Streams
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings, checked_settings
from cardsim.runs.workers import tasks
from cardsim.runs.workers.process import ProcessWorker, WorkerLost


@contextmanager
def open_lineup(settings: Settings, forgive: bool = True) -> Iterator[Lineup]:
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


@contextmanager
def keyboard_bots(
    strategies: Sequence[Strategy], game: Game, seed: int
) -> Iterator[list[tuple[str, Callable[[], Any]]]]:
    """A label and a maker for each bot, in the order given, loaded into this process."""
    with open_lineup(checked_settings(game.name, 2, 1, seed)) as lineup:
        lineup.add(strategies)
        found = [each.entrant for strategy in strategies for each in lineup.find(strategy)]
    # Each seat needs a name of its own, so a bot that is seated twice is numbered.
    named = [each._replace(label=each.label or labels.plain_label(each)) for each in found]
    with closing(Loader(game)) as loader, generators_restored():
        bots = [loader.load(entrant) for entrant in found]
        for seeder in {seeder for bot in bots for seeder in bot.seeders}:
            seeder(Streams(seed, "globals").stream(0).word() >> 32)
        yield [
            (each.label, bot.make) for each, bot in zip(labels.distinct(named), bots, strict=True)
        ]
