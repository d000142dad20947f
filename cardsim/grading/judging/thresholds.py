"""Tells on which side of a threshold a bot is, with intervals that hold however often one looks."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from cardsim.analysis.duel import ConfidenceSequence
from cardsim.analysis.intervals import Floats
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


def looks(first: int, cap: int) -> Iterator[int]:
    """The numbers of games at which to decide. They double, up to the cap."""
    while first < cap:
        yield first
        first *= 2
    yield cap


def figure_of(results: Results, name: MeasureName, settings: Settings) -> Figure:
    """The bot's win rate, mean score or mean margin."""
    measure = Measure(name, settings)
    return _figure(_by_deal(measure.terms(results)), measure)


def forfeits_in(results: Results) -> int:
    """How many of the games the bot forfeited."""
    return int(_own(flagged(results, FORFEITED)).sum())


def wins_in(results: Results) -> Results:
    """For each game, whether the bot won it."""
    return _own(flagged(results, WON))


def against_landmark(results: Results, landmarks: Results, settings: Settings) -> Call:
    """Compares the bot with another that had the same cards, seats, opponents and luck."""
    measure, sequence = Measure(settings.measure, settings), ConfidenceSequence()
    ours, theirs = (_by_deal(measure.terms(each)) for each in (results, landmarks))
    sequence.add(ours - theirs)
    gap = Figure(*sequence.standing(0, measure.scale)[1:])
    return _call(gap, _figure(theirs, measure).mean, len(results), measure)


def against_figure(results: Results, name: MeasureName, goal: float, settings: Settings) -> Call:
    """Compares the bot's win rate, mean score or mean margin with a number."""
    measure = Measure(name, settings)
    own = _figure(_by_deal(measure.terms(results)), measure)
    gap = Figure(*(round(each - goal, 6) for each in (own.mean, own.low, own.high)))
    return _call(gap, goal, len(results), measure)


def _call(gap: Figure, other: float, games: int, measure: Measure) -> Call:
    """A gap that is too small to matter, as `compare` has that, is level unless it is proved."""
    span = measure.scale.span
    lead, (low, high) = gap.mean / span, sorted((gap.low / span, gap.high / span))
    is_proved = low > 0 or high < 0
    side: Side = "ahead" if lead > 0 else "behind"
    if abs(lead) <= DEFAULT_MARGIN and not is_proved:
        side = "level"
    return Call(side, is_proved or max(-low, high) < DEFAULT_MARGIN, games, gap, other)


def _figure(deals: Floats, measure: Measure) -> Figure:
    sequence, scale = ConfidenceSequence(), measure.scale
    sequence.add(deals)
    rates = sequence.interval(scale.line(scale.worst, -1, 2))
    mean, *ends = (round(scale.worst + scale.span * (1 + each) / 2, 6) + 0.0 for each in rates)
    return Figure(mean, *sorted(ends))


def _by_deal(terms: Floats) -> Floats:
    return np.asarray(_own(terms).reshape(len(terms), -1, terms.shape[-1]).mean(axis=-1))


def _own(values: Results) -> Results:
    """From values by game and side, the bot's own. It moves one side on in each game."""
    games = np.arange(values.shape[-2])
    return values[..., games, games % values.shape[-1]]
