"""How much more evidence it takes when a run's size depends on what the run showed.

The boundary is Robbins and Siegmund's (1970). From a first look on, a mean ever strays by more than
sqrt(a^2 + log(growth)) standard errors with a chance of 2 (1 - Phi(a) + a phi(a)), where growth is
the sample's size over its size at that look. Sharing the chance out between the looks would not do,
since the user picks each new size after seeing the last.
"""

import math
from functools import partial

from cardsim.analysis.duel import FIRST_LOOK
from cardsim.analysis.intervals import ALPHA, Level
from cardsim.runs.store.record import Record

# The chance of a false claim from all the looks before a tournament's planned end, and again from
# all those after it.
_UNPLANNED_ALPHA = 0.005


def boundary(alpha: float, growth: float) -> float:
    """The number of standard errors that an estimate ever strays, with a chance of `alpha`."""
    low, high = 0.0, 40.0
    while high - low > 1e-9:
        a = (low + high) / 2
        if _two_tails(a) + a * math.sqrt(2 / math.pi) * math.exp(-a * a / 2) > alpha:
            low = a
        else:
            high = a
    return math.sqrt(high**2 + math.log(max(growth, 1)))


def _as_planned(record: Record) -> bool:
    """Whether a tournament has the size that was chosen before any result was seen."""
    return not record.extended_from and record.games_played >= record.job.total_games


def level(record: Record, share: float) -> float:
    """The p-value that a test in a tournament must reach, given its share of the allowance."""
    if _as_planned(record):
        return share * (ALPHA - 2 * _UNPLANNED_ALPHA)
    looks = record.extended_from or [FIRST_LOOK * record.job.schedule().games_per_deal]
    growth = record.games_played / max(looks[0], 1)
    return _two_tails(boundary(share * _UNPLANNED_ALPHA, growth))


def widening(record: Record) -> Level | None:
    """The level of the intervals and verdicts of an unfinished or extended tournament.

    None for one of its planned size, and for a comparison, which allows for its own stop.
    """
    if _as_planned(record) or record.job.settings.margin is not None:
        return None
    return partial(level, record)


def _two_tails(z: float) -> float:
    return math.erfc(z / math.sqrt(2))
