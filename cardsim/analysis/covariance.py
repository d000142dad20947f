"""How the rates of two entrants vary together, through the deals that they shared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.intervals import Floats, Line, RateSums


class CrossSums:
    """Running sums of products, of what two entrants won and of the seats that they held."""

    def __init__(self, size: int, forfeits: bool = False) -> None:
        self._size = size
        self._sums = np.zeros((2 + forfeits, 2 + forfeits, size * size))

    def add(self, a: NDArray[Any], b: NDArray[Any], of_a: Floats, of_b: Floats) -> None:
        """Adds a deal for each `a[i]` and `b[i]`. An `of_` has rows: won, any forfeits, seats."""
        pair = a * self._size + b
        for i, j in np.ndindex(self._sums.shape[:2]):
            np.add.at(self._sums[i, j], pair, of_a[i] * of_b[j])

    def along(self, line: Line) -> CrossSums:
        """Sums that have forfeits, as they would be had every value been put through the line."""
        mix = np.array([[line.slope, line.slope * line.charge, line.offset], [0, 0, 1]])
        rates = CrossSums(self._size)
        rates._sums = np.einsum("ai,ijp,bj->abp", mix, self._sums, mix)
        return rates

    def covariance(self, entrants: RateSums, a: NDArray[Any], b: NDArray[Any]) -> Floats:
        """That of the estimated rates of each `a[i]` and `b[i]`."""
        forth, back = self._sums[:, :, a * self._size + b], self._sums[:, :, b * self._size + a]
        (won_won, won_seats), (seats_won, seats_seats) = forth + back.swapaxes(0, 1)
        rate, deals = entrants.spread()[0], entrants.deals
        scatter = (
            won_won - rate[b] * won_seats - rate[a] * seats_won + rate[a] * rate[b] * seats_seats
        )
        scale = np.sqrt(deals / (deals - 1)) / entrants.games
        return np.asarray(scatter * scale[a] * scale[b])
