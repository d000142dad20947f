"""Plays one setting after another on the same deals, with the same workers."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future

import numpy as np
from msgspec.structs import replace

from cardsim.analysis.intervals import Floats
from cardsim.analysis.measures import Measure
from cardsim.analysis.results import by_side, unpack
from cardsim.bots.files import with_habits
from cardsim.bots.select.lineup import isolation_hint
from cardsim.errors import BotFault
from cardsim.runs.batches import Batch, Chunk
from cardsim.runs.checks.determinism import each_alone
from cardsim.runs.faults import Fault, Ledger, Spoilt
from cardsim.runs.job import Job
from cardsim.runs.workers.pool import LocalPool, Pool, arranged
from cardsim.runs.workers.scheduler import Scheduler
from cardsim.tuning.space import Setting


class Failure(Exception):
    """The bot broke a rule, raised, hung or crashed with one setting."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Arena:
    """The job is a gauntlet whose first entrant, the only one ranked, takes each setting.

    `to_come` is how many settings are left, by which it judges how many workers will help.
    `files` has the hashes of each entrant's data, and takes those that it goes on to read.
    """

    def __init__(
        self, job: Job, workers: int | None, to_come: int, files: list[dict[str, str]]
    ) -> None:
        self.sides = job.settings.size.sides
        self.deals = job.settings.games // self.sides
        self._job, self._workers, self._to_come = arranged(job, workers), workers, to_come
        self._pool = LocalPool(self._job, workers)
        self._files = files

    def close(self) -> None:
        """Ends the workers."""
        self._pool.close()

    def play(
        self, setting: Setting, looks: list[int], on_games: Callable[[int], None]
    ) -> Iterator[Floats]:
        """What each deal so far was worth to the bot, at each of these numbers of deals.

        Raises Failure for a fault of that bot, and BotFault for one of an opponent.
        """
        job, sides = self._job, self.sides
        pool = _WithParameters(self._pool, job.entrants[0].parameters | setting, self._to_come)
        scheduler, worth = Scheduler(pool, job, Ledger()), np.empty(0)
        for deals in looks:
            packed = bytearray()
            try:
                for batch in scheduler.play(len(worth) * sides, deals * sides):
                    if batch is not None:
                        self._check(batch)
                        packed += batch.packed
                        on_games(batch.games.stop)
            except Spoilt:
                if not self._part_bots():
                    raise
                yield from self.play(setting, [n for n in looks if n >= deals], on_games)
                return
            yield (worth := np.concatenate([worth, self._worth(bytes(packed))]))

    def _worth(self, packed: bytes) -> Floats:
        settings = self._job.settings
        sides = by_side(unpack(packed, settings.players), self.sides)
        values = Measure(settings.measure, settings).as_played(sides)
        return np.asarray(values[sides["entrant"] == 0].reshape(-1, self.sides).mean(axis=1))

    def _check(self, batch: Batch) -> None:
        for usage in (each for each in batch.usage if each.habits.data):
            number, habits = usage.entrant, usage.habits
            old = replace(self._job.entrants[number], data=self._files[number])
            self._files[number] = with_habits(old, habits.data, habits.writable).data
        if fault := batch.stopped_by:
            if fault.entrant == 0:
                raise Failure(fault)
            rival = self._job.entrants[fault.entrant]
            lines = (
                f"In game {fault.game}, the opponent {rival.label} {fault.cause}"
                + isolation_hint(rival, fault.cause),
                fault.detail.rstrip(),
                "Mend it, or choose another --against.",
            )
            raise BotFault("\n".join(filter(None, lines)))

    def _part_bots(self) -> bool:
        """As in a run, a fault that may be a rival's doing is tried with each bot on its own."""
        before, self._job = self._job, each_alone(self._job)
        if parted := self._job.sharing != before.sharing:
            self._pool.close()
            self._pool = LocalPool(self._job, self._workers)
        return parted


class _WithParameters:
    """The arena's pool for one setting. It takes the workers that all the settings can use."""

    def __init__(self, pool: Pool, parameters: Setting, to_come: int) -> None:
        self._pool, self._parameters, self._to_come = pool, parameters, to_come

    def slots(self, seconds: float) -> int:
        return self._pool.slots(seconds * self._to_come)

    def submit(self, chunk: Chunk) -> Future[Batch | Fault]:
        return self._pool.submit(chunk._replace(parameters=self._parameters))

    def close(self) -> None:
        """The workers go on to the next setting."""
