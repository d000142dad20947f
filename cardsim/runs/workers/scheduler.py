"""Hands chunks to a pool, and gives back the results in game order.

A process of a bot may meet each deal only once. So where there are such bots, a chunk takes the
same game from each of many deals, and one new process serves for all of them. It is the same
where there is a PolicyPlayer, whose flights hold one game of each deal. A ruling on one game of
a flight may change the others, so they are given out, and given back, together.
"""

import heapq
import logging
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cardsim.runs.batches import Batch, Chunk, merged
from cardsim.runs.faults import Breakdown, Fault, Ledger, Spoilt
from cardsim.runs.job import Job
from cardsim.runs.workers.pool import Pool
from cardsim.runs.workers.process import Cancelled

CHUNK_SECONDS = 0.2  # Long enough to hide the messages, and short enough to keep a bar moving.
MOST_SEATS = 150_000  # In one chunk, which bounds memory.
MOST_AHEAD = 1_000_000  # Seats in one round of chunks that each skip games.
ROUND_SECONDS = 2.0  # What an interruption may lose, unless starting the bots takes longer.
GRACE = 100  # Games' worth of its time budget that a bot may be ahead.


class Scheduler:
    """Sizes chunks by the speed seen so far, and replays any that a later ruling has outdated.

    Unless `budgeted` is set, it leaves time budgets to the record.
    """

    def __init__(self, pool: Pool, job: Job, ledger: Ledger, budgeted: bool = True) -> None:
        self._pool = pool
        self._job = job
        self._ledger = ledger
        self._budgeted = budgeted
        self._schedule = job.schedule()
        remote = any(entrant.remote for entrant in job.entrants)
        self._step = int(self._schedule.games_per_deal) if remote or job.has_policies else 1
        self._largest = max(min(MOST_SEATS, MOST_AHEAD // self._step) // job.settings.players, 1)
        # Where all meet all, one bot's incident outdates every chunk, so they start small.
        self._steady = remote and job.is_gauntlet
        self._size = self._largest if self._steady else 1
        self._seconds_a_game = 0.0
        self._seconds = 0.0
        self._spent: dict[int, float] = defaultdict(float)  # Beyond each entrant's budget.
        self._waiting: list[tuple[int, int]] = []  # A heap of the ranges that nobody is playing.
        self._finished: list[tuple[Chunk, Batch]] = []
        self._unbatched: set[int] = set()  # The PolicyPlayers of which that has been said.
        self.most_slots = 1

    @property
    def ahead(self) -> int:
        """How many games are played, but wait for earlier ones."""
        return sum(len(batch.games) for _, batch in self._finished)

    def play(self, start: int, stop: int) -> Iterator[Batch | None]:
        """Batches that cover the range, ending early with one that a fault stopped.

        While waiting it yields None several times a second, so that the caller can give up.
        If a user's game breaks down, that is raised once the games before it have been yielded.
        """
        waiting = self._waiting = [(game, stop) for game in range(start, stop)[: self._step]]
        running: dict[Future[Batch | Fault], Chunk] = {}
        last: Batch | Breakdown | None = None
        while start < stop:
            left = stop - start - sum(bisect_left(b.games, stop) for _, b in self._finished)
            slots = self._pool.slots(self._seconds + self._seconds_a_game * left)
            self.most_slots = max(self.most_slots, slots)
            # If one chunk is slow, the rest may get only so far ahead of it.
            while waiting and waiting[0][0] < stop and len(running) < slots:
                is_crowded = len(self._finished) > 8 * slots + 2 * self._step
                if is_crowded and waiting[0][0] not in self._job.flight_of(start):
                    break
                chunk = self._cut(stop, math.ceil(max(left, 1) / slots))
                running[self._pool.submit(chunk)] = chunk
            for future in wait(running, 0.1, FIRST_COMPLETED).done:
                batch = self._take(chunk := running.pop(future), future)
                if isinstance(batch, Breakdown):
                    broken = batch.game
                    if broken not in chunk.games:  # It has taken the others of its flight along.
                        broken = self._job.flight_of(broken).start
                    if broken < stop:
                        stop, last = max(broken, start), batch
                elif batch and batch.stopped_by and batch.stopped_by.game < stop:
                    stop = batch.stopped_by.game
                    witnesses = [each for each in batch.witnesses if each.game == stop]
                    last = Batch(
                        range(stop, stop), stopped_by=batch.stopped_by, witnesses=witnesses
                    )
            unplayed = [chunk.games.start for chunk in running.values()]
            reached = min([stop, *unplayed, *(first for first, _ in waiting[:1])])
            if reached < stop:
                reached = max(self._job.flight_of(reached).start, start)
            yield self._deliver(range(start, reached)) if reached > start else None
            start = reached
        if isinstance(last, Breakdown):
            raise last
        yield last

    def _cut(self, stop: int, fair_share: int) -> Chunk:
        """Takes a chunk off the front of the earliest waiting range."""
        first, end = heapq.heappop(self._waiting)
        left = range(first, min(end, stop), self._step)
        whole = self._job.whole_flights(left[: min(self._size, fair_share)])
        games = left[: bisect_left(left, whole.stop)]
        self._put_back(games.stop, end)
        return self._chunk(games)

    def _chunk(self, games: range) -> Chunk:
        seated = self._schedule.seats(games.start) if self._step > 1 else ()
        rulings = self._ledger.rulings(self._job.whole_flights(games), seated)
        return Chunk(games, rulings, min(1, ROUND_SECONDS / self._step))

    def _put_back(self, first: int, end: int) -> None:
        if first < end:
            heapq.heappush(self._waiting, (first, end))

    def _take(self, chunk: Chunk, future: Future[Batch | Fault]) -> Batch | Breakdown | None:
        """Deals with what came of a chunk. Returns its batch if that stands, or its breakdown."""
        try:
            outcome = future.result() if chunk == self._chunk(chunk.games) else None
        except Cancelled:
            outcome = None
        except Breakdown as breakdown:
            self._put_back(chunk.games.start, chunk.games.stop)
            return breakdown
        if isinstance(outcome, Batch):
            self._learn(outcome)
            outcome = self._overtime(outcome) or outcome
        if not isinstance(outcome, Batch):
            self._put_back(chunk.games.start, chunk.games.stop)
            if outcome:
                self._rule_on(outcome)
            return None
        if outcome.games:
            self._finished.append((chunk, outcome._replace(stopped_by=None)))
        self._put_back(outcome.games.stop, chunk.games.stop)
        return outcome

    def _rule_on(self, incident: Fault) -> None:
        if self._job.may_be_harmed(incident.entrant):
            raise Spoilt(f"{self._job.labels[incident.entrant]} {incident.cause}")
        self._ledger.add(incident)
        if self._step > 1 and not self._steady:
            self._size = max(1, self._size // 16)
        for entry in list(self._finished):
            if entry[0] != self._chunk(entry[0].games):
                self._finished.remove(entry)
                self._put_back(entry[1].games.start, entry[1].games.stop)

    def _overtime(self, batch: Batch) -> Fault | None:
        for usage in batch.usage if self._budgeted else ():
            who, game = usage.entrant, usage.last_game
            if (budget := self._job.settings.budget_of(self._job.entrants[who])) < math.inf:
                self._spent[who] += usage.seconds - budget * usage.games
                if self._spent[who] > GRACE * budget and who not in self._ledger.retirements():
                    cause = f"thought for over {budget:g} s a game; do less or raise --time-budget"
                    seat = self._schedule.seats(game).index(who)
                    return Fault("overtime", cause, 0, "", game, seat, who, incident=True)
        return None

    def _deliver(self, games: range) -> Batch:
        ready, later = [], []
        for chunk, batch in self._finished:
            if batch.games[0] >= games.stop:
                later.append((chunk, batch))
            elif batch.games[-1] < games.stop:
                ready.append(batch)
            else:
                head, tail = batch.split(games.stop)
                ready.append(head)
                later.append((chunk, tail))
        self._finished = later
        return merged(ready, games)

    def _learn(self, batch: Batch) -> None:
        for usage in batch.usage:
            if usage.unbatched and usage.entrant not in self._unbatched:
                self._unbatched.add(usage.entrant)
                label = self._job.labels[usage.entrant]
                logging.getLogger("cardsim").warning(f"{label} will be slow: {usage.unbatched}")
        if games := len(batch.games):
            self._seconds += batch.seconds
            self._seconds_a_game = max(batch.seconds, 1e-6) / games
            if self._step == 1:
                fitting = int(CHUNK_SECONDS / self._seconds_a_game)
                self._size = max(1, min(fitting, 16 * self._size, self._largest))
            elif not self._steady:
                self._size = min(max(self._size, 2 * games), self._largest)
