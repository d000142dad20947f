"""Tells on which side of a threshold a bot is.

The numbers of games at which that is decided are fixed beforehand, and they share the 5% chance of
error equally. So all their intervals hold at once, and stopping at any one of them is valid. For
so few looks that takes about half the games of a sequence that may be read at every deal.
"""

from typing import Literal

import numpy as np
from msgspec import Struct

from cardsim.analysis.intervals import ALPHA, Floats, Line, RateSums
from cardsim.analysis.measures import Measure
from cardsim.analysis.results import Results, flagged
from cardsim.runs.play.rows import FORFEITED, WON
from cardsim.runs.settings import DEFAULT_MARGIN, MeasureName, Settings

type Side = Literal["ahead", "level", "behind"]


class Figure(Struct, frozen=True):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Call(Struct, frozen=True):
    """How a bot stands against one landmark or figure, after so many games."""

    side: Side
    clear: bool  # If it is not, the side is only that of the measured gap.
    games: int
    gap: Figure  # The bot's figure less the other.
    other: float


class Judge:
    """Reads a gauntlet of one bot. `looks` double from the settings' games up to the cap."""

    def __init__(self, settings: Settings, cap: int) -> None:
        self._settings = settings
        doubled = (settings.games << times for times in range(cap.bit_length()))
        self.looks = [*(games for games in doubled if games < cap), cap]

    def figure(self, results: Results, name: MeasureName) -> Figure:
        """The bot's win rate, mean score or mean margin."""
        measure = Measure(name, self._settings)
        return self._figure(_by_deal(measure.terms(results)), measure)

    def against_landmark(self, results: Results, landmarks: Results) -> Call:
        """Compares the bot with another that had the same cards, seats, opponents and luck."""
        measure = Measure(self._settings.measure, self._settings)
        ours, theirs = (_by_deal(measure.terms(each)) for each in (results, landmarks))
        gap = self._estimate(ours - theirs, measure.scale.line(0, 0.5, 0.5))
        return _call(gap, self._figure(theirs, measure).mean, len(results), measure)

    def against_figure(self, results: Results, name: MeasureName, goal: float) -> Call:
        """Compares the bot's win rate, mean score or mean margin with a number."""
        measure = Measure(name, self._settings)
        own = self._figure(_by_deal(measure.terms(results)), measure)
        gap = Figure(*(round(each - goal, 6) for each in (own.mean, own.low, own.high)))
        return _call(gap, goal, len(results), measure)

    def _figure(self, deals: Floats, measure: Measure) -> Figure:
        return self._estimate(deals, measure.scale.line(measure.scale.worst))

    def _estimate(self, deals: Floats, line: Line) -> Figure:
        """The mean of values that the line turns into rates."""
        sums, count = RateSums(1), deals.shape[-1]
        sums.add(np.zeros(count, np.intp), deals, np.ones(count))
        rates = sums.along(line).estimate(ALPHA / len(self.looks))[:3]
        mean, *ends = (round(float(each[0] - line.offset) / line.slope, 6) + 0.0 for each in rates)
        return Figure(mean, *sorted(ends))


def forfeits_in(results: Results) -> int:
    """How many of the games the bot forfeited."""
    return int(_own(flagged(results, FORFEITED)).sum())


def wins_in(results: Results) -> Results:
    """For each game, whether the bot won it."""
    return _own(flagged(results, WON))


def _call(gap: Figure, other: float, games: int, measure: Measure) -> Call:
    """A gap that is too small to matter, as `compare` has that, is level unless it is proved."""
    span = measure.scale.span
    lead, (low, high) = gap.mean / span, sorted((gap.low / span, gap.high / span))
    is_proved = low > 0 or high < 0
    side: Side = "ahead" if lead > 0 else "behind"
    if abs(lead) <= DEFAULT_MARGIN and not is_proved:
        side = "level"
    return Call(side, is_proved or max(-low, high) < DEFAULT_MARGIN, games, gap, other)


def _by_deal(terms: Floats) -> Floats:
    return np.asarray(_own(terms).reshape(len(terms), -1, terms.shape[-1]).mean(axis=-1))


def _own(values: Results) -> Results:
    """From values by game and side, the bot's own. It moves one side on in each game."""
    games = np.arange(values.shape[-2])
    return values[..., games, games % values.shape[-1]]
