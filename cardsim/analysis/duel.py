"""Compares two bots deal by deal, with an interval that stays valid however often it is read.

It is a confidence sequence after Waudby-Smith and Ramdas, "Estimating means of bounded random
variables by betting". Against each candidate value of the mean difference, a gambler stakes a
fixed fraction of their wealth on every deal. Were the candidate true, the bets would be fair, and
the wealth would ever grow 40-fold with a chance of at most 1 in 40. So a candidate is ruled out
once betting above it, or below it, has done that well.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from cardsim.analysis.intervals import ALPHA, Floats
from cardsim.analysis.results import Results, WholeDeals, shares, shares_by_position
from cardsim.runs.job import Job

Verdict = Literal["better", "worse", "equal", "unclear"]

FIRST_LOOK = 8  # Deals.

# The best stake depends on the bots, so the wealth is split between several.
_STAKES = np.array([0.95, 0.6, 0.3, 0.15, 0.06, 0.02, 0.005, 0.001])
_SPLIT = np.array([0.4, 0.2, 0.15, 0.1, 0.07, 0.04, 0.02, 0.02])
_EXAMPLES = 3


class Standing(NamedTuple):
    """What the deals so far say about A's win rate minus B's."""

    verdict: Verdict
    difference: float
    ci_low: float
    ci_high: float


class Gap(NamedTuple):
    """A deal on which the two fared differently."""

    deal: int
    difference: float
    game: int  # A's game in which it showed most. B's is the next.


class ConfidenceSequence:
    """An interval for the mean of values from -1 to 1."""

    def __init__(self) -> None:
        self._seen: Counter[float] = Counter()  # A difference in shares takes few values.

    def add(self, values: Floats) -> None:
        """Adds observations."""
        distinct, counts = np.unique(np.round(values, 9), return_counts=True)
        self._seen.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))

    def standing(self, margin: float) -> Standing:
        """The mean, its interval and the verdict."""
        if not self._seen:
            return Standing("unclear", 0.0, -1.0, 1.0)
        values, counts = np.array(sorted(self._seen.items())).T
        mean = math.fsum(values * counts) / math.fsum(counts)
        low, high = _lower_bound(values, counts, mean), -_lower_bound(-values, counts, -mean)
        close: Verdict = "equal" if -margin < low and high < margin else "unclear"
        verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else close
        return Standing(verdict, *(round(each, 6) + 0.0 for each in (mean, low, high)))


class RateSequences:
    """A confidence sequence for each of several rates from 0 to 1."""

    def __init__(self, rates: int) -> None:
        self._sequences = [ConfidenceSequence() for _ in range(rates)]

    def add(self, rates: Floats) -> None:
        """Adds a row for each deal."""
        for sequence, column in zip(self._sequences, rates.T, strict=True):
            sequence.add(2 * column - 1)

    def bounds(self) -> Floats:
        """A row for each rate, with the ends of its interval."""
        standings = [sequence.standing(0) for sequence in self._sequences]
        return np.array([((1 + each.ci_low) / 2, (1 + each.ci_high) / 2) for each in standings])


class Duel:
    """Follows a gauntlet of two entrants."""

    def __init__(self, job: Job) -> None:
        self.games_per_deal = job.schedule().games_per_deal
        self._margin = job.settings.margin or 0.0
        self._deals = WholeDeals(self.games_per_deal, job.settings.players)
        self._count = 0
        self._sequence = ConfidenceSequence()
        self.win_rates = RateSequences(2)  # A's, then B's.
        self.positions = RateSequences(job.settings.players)
        self.gaps: list[Gap] = []  # The widest so far.

    def add(self, results: Results) -> None:
        """Adds the next games."""
        deals, size = self._deals.add(results), self.games_per_deal
        own = own_shares(deals)
        self.win_rates.add(own.mean(axis=1))
        self.positions.add(shares_by_position(deals, shares(deals), size) / size)
        by_seat = own[:, :, 0] - own[:, :, 1]
        differences = np.round(by_seat.mean(axis=1), 9)
        self._sequence.add(differences)
        for row in np.argsort(-abs(differences), kind="stable")[:_EXAMPLES].tolist():
            if difference := float(differences[row]):
                deal, seat = self._count + row, int(np.argmax(by_seat[row] * difference))
                self.gaps.append(Gap(deal, difference, deal * size + 2 * seat))
        self.gaps = sorted(self.gaps, key=lambda gap: (-abs(gap.difference), gap.deal))[:_EXAMPLES]
        self._count += len(differences)

    def standing(self) -> Standing:
        """The state of the comparison."""
        return self._sequence.standing(self._margin)

    def looks(self, start: int, cap: int) -> Iterator[int]:
        """The numbers of games at which to decide. Being fixed, they are the same on any pool."""
        deals = FIRST_LOOK
        while (games := deals * self.games_per_deal) < cap:
            if games >= start:
                yield games
            deals += max(4, deals // 16)
        yield cap


def own_shares(deals: Results) -> Floats:
    """What each side won in a comparison's whole deals: by deal, by seat, and for A then B."""
    games, players = deals.shape
    # The games come in pairs, A's then B's, with the entrant one seat on in each pair.
    game = np.arange(games)
    own: Floats = shares(deals)[game, game // 2 % players]
    return own.reshape(-1, players, 2)


def _lower_bound(values: Floats, counts: Floats, mean: float) -> float:
    """The largest candidate that betting above it rules out. Wealth falls as candidates rise."""
    ruled_out, possible = -1.0, mean
    while possible - ruled_out > 1e-7:
        candidate = (ruled_out + possible) / 2
        growth = np.log1p(np.outer(_STAKES, (values - candidate) / (1 + candidate))) @ counts
        if np.logaddexp.reduce(growth + np.log(_SPLIT)) >= math.log(2 / ALPHA):
            ruled_out = candidate
        else:
            possible = candidate
    return ruled_out
