"""Games as arrays: a row for each game, and for each seat its entrant, score and flags."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.intervals import Floats
from cardsim.runs.play.rows import FIRST, SEAT_RECORD, WON

type Results = NDArray[Any]

SEAT = np.dtype(SEAT_RECORD)


def unpack(packed: bytes, players: int) -> Results:
    """A batch's packed games as an array."""
    return np.frombuffer(packed, SEAT).reshape(-1, players)


def by_side(results: Results, sides: int) -> Results:
    """The games with a column for each side, which has the flags of all its seats."""
    if results.shape[1] == sides:
        return results
    joined = results[:, :sides].copy()
    for first in range(sides, results.shape[1], sides):
        joined["flags"] |= results["flags"][:, first : first + sides]
    return joined


def flagged(results: Results, flag: int) -> NDArray[np.bool_]:
    """Which seats have a flag."""
    return results["flags"] & flag != 0


def shares(results: Results) -> Floats:
    """Each side's share of the win: 1/k where k sides won."""
    won = flagged(results, WON).astype(np.float64)
    winners: Floats = np.maximum(won @ np.ones(won.shape[1]), 1)
    return won / winners[:, None]


def totals(groups: NDArray[Any], terms: Floats) -> Floats:
    """For each layer of terms, the total in each group."""
    return np.array([np.bincount(groups.ravel(), layer.ravel()) for layer in terms], np.float64)


def by_position(sides: Results, terms: Floats, games_per_deal: int) -> Floats:
    """For each layer, its total in each deal from each position after the side that starts."""
    games, count = sides.shape
    deal = np.arange(games) // games_per_deal
    first = np.flatnonzero(flagged(sides, FIRST)) % count
    position = (np.arange(count) - first[:, None]) % count
    return totals(deal[:, None] * count + position, terms).reshape(len(terms), -1, count)


class WholeDeals:
    """Regroups games, which arrive in batches of any size, so that no deal is split."""

    def __init__(self, games_per_deal: int, players: int) -> None:
        self._size = games_per_deal
        self.rest: Results = np.empty((0, players), SEAT)  # The games of an unfinished deal.

    def add(self, results: Results) -> Results:
        """The deals that these games complete."""
        joined = np.concatenate([self.rest, results]) if len(self.rest) else results
        whole = len(joined) - len(joined) % self._size
        self.rest = joined[whole:]
        return joined[:whole]

    def regroup(self, batches: Iterable[Results]) -> Iterator[Results]:
        """All the games of a run, with any unfinished deal last."""
        yield from (deals for deals in map(self.add, batches) if len(deals))
        if len(self.rest):
            yield self.rest
