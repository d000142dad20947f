"""Plays sampled positions to their end in a worker: by the game's model, or with a job's bots."""

import pickle
from contextlib import ExitStack
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cardsim.core.view import View
from cardsim.runs.faults import Fault
from cardsim.runs.job import Job
from cardsim.runs.workers.tasks import WorkerState, game_blamed
from cardsim.search.paired import Choice, PairedDeals, Totals

# Work is counted and not timed, so that a seed always gives the same answer. These are about the
# microseconds that each thing takes.
_GAME, _MOVE = 2.0, 0.2
_OWN_GAME, _OWN_MOVE = 30.0, 5.0  # Where the game's own Python plays.
_SEATING = 8.0
_HERE, _APART, _PROGRAM = 2.0, 12.0, 50.0  # A bot's decision.
_WORD = 0.05  # A random number that a bot draws, since many are the mark of search.


class Sampling(NamedTuple):
    """One series of deals."""

    view: bytes  # Pickled, as a worker can read it only once it has loaded the game.
    stream: int
    chains: int
    with_bots: bool


class Lap(NamedTuple):
    """What came of some more deals."""

    rows: list[list[list[int]]]  # The `Totals` of each choice.
    work: float  # For one game, in about microseconds.


class _Series:
    def __init__(self, sampling: Sampling) -> None:
        self.chains, self.with_bots = sampling.chains, sampling.with_bots
        self.view: View = pickle.loads(sampling.view)
        self.view.rng.state = sampling.stream
        self.deals = PairedDeals(self.view, self.chains, not self.with_bots)
        self.moves = self.deals.moves_left()


_series: WeakKeyDictionary[WorkerState, _Series] = WeakKeyDictionary()


def begin(state: WorkerState, sampling: Sampling) -> None:
    """A task that starts a series of deals."""
    with game_blamed(state):
        _series[state] = _Series(sampling)


def play_lap(state: WorkerState, choices: list[Choice], each: int, first: int) -> Lap | Fault:
    """A task that tries the choices on `each` more deals of every chain, numbered from `first`."""
    series = _series[state]
    with game_blamed(state), ExitStack() as stack:
        if not series.with_bots:
            totals = series.deals.play(choices, each)
            return Lap([t.rows() for t in totals], _engine_work(state.job, series.moves))
        if state.has_remote:
            stack.enter_context(state.processes.on_one_core())
        return _with_bots(state, series, choices, each, first)


def _with_bots(
    state: WorkerState, series: _Series, choices: list[Choice], each: int, first: int
) -> Lap | Fault:
    """One choice meets all the deals before the next does, so that a process meets each once."""
    deals, view, chains, job = series.deals, series.view, series.chains, state.job
    runner, sides = state.runner, job.settings.size.sides
    starts = [deals.deal(n % chains)._rewound(deals.rng) for n in range(chains * each)]
    totals, words = [Totals(chains) for _ in choices], 0
    for choice, total in zip(choices, totals, strict=True):
        for number, (start, past) in enumerate(starts):
            game = (first + number) * sides + view.seat % sides  # It seats our bot at our side.
            if fault := runner.play_on(end := start.copy(), [*past, *choice], game):
                return fault
            total.add(number % chains, end, view.seat)
            words += runner.words_drawn()
    moves = series.moves + len(starts[0][1])
    work = _engine_work(job, moves) + _SEATING + moves * _decision_work(job)
    return Lap([t.rows() for t in totals], work + _WORD * words / (len(choices) * len(starts)))


def _engine_work(job: Job, moves: float) -> float:
    return _OWN_GAME + _OWN_MOVE * moves if job.settings.rules.own_state else _GAME + _MOVE * moves


def _decision_work(job: Job) -> float:
    return max(
        _PROGRAM if e.kind == "program" else _APART if e.remote else _HERE for e in job.entrants
    )
