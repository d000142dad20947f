"""How the win rates of two entrants vary together, through the deals that they shared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.intervals import Floats, RateSums


class CrossSums:
    """Running sums of products, of what two entrants won and of the seats that they held."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._sums = np.zeros((2, 2, size * size))

    def add(self, a: NDArray[Any], b: NDArray[Any], of_a: Floats, of_b: Floats) -> None:
        """Adds a deal for each `a[i]` and `b[i]`. An `of_` has a row of wins and one of seats."""
        pair = a * self._size + b
        for i, j in np.ndindex(2, 2):
            np.add.at(self._sums[i, j], pair, of_a[i] * of_b[j])

    def covariance(self, entrants: RateSums, a: NDArray[Any], b: NDArray[Any]) -> Floats:
        """That of the estimated win rates of each `a[i]` and `b[i]`."""
        forth, back = self._sums[:, :, a * self._size + b], self._sums[:, :, b * self._size + a]
        (won_won, won_seats), (seats_won, seats_seats) = forth + back.swapaxes(0, 1)
        rate, deals = entrants.spread()[0], entrants.deals
        scatter = (
            won_won - rate[b] * won_seats - rate[a] * seats_won + rate[a] * rate[b] * seats_seats
        )
        scale = np.sqrt(deals / (deals - 1)) / entrants.games
        return np.asarray(scatter * scale[a] * scale[b])
