"""Samples the choices of a decision until the best is clear, or the work allowed is done."""

import math
import pickle
import time
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

from cardsim.analysis.choice import GROWTH, Race, Result, Verdict
from cardsim.bots.select.lineup import isolation_hint
from cardsim.core.moves import GIVE
from cardsim.core.rng import Streams
from cardsim.core.view import View
from cardsim.display.progress import Progress
from cardsim.errors import BotFault, CardsimError
from cardsim.runs import rollouts
from cardsim.runs.faults import Breakdown, Fault, blamed_on_the_game
from cardsim.runs.workers.process import Worker, WorkerLost
from cardsim.search.paired import Choice

# Work is in the units of cardsim.runs.rollouts, of which a million take about a second.
MODEL_WORK = 1.1e6
OTHER_WORK = 2.5e6  # With bots, or where the game's own Python plays.
SLOWEST = 60.0  # Seconds after which there is no further look, whatever the count of work says.

_CHAINS, _FEW_CHAINS = 32, 12
_FIRST_LOOK = 256  # Deals of each chain, where a fifth of the work pays for them.
_LONGEST_LAP = 128  # Deals of each chain in one task.
_MOST_CHOICES, _FINALISTS = 60, 8  # More than the first are sifted down to the second.


class Weighed(NamedTuple):
    """What came of the sampling."""

    choices: list[Choice]  # Those that were in the race.
    legal: int  # How many there were before any sifting.
    results: list[Result]
    verdict: Verdict
    risk: float  # The most that the first of the results may give up.
    margin: float
    timed_out: bool


def choices_of(view: View) -> list[Choice]:
    """Each legal move, or each set of cards that may be given."""
    numbers, cards = view._numbers(), view.legal.to_list()
    counts = range(1, len(cards) + 1) if view._kind == GIVE else ()
    return list(combinations(numbers, next((n for n in counts if view.allows(cards[:n])), 1)))


class Weighing:
    """One decision's sampling, on a worker whose job has the bots, if there are any."""

    def __init__(self, worker: Worker, view: View, effort: float, progress: bool | None) -> None:
        self._worker, self._view, self._progress = worker, view, progress
        self._settings = settings = worker.job.settings
        self._has_bots = bool(worker.job.entrants)
        is_slow = self._has_bots or settings.rules.own_state
        self._work = effort * (OTHER_WORK if is_slow else MODEL_WORK)
        self._deadline = time.monotonic() + max(effort, 1) * SLOWEST
        self._streams = Streams(settings.seed, "analyse")
        self._series = self._chains = self._deals = 0

    def weigh(self, made: Choice, margin: float | None) -> Weighed:
        """Races the choices. One that was `made` is in the race whatever its prospects."""
        choices = legal = choices_of(self._view)
        if len(legal) > _MOST_CHOICES:
            choices = sorted({*self._sifted(legal), *filter(None, [made])})
        deals = self._work / self._cost(choices[0], self._has_bots) / len(choices)
        chains = _CHAINS if deals > 2 * _CHAINS else _FEW_CHAINS
        race = self._begin(len(choices), chains, self._has_bots, margin)
        more, spent, timed_out = min(max(int(deals / 5 / chains), 1), _FIRST_LOOK), 0.0, False
        games = 0
        with Progress(0, math.ceil(deals * len(choices)), self._progress) as bar:
            while not timed_out:
                for done in range(0, more, _LONGEST_LAP):
                    each = min(more - done, _LONGEST_LAP)
                    lap = self._lap([choices[n] for n in race.running], each)
                    race.add(lap.rows, each)
                    spent += each * chains * len(lap.rows) * lap.work
                    bar.reach(games := games + each * chains * len(lap.rows))
                is_settled, more = race.look(), math.ceil(race.each * (GROWTH - 1))
                coming = more * chains * len(race.running) * lap.work
                if is_settled or spent + coming > self._work:
                    break
                timed_out = time.monotonic() > self._deadline
        return Weighed(choices, len(legal), race.results(), *race.verdict(), race.margin, timed_out)

    def _sifted(self, choices: list[Choice]) -> list[Choice]:
        """The best few, by the game's own model. Each round keeps a third, on deals of its own."""
        rounds = math.ceil(math.log(len(choices) / _FINALISTS, 3))
        games = self._work / 2 / rounds / self._cost(choices[0], False)
        chains = min(max(int(games / len(choices)), 2), _CHAINS)
        race = self._begin(len(choices), chains, False, None)
        while len(race.running) > _FINALISTS:
            each = max(int(games / len(race.running) / chains), 1)
            race.add(self._lap([choices[n] for n in race.running], each).rows, each)
            race.running = race.ranked()[: max(len(race.running) // 3, _FINALISTS)]
        return [choices[number] for number in race.running]

    def _cost(self, choice: Choice, with_bots: bool) -> float:
        """The work of one game, from a few that count for nothing else."""
        self._begin(1, 1, with_bots, None)
        return self._lap([choice], 3).work

    def _begin(self, choices: int, chains: int, with_bots: bool, margin: float | None) -> Race:
        view, stream = pickle.dumps(self._view), self._streams.stream(self._series).state
        self._series, self._chains = self._series + 1, chains
        self._call(rollouts.begin, rollouts.Sampling(view, stream, chains, with_bots))
        return Race(choices, chains, self._settings.size, self._settings.measure, margin)

    def _lap(self, choices: list[Choice], each: int) -> rollouts.Lap:
        lap = self._call(rollouts.play_lap, choices, each, self._deals)
        self._deals += each * self._chains
        if isinstance(lap, Fault):
            raise self._blame(lap)
        return lap

    def _call[T](self, task: Callable[..., T], *arguments: Any) -> T:
        try:
            return self._worker.call(task, *arguments)
        except WorkerLost as loss:
            raise self._blame(loss.fault) from None
        except Breakdown as error:
            raise blamed_on_the_game(error, self._settings, "The analysis stopped") from None

    def _blame(self, fault: Fault) -> CardsimError:
        job = self._worker.job
        if fault.seat < 0:
            return CardsimError(f"A worker {fault.cause}. Is the machine out of memory?")
        entrant = job.entrants[job.schedule().seats(fault.game)[fault.seat]]
        cause = fault.cause + isolation_hint(entrant, fault.cause)
        return BotFault(
            f"In a sampled game, {entrant.label} (seat {fault.seat}) {cause}\n"
            + f"{fault.detail.rstrip()}\n" * bool(fault.detail)
            + "The earlier moves of that game were the position's, and not the bot's own."
        )
