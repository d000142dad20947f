"""Compares two bots deal by deal, with an interval that stays valid however often it is read.

It is a confidence sequence after Waudby-Smith and Ramdas, "Estimating means of bounded random
variables by betting". Against each candidate value of the mean difference, a gambler stakes a
fixed fraction of their wealth on every deal. Were the candidate true, the bets would be fair, and
the wealth would ever grow 40-fold with a chance of at most 1 in 40. So a candidate is ruled out
once betting above it, or below it, has done that well.

Scores have no known bounds, so the worst and the best of the run stand in for them.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from cardsim.analysis.intervals import ALPHA, Floats, Line
from cardsim.analysis.measures import Scale, measures_of
from cardsim.analysis.results import Results, WholeDeals, by_position, by_side
from cardsim.runs.job import Job
from cardsim.runs.settings import MeasureName

Verdict = Literal["better", "worse", "equal", "unclear"]

FIRST_LOOK = 8  # Deals.

# The best stake depends on the bots, so the wealth is split between several.
_STAKES = np.array([0.95, 0.6, 0.3, 0.15, 0.06, 0.02, 0.005, 0.001])
_SPLIT = np.array([0.4, 0.2, 0.15, 0.1, 0.07, 0.04, 0.02, 0.02])
_EXAMPLES = 3
_RATES = Scale()


class Standing(NamedTuple):
    """What the deals so far say about A's figure minus B's."""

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
    """An interval for the mean of values that a line brings within -1 to 1."""

    def __init__(self) -> None:
        # By value and forfeits. A deal's result takes few values.
        self._seen: Counter[tuple[float, float]] = Counter()

    def add(self, terms: Floats) -> None:
        """Adds observations. A second row has their forfeits."""
        values, *others = np.round(np.atleast_2d(terms), 9)
        forfeits = others[0] if others else np.zeros(len(values))
        for lost in np.unique(forfeits).tolist():
            distinct, counts = np.unique(values[forfeits == lost], return_counts=True)
            for value, count in zip(distinct.tolist(), counts.tolist(), strict=True):
                self._seen[value, lost] += count

    def interval(self, line: Line) -> tuple[float, float, float]:
        """The mean along the line, and the two ends of its interval."""
        if not self._seen:
            return 0.0, -1.0, 1.0
        values, forfeits, counts = np.array(sorted((*key, n) for key, n in self._seen.items())).T
        values = np.clip(line.slope * (values + line.charge * forfeits) + line.offset, -1, 1)
        mean = math.fsum(values * counts) / math.fsum(counts)
        return mean, _lower_bound(values, counts, mean), -_lower_bound(-values, counts, -mean)

    def standing(self, margin: float, scale: Scale = _RATES) -> Standing:
        """For differences between values on the scale: the mean, its interval and the verdict."""
        mean, low, high = self.interval(scale.line(0))
        least, most = sorted((low * scale.span, high * scale.span))
        close: Verdict = "equal" if self._seen and -margin < least and most < margin else "unclear"
        verdict: Verdict = "better" if low > 0 else "worse" if high < 0 else close
        return Standing(verdict, *(round(n, 6) + 0.0 for n in (mean * scale.span, least, most)))


class RateSequences:
    """A confidence sequence for each of several means on one scale."""

    def __init__(self, rates: int) -> None:
        self._sequences = [ConfidenceSequence() for _ in range(rates)]

    def add(self, terms: Floats) -> None:
        """Adds a row for each deal. A second layer has forfeits."""
        for column, sequence in enumerate(self._sequences):
            sequence.add(terms[..., column])

    def bounds(self, scale: Scale = _RATES) -> Floats:
        """The lower ends of the intervals, and the upper ones."""
        line = scale.line(scale.worst, -1, 2)
        _, low, high = (1 + np.array([each.interval(line) for each in self._sequences]).T) / 2
        return scale.bounds(low, high)


class Duel:
    """Follows a gauntlet of two entrants."""

    def __init__(self, job: Job) -> None:
        self.games_per_deal = job.schedule().games_per_deal
        self._settings = settings = job.settings
        self._sides = settings.size.sides
        self._deals = WholeDeals(self.games_per_deal, settings.players)
        self._count = 0
        self._measures = measures_of(settings)
        self._by = self._measures[settings.measure]
        self._sequence = ConfidenceSequence()
        self._means = {name: RateSequences(2) for name in self._measures}  # A's, then B's.
        self._positions = {
            name: RateSequences(self._sides)
            for name in self._means
            if name in ("wins", self._by.name)
        }
        self._standing: Standing | None = None
        self.gaps: list[Gap] = []  # The widest so far.

    @property
    def margin(self) -> float:
        """The difference that is too small to matter."""
        margin = self._settings.margin or 0.0
        if self._settings.relative_margin:
            return round(margin * abs(self._by.scale.span), 6)
        return margin

    def add(self, results: Results) -> None:
        """Adds the next games."""
        deals, size = by_side(self._deals.add(results), self._sides), self.games_per_deal
        if not len(deals):
            return
        self._standing = None
        terms = {name: measure.terms(deals) for name, measure in self._measures.items()}
        for name, sequences in self._means.items():
            sequences.add(own(terms[name]).mean(axis=-2))
        for name, sequences in self._positions.items():
            sequences.add(by_position(deals, terms[name], size) / size)
        self._sequence.add(_leads(terms[self._by.name]).mean(axis=-1))
        by_seat = _leads(self._by.as_played(deals))
        differences = np.round(by_seat.mean(axis=1), 9)
        for row in np.argsort(-abs(differences), kind="stable")[:_EXAMPLES].tolist():
            if difference := float(differences[row]):
                deal, seat = self._count + row, int(np.argmax(by_seat[row] * difference))
                self.gaps.append(Gap(deal, difference, deal * size + 2 * seat))
        self.gaps = sorted(self.gaps, key=lambda gap: (-abs(gap.difference), gap.deal))[:_EXAMPLES]
        self._count += len(differences)

    def standing(self) -> Standing:
        """The state of the comparison."""
        self._standing = self._standing or self._sequence.standing(self.margin, self._by.scale)
        return self._standing

    def bounds(self) -> list[dict[MeasureName, Floats]]:
        """By measure: the intervals of A and B, and then those of the positions."""
        return [
            {name: each.bounds(self._measures[name].scale) for name, each in sequences.items()}
            for sequences in (self._means, self._positions)
        ]

    def looks(self, start: int, cap: int) -> Iterator[int]:
        """The numbers of games at which to decide. Being fixed, they are the same on any pool."""
        deals = FIRST_LOOK
        while (games := deals * self.games_per_deal) < cap:
            if games >= start:
                yield games
            deals += max(4, deals // 16)
        yield cap


def own(values: Floats) -> Floats:
    """From values by game and side, the entrants' own: by deal, by side, and for A then B."""
    *layers, games, sides = values.shape
    # The games come in pairs, A's then B's, with the entrant one side on in each pair.
    game = np.arange(games)
    return np.ascontiguousarray(values[..., game, game // 2 % sides]).reshape(*layers, -1, sides, 2)


def _leads(values: Floats) -> Floats:
    both = own(values)
    return np.asarray(both[..., 0] - both[..., 1])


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
