"""How much more evidence it takes when a run's size depends on what the run showed.

The boundary is Robbins and Siegmund's (1970). From a first look on, a mean ever strays by more than
sqrt(a^2 + log(growth)) standard errors with a chance of 2 (1 - Phi(a) + a phi(a)), where growth is
the sample's size over its size at that look. Sharing the chance out between the looks would not do,
since the user picks each new size after seeing the last.
"""

import math

from cardsim.runs.store.record import Record

EXTENSION_ALPHA = 0.01  # The chance of a false claim that all extensions of a run add together.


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


def extended_level(record: Record, share: float) -> float:
    """The p-value that a test in an extended run must reach, given its share of the allowance."""
    growth = record.games_played / max(record.extended_from[0], 1)
    return _two_tails(boundary(share * EXTENSION_ALPHA, growth))


def _two_tails(z: float) -> float:
    return math.erfc(z / math.sqrt(2))
