"""A dealer that walks from deal to deal, for evidence that is too rich to count."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.card import Card
from cardsim.core.rng import Rng
from cardsim.search.dealers import IMPOSSIBLE, Dealer, shuffle_part

_WARM_UP: Final = 20  # How many swaps each place is offered before the first deal.


@final
@mypyc_attr(acyclic=True)
class ChainDealer(Dealer):
    """A Metropolis chain. In the long run a deal's chance is the product of its cards' odds.

    `odds[place][number]` is for a card at one of the first places of the row, and 0 bars it. The
    places after those take any card. Each shuffle offers `swaps` swaps, place by place.
    """

    def __init__(self, cards: list[Card], odds: list[list[float]], swaps: i64, rng: Rng) -> None:
        super().__init__(cards)
        self._places: Final[i64] = len(odds)
        self._odds: Final = odds + [[1.0] * 52] * (len(cards) - len(odds))
        self._swaps: Final = swaps
        self._next: i64 = 0
        rng.shuffle_list(cards)
        for place in range(self._places):
            if not self._mend(place, place, set()):
                raise ValueError(IMPOSSIBLE)
        for _ in range(_WARM_UP * self._places // swaps):
            self.shuffle(rng)

    def _mend(self, place: i64, first_loose: i64, tried: set[int]) -> bool:
        """Finds a card for a place, moving earlier ones if it must (Kuhn's matching algorithm)."""
        row = self.row
        for other in range(i64(len(row)) - 1, -1, -1):
            if other not in tried and self._odds[place][row[other].number]:
                tried.add(other)
                if other >= first_loose:
                    row[first_loose], row[other] = row[other], row[first_loose]
                elif not self._mend(other, first_loose, tried):
                    continue
                # Either way, the card that we want now lies at the first loose place.
                row[place], row[first_loose] = row[first_loose], row[place]
                return True
        return False

    def shuffle(self, rng: Rng) -> None:
        size: i64 = len(self.row)
        if self._places:
            for _ in range(self._swaps):
                self._swap(self._next, rng._below(size), rng)
                self._next = 0 if self._next + 1 == self._places else self._next + 1
            self._rotate(rng)
        shuffle_part(self.row, self._places, size, rng)

    def _swap(self, here: i64, there: i64, rng: Rng) -> None:
        row, near, far = self.row, self._odds[here], self._odds[there]
        ours, theirs = row[here], row[there]
        after = near[theirs.number] * far[ours.number]
        if rng.random() * near[ours.number] * far[theirs.number] < after:
            row[here], row[there] = theirs, ours

    def _rotate(self, rng: Rng) -> None:
        """Offers to pass cards round a ring of places. Some deals are beyond the reach of swaps."""
        row, odds = self.row, self._odds
        ring: list[int] = []
        while len(ring) < 3 or rng._below(2):
            place = rng._below(len(row))
            if place in ring:
                return
            ring.append(place)
        ratio = 1.0
        card = row[ring[-1]]
        for place in ring:
            ratio *= odds[place][card.number] / odds[place][row[place].number]
            card = row[place]
        if rng.random() < ratio:
            for place in ring:
                row[place], card = card, row[place]
