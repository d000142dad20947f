"""Times each decision of users' bots, for `cardsim check`."""

from collections.abc import Callable
from contextlib import closing
from time import perf_counter
from typing import Any, NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.bots.loader import Bot, Loader
from cardsim.core.game import Game
from cardsim.core.view import View
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Batch, Chunk
from cardsim.runs.play.runner import GameRunner
from cardsim.runs.workers.tasks import WorkerState


class Trial(NamedTuple):
    """Some games, and how long the entrant thought."""

    batches: list[Batch]
    fault: Fault | None
    seconds: list[float]  # For each decision.


def trial(state: WorkerState, games: int, seconds: float) -> Trial:
    """A worker's task: plays until it has enough games, runs out of time or meets a fault."""
    loader = _TimingLoader(state.job.settings.rules)
    batches: list[Batch] = []
    deadline = perf_counter() + seconds
    with closing(GameRunner(state.job, state.marks, loader)) as runner:
        for game in range(games):
            outcome = runner.play(Chunk(game, game + 1, Ledger().rulings(game, game + 1)))
            if isinstance(outcome, Fault):
                return Trial(batches, outcome, loader.seconds)
            batches.append(outcome)
            if outcome.stopped_by or perf_counter() > deadline:
                break
    return Trial(batches, batches[-1].stopped_by, loader.seconds)


class _TimingLoader(Loader):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.seconds: list[float] = []

    def load(self, entrant: Entrant) -> Bot:
        bot = super().load(entrant)
        if entrant.opponent:
            return bot
        return Bot(lambda: _Timed(bot.make(), self.seconds), bot.seeders, [])


class _Timed:
    def __init__(self, player: Any, seconds: list[float]) -> None:
        self._player = player
        self._seconds = seconds

    def __getattr__(self, decision: str) -> Callable[[View], object]:
        return self._decide

    def _decide(self, view: View) -> object:
        began = perf_counter()
        answer = view.ask(self._player)
        self._seconds.append(perf_counter() - began)
        return answer
