"""What a game is worth to a side: its share of the win, its score, or its margin over the others.

Every test and interval is for a rate from 0 to 1. A score becomes one on the scale from the worst
of the run to the best, where a forfeit is 0, as it is for wins. A forfeit moves that end to the
worst that the rules allow, so its cost depends on nobody else. In a user's game, some random games
stand in for the rules. The ends are known only afterwards, so scores and forfeits are summed apart.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsim.analysis.columns import COLUMNS
from cardsim.analysis.intervals import Floats, Line
from cardsim.analysis.results import Results, flagged, shares
from cardsim.runs.play.rows import FORFEITED
from cardsim.runs.settings import MeasureName, Settings


class Scale(NamedTuple):
    """The values that stand for the rates 0 and 1."""

    worst: float = 0.0
    best: float = 1.0

    @property
    def span(self) -> float:
        """The best less the worst, which is negative where the lowest score wins."""
        return self.best - self.worst

    def line(self, origin: float, goes_to: float = 0.0, stretch: float = 1.0) -> Line:
        """The line that takes `origin` to `goes_to`, and makes the span `stretch` long."""
        slope = stretch / self.span
        return Line(self.worst, slope, goes_to - slope * origin)

    def bounds(self, low: Floats, high: Floats) -> Floats:
        """The lower and the upper values for intervals of rates."""
        return np.sort(self.worst + self.span * np.array([low, high]), axis=0)


class Measure:
    """Values games, and notes the range of what it has seen."""

    def __init__(self, name: MeasureName, settings: Settings) -> None:
        self.name = name
        self.columns = COLUMNS[name]
        self.charges_forfeits = name != "wins" and settings.by == "score"
        self._lowest_wins = settings.size.lowest_wins
        self._least, self._most = math.inf, -math.inf
        least, most = settings.size.extremes
        ends = (least - most, most - least) if name == "margin" else (least, most)
        self._worst_allowed = ends[self._lowest_wins]

    @property
    def scale(self) -> Scale:
        """The ends of the range so far. They are a point apart if every score was the same."""
        if self.name == "wins" or self._least > self._most:
            return Scale()
        if self._lowest_wins:
            return Scale(self._most, min(self._least, self._most - 1))
        return Scale(self._least, max(self._most, self._least + 1))

    def as_played(self, sides: Results) -> Floats:
        """The value of each game to each side, even if a stand-in finished it."""
        if self.name == "wins":
            return shares(sides)
        scores = sides["score"].astype(np.float64)
        if self.name == "score":
            return scores
        return np.asarray(scores - (scores.sum(axis=1)[:, None] - scores) / (sides.shape[1] - 1))

    def terms(self, sides: Results) -> Floats:
        """A layer of values. If forfeits are charged they are 0 there, and 1 in a second layer."""
        values = self.as_played(sides)
        if self.name != "wins" and values.size:
            self._least = min(self._least, float(values.min()))
            self._most = max(self._most, float(values.max()))
        if not self.charges_forfeits:
            return values[None]
        forfeited = flagged(sides, FORFEITED)
        if forfeited.any():
            self._least = min(self._least, self._worst_allowed)
            self._most = max(self._most, self._worst_allowed)
        return np.array([np.where(forfeited, 0.0, values), forfeited])


def measures_of(settings: Settings) -> dict[MeasureName, Measure]:
    """The measures that a run reports. Only a partnership game has margins."""
    names = [name for name in COLUMNS if name != "margin" or settings.size.team > 1]
    return {name: Measure(name, settings) for name in names}
