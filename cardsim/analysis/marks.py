"""Tests whether each entrant in a ranking is better than the next.

The games chose the neighbours, so any pair could have been tested. But if a line across the ranking
has some entrant on the wrong side, it also wrongly parts two that are neighbours in truth. So where
everyone above a line beats everyone below it, only those n - 1 pairs need be allowed for. A little
is kept for all the other pairs, so that one uncertain entrant cannot hide a wide gap between two.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.intervals import Floats, Level, p_value
from cardsim.analysis.tally import Tally

_SHARE_OF_ALL_PAIRS = 0.2


class Steps(NamedTuple):
    """What is shown of each entrant but the last."""

    above_next: NDArray[np.bool_]
    above_rest: NDArray[np.bool_]  # It, and all before it, are above all that follow.


def clear_steps(tally: Tally, best_first: NDArray[Any], level: Level) -> Steps:
    """`level` gives the p-value that a test must reach, from its share of the chance of error."""
    size = len(best_first)
    if size < 2:
        return Steps(np.zeros(0, bool), np.zeros(0, bool))
    pairs, lines = size * (size - 1) // 2, size - 1
    for_pair = _SHARE_OF_ALL_PAIRS / pairs
    line_level = level((1 - for_pair * (pairs - lines)) / lines)
    neighbours = gap_p_values(tally, best_first[:-1], best_first[1:])
    above_rest = neighbours <= line_level
    for place in np.flatnonzero(above_rest):
        above, below = np.meshgrid(best_first[: place + 1], best_first[place + 1 :])
        above_rest[place] = gap_p_values(tally, above.ravel(), below.ravel()).max() <= line_level
    return Steps(above_rest | (neighbours <= level(for_pair)), above_rest)


def gap_p_values(tally: Tally, a: NDArray[Any], b: NDArray[Any]) -> Floats:
    """For each `a[i]` and `b[i]`, the two-sided p-value against equal overall rates."""
    (rate, own), deals, pair = tally.entrants.spread(), tally.entrants.deals, tally.pair(a, b)
    gap = abs(rate[a] - rate[b])
    # A shared deal counts once, and neither entrant counts for more deals than the other.
    units = 2 * np.minimum(deals[a], deals[b]) - tally.pairs.deals[pair]
    with np.errstate(all="ignore"):
        if tally.cross:
            variance = own[a] + own[b] - 2 * tally.cross.covariance(tally.entrants, a, b)
        else:
            variance = 4 * tally.pairs.spread(pair)[1]
        welch = (own[a] + own[b]) ** 2 / sum(own[n] ** 2 / (deals[n] - 1) for n in (a, b))
        freedom = np.where(np.isfinite(variance), np.fmin(welch, units - 1), 0)
        statistic = np.where(gap > 0, gap**2 / np.maximum(variance, 0), 0)
        return p_value(statistic, freedom, gap, units)
