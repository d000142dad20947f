"""Plays some of a run's games again, backwards and with each user's bot in a new process.

So a bot is found out if it reads the clock, or carries anything from one game to another, and so
is one whose play a rival has changed.
"""

import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from itertools import batched, chain, zip_longest
from threading import Event
from typing import NamedTuple

from cardsim.bots.python.classes import portable
from cardsim.errors import UsageError
from cardsim.runs.batches import Batch, Transcript, Witness
from cardsim.runs.conformance.preflight import chance_in_the_game
from cardsim.runs.faults import Breakdown, Ledger
from cardsim.runs.job import MOST_PROCESSES_IN_FLIGHT, Job
from cardsim.runs.play.contestant import FEW_WITNESSES, MANY_WITNESSES, witness
from cardsim.runs.workers import tasks
from cardsim.runs.workers.pool import lone_worker
from cardsim.runs.workers.process import Cancelled, Worker, WorkerLost

# The check goes on for the longer of some seconds and a share of the time that the run took.
_USUAL = 0.3, 0.05
_FOR_STATE = 3.0, 0.25


class Outcome(NamedTuple):
    """What a check found."""

    games: int  # How many were played again.
    differing: dict[int, int]  # Each entrant that was first to play differently, and in which game.


class Recheck:
    """Keeps a bot's first faults and games, and its last games."""

    def __init__(self, job: Job) -> None:
        self.job = each_alone(job)  # Pickled now, a class has none of the state that it gathers.
        self.worker: Worker | None = None
        self._shared = bool(job.sharing)
        self._faults: dict[int, list[Witness]] = defaultdict(list)
        self._games: dict[int, list[Witness]] = defaultdict(list)
        self.stateful: set[int] = set()
        self._began = self._ended = time.monotonic()

    def add(self, batch: Batch) -> None:
        """Takes the games that a batch has kept."""
        self._ended = time.monotonic()
        self.stateful |= {each.entrant for each in batch.usage if each.habits.keeps_state}
        for each in batch.witnesses:
            if each.faulted and len(self._faults[each.entrant]) < 2:
                self._faults[each.entrant].append(each)
            self._games[each.entrant].append(each)
        for entrant in {each.entrant for each in batch.witnesses}:
            late = MANY_WITNESSES if entrant in self.stateful else 3 * FEW_WITNESSES
            del self._games[entrant][FEW_WITNESSES:-late]

    def run(
        self, ledger: Ledger, cancelled: Event | None = None, keep: ExitStack | None = None
    ) -> Outcome:
        """Plays each bot's faults and last game again, and then others for as long as is fair.

        With `keep`, its `worker` stays open for more games until that is closed.
        """
        took = self._ended - self._began
        backwards = {entrant: kept[::-1] for entrant, kept in self._games.items()}
        essential = [w for n, kept in backwards.items() for w in (*self._faults[n], kept[0])]
        checked: set[int] = set()
        differing: dict[int, int] = {}
        rescored: set[int] = set()  # Those of them that made the same moves to another end.

        def check(worker: Worker, each: Witness) -> None:
            if not (each.game in checked or each.entrant in differing):
                again = played_again(worker, each.game, ledger)
                checked.update([each.game] if again else [])
                if again and (seat := _first_to_differ(each, again)) is not None:
                    differing.setdefault(again.seats[seat], each.game)
                elif again and self.job.settings.own_game and _ends_otherwise(each, again):
                    # A move's number is only its place in a list, which hides a change of cards.
                    differing.setdefault(again.seats[0], each.game)
                    rescored.add(again.seats[0])

        with ExitStack() as own, suppress(Cancelled):
            worker = self.worker = (keep or own).enter_context(lone_worker(self.job, cancelled))
            for each in essential:
                check(worker, each)
            for stateful, (seconds, share) in ((True, _FOR_STATE), (False, _USUAL)):
                deadline = time.monotonic() + max(seconds, share * took)
                lists = [kept for n, kept in backwards.items() if (n in self.stateful) == stateful]
                for each in _in_turns(lists):
                    if time.monotonic() > deadline or (cancelled and cancelled.is_set()):
                        break
                    check(worker, each)
        if differing and self.job.settings.own_game:
            self._blame_the_game(differing, bool(rescored))
        return Outcome(len(checked), differing)

    def _blame_the_game(self, differing: dict[int, int], rescored: bool) -> None:
        """Raises if it is the game that differs, and no bot."""
        event = f"Game {min(differing.values())} came out differently when it was played again."
        if found := chance_in_the_game(self.job.settings):
            raise Breakdown(f"{event} {found.problem}", found.remedy, found.detail)
        # Where no user's bot can reach them, only the game can change scores or shipped bots.
        is_no_bots = rescored or any(self.job.entrants[number].ours for number in differing)
        if is_no_bots and not self._shared:
            raise Breakdown(
                event,
                "A game must take all its chance from the rng that deal() is given. It must not "
                "read the clock, keep state between games, or go through a set of strings.",
            )


def each_alone(job: Job) -> Job:
    """The job with every user's bot in processes of its own, if it can be sent there."""
    entrants, movable = list(job.entrants), []
    crowded = len(job.models_that_meet) > MOST_PROCESSES_IN_FLIGHT  # They stay with each other.
    for number in job.sharing:
        with suppress(UsageError):
            entrants[number] = portable(entrants[number])
            movable += [] if crowded and entrants[number].batch_size else [number]
    return job._replace(entrants=entrants).parted(movable)


def played_again(
    worker: Worker, game: int, ledger: Ledger, must_load: bool = False
) -> Transcript | None:
    """One game of a run, or None if a new incident makes it no evidence."""
    rulings = ledger.rulings(worker.job.flight_of(game))
    try:
        again = worker.call(tasks.transcribe, game, rulings)
    except WorkerLost:
        return None
    known = rulings.incidents.get(game, [])
    news = [each for each in again.faults if each.incident and each not in known]
    for fault in (each for each in news if each.kind == "load" and must_load):
        raise UsageError(
            f"{worker.job.labels[fault.entrant]} loaded in the run, but now it {fault.cause}. "
            "Put back what it needs, or start a new run."
        )
    return None if news else again


def _first_to_differ(original: Witness, again: Transcript) -> int | None:
    new = witness(again.game, original.entrant, again.end, again.faults)
    for turn, ours, theirs in zip(again.end.history, new.moves, original.moves, strict=False):
        if ours != theirs:
            return turn.seat
    if len(new.moves) < len(original.moves) and new.faulted:  # This time it stopped sooner.
        return new.faulted[0]
    return min(
        {*original.faulted} - {*new.faulted} or {*new.faulted} - {*original.faulted}, default=None
    )


def _ends_otherwise(original: Witness, again: Transcript) -> bool:
    return again.end.over and again.end.scores != original.scores


def _in_turns(lists: list[list[Witness]]) -> list[Witness]:
    """Enough from each at a time to repay starting its processes."""
    runs = (batched(kept, 64, strict=False) for kept in lists)
    return list(chain.from_iterable(chain.from_iterable(zip_longest(*runs, fillvalue=()))))
