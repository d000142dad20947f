"""95% intervals and tests that take the deal as the unit. docs/statistics.md has the method."""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Level = Callable[[float], float]  # A test's chance of error, from its share of the allowance.

ALPHA = 0.05
Z = 1.959963984540054  # The normal distribution leaves ALPHA / 2 above this.


class Rates(NamedTuple):
    """Estimates of rates between 0 and 1."""

    rate: Floats
    low: Floats
    high: Floats
    p_even: Floats  # The two-sided p-value against a rate of one half.


class Line(NamedTuple):
    """Turns values into rates: `slope * value + offset`, where a forfeit has the value `charge`."""

    charge: float = 0.0
    slope: float = 1.0
    offset: float = 0.0


class RateSums:
    """Running sums for many rates, each of the form: total of `won` over total of `games`.

    Sums of scores are rates only once they have been taken `along` a line.
    """

    def __init__(self, rates: int) -> None:
        self._sums = np.zeros((6, rates))
        self._forfeits: Floats | None = None

    @property
    def deals(self) -> Floats:
        """The number of deals behind each rate."""
        return self._sums[0]

    @property
    def games(self) -> NDArray[np.int64]:
        """The total of `games` for each rate."""
        return self._sums[2].astype(np.int64)

    def add(self, which: NDArray[Any], won: NDArray[Any], games: Floats) -> None:
        """Adds one deal to the rate `which[i]` for each i. A second row of `won` has forfeits."""
        won, *others = np.atleast_2d(won)
        terms: tuple[Any, ...] = (1.0, won, games, won * won, won * games, games * games)
        for total, term in zip(self._sums, terms, strict=True):
            # This adds in order, so the rounding does not depend on how the games were batched.
            np.add.at(total, which, term)
        for lost in filter(np.any, others):
            if self._forfeits is None:
                self._forfeits = np.zeros((4, len(self.deals)))
            for total, factor in zip(self._forfeits, (1.0, won, games, lost), strict=True):
                np.add.at(total, which, lost * factor)

    def mean(self, charge: float) -> Floats:
        """What an average game was worth, where a forfeit is worth `charge`."""
        total = self._sums[1] + (0 if self._forfeits is None else charge * self._forfeits[0])
        return np.asarray(total / np.where(self.deals, self._sums[2], np.nan))

    def along(self, line: Line) -> RateSums:
        """The sums as they would be had every game's value been put through the line."""
        if line == Line() and self._forfeits is None:
            return self
        charge, slope, offset = line
        deals, won, games, won_won, won_games, games_games = self._sums
        if self._forfeits is not None:
            lost, lost_won, lost_games, lost_lost = charge * self._forfeits
            won, won_games = won + lost, won_games + lost_games
            won_won = won_won + 2 * lost_won + charge * lost_lost
        won_won = slope**2 * won_won + 2 * slope * offset * won_games + offset**2 * games_games
        won, won_games = slope * won + offset * games, slope * won_games + offset * games_games
        rates = RateSums(0)
        rates._sums = np.array([deals, won, games, won_won, won_games, games_games])
        return rates

    def spread(self, which: NDArray[Any] | slice = slice(None)) -> tuple[Floats, Floats]:
        """Some rates, and the variance of each as an estimate."""
        deals, won, games, won_won, won_games, games_games = self._sums[:, which]
        with np.errstate(all="ignore"):
            rate = np.clip(won / games, 0, 1)
            scatter = np.maximum(won_won - 2 * rate * won_games + rate**2 * games_games, 0)
            return rate, scatter / games**2 * deals / (deals - 1)

    def estimate(self, alpha: float = ALPHA) -> Rates:
        """Each rate, NaN without games, with an interval whose chance of missing is `alpha`."""
        deals, (rate, variance) = self.deals, self.spread()
        with np.errstate(all="ignore"):
            # One over the number of coin flips that would be as precise as these deals.
            noise = np.where(rate * (1 - rate) > 0, variance / (rate * (1 - rate)), 0)
            low, high = _wilson(rate, noise * t_squared(deals - 1, z_for(alpha)))
            # However alike the deals were, a kind not yet seen could make up this much of them.
            unseen = 1 - (alpha / 2) ** (1 / deals)
            low = np.minimum(low, rate * (1 - unseen))
            high = np.maximum(high, rate + (1 - rate) * unseen)
            statistic = np.where(rate == 0.5, 0, 4 * (rate - 0.5) ** 2 / noise)
            p_even = p_value(statistic, deals - 1, abs(2 * rate - 1), deals)
        lone = deals == 1
        return Rates(rate, np.where(lone, 0.0, low), np.where(lone, 1.0, high), p_even)


def z_for(alpha: float) -> float:
    """The number of standard errors beyond which the two tails hold `alpha`."""
    return Z if alpha == ALPHA else -NormalDist().inv_cdf(alpha / 2)


def interval_alpha(level: Level | None) -> float:
    """An interval stands alone, so it has the whole allowance. None is for a fixed size."""
    return level(1) if level else ALPHA


def p_value(statistic: Floats, freedom: Floats, lead: Floats, deals: Floats) -> Floats:
    """Two-sided, for a lead from 0 to 1. However alike the deals were, a few cannot prove it."""
    p = np.ones(len(lead))
    known = freedom > 0
    floor = 2 * (1 + lead[known]) ** -deals[known]
    p[known] = np.minimum(np.maximum(_two_tails(statistic[known], freedom[known]), floor), 1)
    return p


def holm(p_values: Floats) -> NDArray[np.bool_]:
    """Which tests to believe, so that the chance of any false one stays within ALPHA."""
    order = np.argsort(p_values, kind="stable")
    passes = p_values[order] <= ALPHA / np.arange(len(order), 0, -1)
    believed = np.empty(len(order), bool)
    believed[order] = np.logical_and.accumulate(passes)
    return believed


def _wilson(rate: Floats, reach: Floats) -> tuple[Floats, Floats]:
    half = np.sqrt(reach * rate * (1 - rate) + reach**2 / 4)
    return (rate + reach / 2 - half) / (1 + reach), (rate + reach / 2 + half) / (1 + reach)


# Student's t by Wallace's approximation (1959). SciPy would take longer to load than a run to play.


def t_squared(freedom: Floats, z: float = Z) -> Floats:
    """The square of the number of standard errors that is as rare as `z` in a large sample."""
    return freedom * np.expm1((z / _wallace(freedom)) ** 2 / freedom)


def _two_tails(squared: Floats, freedom: Floats) -> Floats:
    z = _wallace(freedom) * np.sqrt(freedom * np.log1p(squared / freedom))
    return np.array([math.erfc(each) for each in (z / math.sqrt(2)).tolist()])


def _wallace(freedom: Floats) -> Floats:
    return (8 * freedom + 1) / (8 * freedom + 3)
