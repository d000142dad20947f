"""Decides between the choices of one decision, from their results on shared deals.

The unit is the chain of deals. Chains are independent, however related the deals within one may
be, so Student's t applies to their means. The looks come at sizes that are fixed beforehand, and
each has its own part of the chance of error, so the intervals hold at whichever look is the last.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from cardsim.analysis.intervals import ALPHA, Floats, t_squared, z_for
from cardsim.core.game import Size
from cardsim.core.position import WIN
from cardsim.runs.settings import MeasureName

Verdict = Literal["clear", "close", "unclear"]
Standing = Literal["best", "close", "unclear", "worse"]

GROWTH = 1.5  # Of the deals, from one look to the next.
USUAL_MARGIN = 0.01  # Of the win, or of a large lead.

_MEASURES: tuple[MeasureName, ...] = ("wins", "score", "margin")
_SPREADING = 3  # Look k has 3 / ((k + 3) (k + 4)) of the chance of error, which adds up to 1.


class Figure(NamedTuple):
    """An estimate and its 95% interval."""

    value: float
    low: float
    high: float


class Result(NamedTuple):
    """What is known of one choice."""

    choice: int
    figures: dict[MeasureName, Figure]
    gap: Figure  # Its figure less that of the best, by the measure that decides.
    deals: int
    standing: Standing


class _Dropped(NamedTuple):
    choice: int
    leader: int
    gaps: Floats  # By measure and chain.
    each: int
    look: int


class Race:
    """Follows some choices, and drops each once it is clearly worse than the leader."""

    def __init__(
        self, choices: int, chains: int, size: Size, by: MeasureName, margin: float | None
    ) -> None:
        self.running = list(range(choices))
        self.each = 0  # The deals of each chain.
        self._size, self._asked = size, margin
        self._by = _MEASURES.index(by)
        self._sign = -1 if size.lowest_wins and by != "wins" else 1
        self._units = np.array([WIN, 1, size.players - size.team])[:, None]
        self._sums = np.zeros((choices, len(_MEASURES), chains))
        self._limits: list[list[int]] = []
        self._dropped: list[_Dropped] = []
        self._look = -1

    def add(self, rows: list[list[list[int]]], each: int) -> None:
        """Adds the totals of the running choices on so many more deals of each chain."""
        self._sums[self.running] += np.array([row[:3] for row in rows], float) / self._units
        self._limits += [row[3] for row in rows]
        self.each += each

    def ranked(self) -> list[int]:
        """The running choices, the best so far first."""
        merits = self._sign * self._sums[:, self._by].sum(axis=1)
        return sorted(self.running, key=lambda choice: -merits[choice])

    @property
    def margin(self) -> float:
        """The gap that is too small to matter."""
        if self._asked is not None:
            return self._asked
        return USUAL_MARGIN * ((self._size.spread if self._by else 1) or self._span(self._by))

    def look(self) -> bool:
        """Drops the choices that are now known to be worse. Says if the rest are all alike."""
        self._look += 1
        leader, *others = self.ranked()
        are_alike = True
        for choice in others:
            gaps = (self._sums[choice] - self._sums[leader]) / self.each
            gap = self._gap(gaps[self._by], self.each, self._look)
            if gap.low > 0 or gap.high < 0:
                self.running.remove(choice)
                self._dropped.append(_Dropped(choice, leader, gaps, self.each, self._look))
            else:
                are_alike &= self._is_small(gap)
        return are_alike

    def verdict(self) -> tuple[Verdict, float]:
        """What the last look showed, and the most that choosing the leader may give up."""
        gaps = [each.gap for each in self.results() if each.standing != "worse"]
        risk = max(max(self._sign * gap.low, self._sign * gap.high) for gap in gaps)
        return "clear" if len(gaps) == 1 else "close" if risk < self.margin else "unclear", risk

    def results(self) -> list[Result]:
        """Every choice, best first. One that was dropped keeps its gap to the leader then."""
        leader = self.ranked()[0]
        means = {choice: self._sums[choice] / self.each for choice in self.ranked()}
        ends = dict.fromkeys(means, (self.each, self._look))
        for each in reversed(self._dropped):
            means[each.choice] = means[each.leader] + each.gaps
            ends[each.choice] = each.each, each.look
        found = []
        for choice, values in means.items():
            deals, look = ends[choice]
            gap = self._gap((values - means[leader])[self._by], deals, look)
            standing: Standing = "close" if self._is_small(gap) else "unclear"
            if choice == leader:
                gap, standing = Figure(0.0, 0.0, 0.0), "best"
            figures = {
                name: self._figure(values[number], number, deals, _share(self._look))
                for number, name in enumerate(_MEASURES)
            }
            figures["wins"] = Figure(*(min(max(end, 0.0), 1.0) for end in figures["wins"]))
            standing = standing if choice in self.running else "worse"
            found.append(Result(choice, figures, gap, deals * values.shape[1], standing))
        return sorted(found, key=lambda r: (r.standing == "worse", -self._sign * r.gap.value))

    def _is_small(self, gap: Figure) -> bool:
        return -self.margin < gap.low and gap.high < self.margin

    def _gap(self, values: Floats, each: int, look: int) -> Figure:
        """The rivals of a leader share a look's chance of error."""
        return self._figure(values, self._by, each, _share(look) / max(len(self._sums) - 1, 1))

    def _figure(self, values: Floats, measure: int, each: int, alpha: float) -> Figure:
        chains, mean = len(values), float(values.mean())
        squared = float(
            t_squared(np.array(chains - 1.0), z_for(alpha)) * values.var(ddof=1) / chains
        )
        # However alike the deals were, a kind not yet seen could make up this much of them.
        unseen = self._span(measure) * (1 - (alpha / 2) ** (1 / (chains * each)))
        half = unseen / 2 + math.sqrt(squared + unseen**2 / 4)
        return Figure(mean, mean - half, mean + half)

    def _span(self, measure: int) -> float:
        """How far apart the best and the worst game so far were, or 1 if that is more."""
        if not measure:
            return 1.0
        ends = np.array(self._limits)[:, 2 * measure - 2 : 2 * measure]
        return max(float(np.ptp(ends) / self._units[measure, 0]), 1.0)


def _share(look: int) -> float:
    return ALPHA * _SPREADING / ((look + _SPREADING) * (look + _SPREADING + 1))
