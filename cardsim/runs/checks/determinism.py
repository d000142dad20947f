"""Plays a few of a run's games again, backwards, to catch bots that do not reproduce."""

from collections import defaultdict
from contextlib import suppress
from itertools import zip_longest
from threading import Event

from cardsim.bots.diagnose.lint import reseeds
from cardsim.errors import UsageError
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Batch, Job, Witness
from cardsim.runs.workers import tasks
from cardsim.runs.workers.pool import lone_worker, shippable
from cardsim.runs.workers.process import WorkerLost

EARLY = LATE = 4  # Games kept for each user's bot.


class SpotCheck:
    """Keeps some early and some late games of each bot."""

    def __init__(self, job: Job) -> None:
        self._job = job
        # Pickled now, a class has none of the state that it will gather.
        with suppress(UsageError):
            self._job = shippable(job)
        self._kept: dict[int, list[Witness]] = defaultdict(list)

    def add(self, batch: Batch) -> None:
        """Takes the games that a batch has kept."""
        for entrant, witness in batch.witnesses.items():
            kept = self._kept[entrant]
            kept.append(witness)
            del kept[EARLY:-LATE]

    def culprits(self, ledger: Ledger, cancelled: Event | None = None) -> dict[str, int]:
        """The label of each bot that was first to play differently, with the game's number."""
        job, schedule = self._job, self._job.schedule()
        users = [kept for number, kept in self._kept.items() if not job.entrants[number].ours]
        sample = users or [kept[-1:] for kept in self._kept.values()][:3]
        histories = dict(witness for kept in sample for witness in kept)
        found: dict[str, int] = {}
        with lone_worker(job, cancelled) as worker:
            for game in sorted(histories, reverse=True):
                if cancelled and cancelled.is_set():
                    break
                try:
                    again = worker.call(tasks.play_again, game, ledger.rulings(game, game + 1))
                except WorkerLost as loss:
                    seats = [loss.fault.seat] if loss.fault.seat >= 0 else []
                else:
                    pairs = zip_longest(histories[game], again or histories[game])
                    seats = [(old or new).seat for old, new in pairs if old != new]
                if seats:
                    table = [job.entrants[number] for number in schedule.seats(game)]
                    spoilers = [] if job.settings.isolate else list(filter(reseeds, table))
                    found |= {each.label: game for each in spoilers or [table[seats[0]]]}
        return found
