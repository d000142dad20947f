"""Ways to lay the unseen cards out in a row: each hidden hand in turn, then all the rest."""

from math import comb
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.holding import Holding
from cardsim.core.rng import Rng
from cardsim.search.signals import check_signals

IMPOSSIBLE: Final = "No deal fits this view: the unseen cards cannot fill the other hands."
_CERTAIN: Final = 1 << 53


@mypyc_attr(acyclic=True)
class Dealer:
    """Makes every order of the cards equally likely, which is right when no card is barred."""

    def __init__(self, cards: list[Card]) -> None:
        self.row = cards

    def shuffle(self, rng: Rng) -> None:
        """Puts `row` in a new order."""
        shuffle_part(self.row, 0, len(self.row), rng)


def shuffle_part(row: list[Card], start: i64, stop: i64, rng: Rng) -> None:
    """Shuffles `row[start:stop]` in place."""
    for place in range(start, stop - 1):
        other = place + rng._below(stop - place)
        row[place], row[other] = row[other], row[place]


def sort_into_kinds(cards: list[Card], holdings: list[Holding]) -> list[list[Card]]:
    """The cards in piles, so that the cards of a pile are all barred from the same hands."""
    piles: dict[int, list[Card]] = {}
    for card in cards:
        seats: i64 = 0
        for holding in holdings:
            seats |= (holding.barred >> card.number & 1) << holding.seat
        piles.setdefault(seats, []).append(card)
    return list(piles.values())


@final
class _Fork:
    """The ways for one group of hands to take its cards, given what the earlier groups left."""

    def __init__(self) -> None:
        self.deals = 0  # How many whole deals there are from here.
        self.takes: list[tuple[int, ...]] = []  # For each way, how many cards of each kind.
        self.onward: list[_Fork] = []
        self.limits: list[int] = []  # The ways' cumulative chances, out of _CERTAIN.

    def pick(self, rng: Rng) -> i64:
        """One of the ways, in proportion to the deals that it leads to."""
        ticket = i64(rng.word() >> 11)
        low: i64 = 0
        high: i64 = len(self.limits) - 1
        while low < high:
            middle = (low + high) >> 1
            if ticket < self.limits[middle]:
                high = middle
            else:
                low = middle + 1
        return low


@final
@mypyc_attr(acyclic=True)
class CountingDealer(Dealer):
    """Makes every deal that fits equally likely, and never has to try again.

    It counts the deals behind each way of sharing out the kinds of card, picks a way in proportion,
    and only then picks the cards. `holdings` must have those with no barred cards last.
    """

    def __init__(self, kinds: list[list[Card]], holdings: list[Holding]) -> None:
        super().__init__([card for kind in kinds for card in kind])
        self._kinds = kinds
        # Neighbours with the same barred cards count as one large hand, which is split afterwards.
        self._sizes: list[int] = []
        self._barred: list[int] = []
        for holding in holdings:
            if self._barred and self._barred[-1] == holding.barred:
                self._sizes[-1] += holding.size
            elif holding.barred:
                self._sizes.append(holding.size)
                self._barred.append(holding.barred)
        self._left = [len(kind) for kind in kinds]
        self._first = self._count(0, tuple(self._left), {})
        if not self._first.deals:
            raise ValueError(IMPOSSIBLE)

    def _count(self, group: int, left: tuple[int, ...], known: dict[object, _Fork]) -> _Fork:
        key = (group, left) if group < len(self._sizes) else None
        if key in known:
            return known[key]
        fork = known[key] = _Fork()
        if key is None:
            fork.deals = 1
            return fork
        check_signals()
        barred = self._barred[group]
        room = [
            0 if barred & bits.bit(kind[0].number) else cards
            for kind, cards in zip(self._kinds, left, strict=True)
        ]
        running: list[int] = []
        for take in _shares(self._sizes[group], room):
            rest = tuple([left[kind] - take[kind] for kind in range(len(left))])
            onward = self._count(group + 1, rest, known)
            deals = onward.deals
            if deals:
                for kind in range(len(left)):
                    deals *= comb(left[kind], take[kind])
                fork.deals += deals
                fork.takes.append(take)
                fork.onward.append(onward)
                running.append(fork.deals)
        fork.limits = [deals * _CERTAIN // fork.deals for deals in running]
        return fork

    def shuffle(self, rng: Rng) -> None:
        row, fork = self.row, self._first
        kinds: i64 = len(self._kinds)
        for kind in range(kinds):
            self._left[kind] = len(self._kinds[kind])
        place: i64 = 0
        while fork.takes:
            way = fork.pick(rng)
            take, start = fork.takes[way], place
            for kind in range(kinds):
                pile = self._kinds[kind]
                left: i64 = self._left[kind]
                for _ in range(i64(take[kind])):
                    chosen = rng._below(left)
                    left -= 1
                    row[place] = card = pile[chosen]
                    pile[chosen], pile[left] = pile[left], card
                    place += 1
                self._left[kind] = left
            shuffle_part(row, start, place, rng)
            fork = fork.onward[way]
        start = place
        for kind in range(kinds):
            pile = self._kinds[kind]
            for chosen in range(i64(self._left[kind])):
                row[place] = pile[chosen]
                place += 1
        shuffle_part(row, start, place, rng)


def _shares(total: int, room: list[int]) -> list[tuple[int, ...]]:
    """Every way to write `total` as a sum with one term for each limit in `room`."""
    if not room:
        return [] if total else [()]
    later = room[1:]
    firsts = range(max(0, total - sum(later)), min(total, room[0]) + 1)
    return [(first, *rest) for first in firsts for rest in _shares(total - first, later)]
