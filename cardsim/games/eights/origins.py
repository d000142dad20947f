"""Samples the hidden cards of Crazy Eights once discards have returned to the stock.

Everyone saw which cards went into each new stock, and who drew how many of them. So all the stocks,
the deck first, are laid in one row without the viewer's own cards, and each place has an owner: the
seat that took it. An order of the row fits if every seat held each card that it played, and nothing
playable when it had to pass. Cards only ever change places within their stock.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, Card
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.games.eights.sources import Play, Sources

_WARM_UP: Final = 8  # How many swaps each place is offered before the first deal.
_STRIDE: Final = 16  # This many deals share one guess at which places hold the cards played.
_SWAPS: Final = 256  # Between those guesses.
_CLIMB: Final = 2000  # While mending, one swap in so many may add a fault.
_STEPS: Final = 500  # Of the first search for the stocks that the cards played came from.
_MENDS: Final = 20  # How many swaps may follow, for each of those steps.
_TRIES: Final = 40  # Each searches for longer than the last.


@final
@mypyc_attr(acyclic=True)
class Origins:
    """Is told a game's story in order, and then walks from one row that fits it to another."""

    def __init__(self, players: i64) -> None:
        self._nobody: Final = players  # The owner of the places that were not drawn.
        self._row: list[int] = []
        self._owners: list[int] = []
        self._stock_of: list[int] = []  # By place.
        self._starts: list[int] = [0]  # Where each stock starts, and where the last one ends.
        self._barred: list[int] = []  # By place, the cards that cannot have been held ever since.
        self._plays: list[Play] = []
        # By `seat * 52 + card`: twice the places drawn by then, plus 1 for a play or 0 for a pass.
        self._events: list[list[int]] = [[] for _ in range((players + 1) * 52)]
        self._places: list[list[int]] = []  # By card, where it lies.
        self._loose: list[list[int]] = []  # By stock, the places whose cards were never played.
        self._deals: i64 = 0

    # The story.

    def stocked(self, cards: list[int]) -> None:
        """These cards became the stock."""
        self._close()
        self._row += cards
        self._stock_of += [len(self._starts) - 1] * len(cards)
        self._starts.append(len(self._row))

    def seen(self, card: i64) -> None:
        """The viewer drew this card."""
        del self._row[self._row.index(card, self._starts[-2])]
        self._stock_of.pop()
        self._starts[-1] -= 1

    def drew(self, seat: i64) -> None:
        """Another seat took a card."""
        self._owners.append(seat)
        self._barred.append(0)

    def played(self, seat: i64, card: i64) -> None:
        """Another seat played a card."""
        events = self._events[seat * 52 + card]
        since = max([event >> 1 for event in events if not event & 1], default=0)
        self._plays.append(Play(seat, card, since, len(self._owners)))
        events.append(2 * len(self._owners) + 1)

    def lacked(self, seat: i64, cards: i64) -> None:
        """Another seat held none of these cards."""
        for card in bits.members(cards):
            self._events[seat * 52 + card].append(2 * len(self._owners))
        for place, owner in enumerate(self._owners):
            if owner == seat:
                self._barred[place] |= cards

    def _close(self) -> None:
        while len(self._owners) < len(self._row):
            self.drew(self._nobody)

    # The deals.

    def deal(self, hands: list[Hand], taken: list[tuple[int, ...]], rng: Rng) -> list[Card]:
        """Adds to the other seats' empty hands and draws, and returns the stock."""
        if not self._deals:
            self._begin(rng)
        elif not self._deals % _STRIDE:
            self._walk(_SWAPS, rng)
        self._deals += 1
        row, owners = self._row, self._owners
        stock: list[Card] = []
        for places in self._loose:
            self._shuffle(places, rng)
            for place in places:
                if owners[place] != self._nobody:
                    hands[owners[place]]._add(CARDS[row[place]])
                elif place >= self._starts[-2]:
                    stock.append(CARDS[row[place]])
        draws: list[list[int]] = [[] for _ in range(self._nobody + 1)]
        for place in range(self._starts[1], len(row)):
            draws[owners[place]].append(row[place])
        for seat in range(self._nobody):
            if draws[seat]:
                taken[seat] = tuple(draws[seat])
        return stock

    def _shuffle(self, places: list[int], rng: Rng) -> None:
        row, barred = self._row, self._barred
        for index in range(i64(1), i64(len(places))):
            here, there = places[index], places[rng._below(index + 1)]
            ours, theirs = i64(row[here]), i64(row[there])
            if not (i64(barred[here]) >> theirs | i64(barred[there]) >> ours) & 1:
                row[here], row[there] = theirs, ours

    def _begin(self, rng: Rng) -> None:
        self._close()
        for tries in range(i64(1), i64(_TRIES + 1)):
            self._guess(tries * _STEPS, rng)
            if self._mend(tries * _STEPS * _MENDS, rng):
                self._walk(_WARM_UP * len(self._row), rng)
                return
        raise ValueError("No deal was found in which the cards played could all have been drawn.")

    def _guess(self, steps: i64, rng: Rng) -> None:
        """Finds a place for each card played, and puts the rest anywhere."""
        row, starts = self._row, self._starts
        sources = Sources(row, self._owners, self._stock_of, self._plays)
        sources.settle(steps, rng)
        placed = sources.placed()
        stocks = [row[starts[each] : starts[each + 1]] for each in range(len(starts) - 1)]
        for place, card in placed.items():
            stocks[self._stock_of[place]].remove(card)
            row[place] = card
        for place, stock in enumerate(self._stock_of):
            if place not in placed:
                row[place] = stocks[stock].pop(rng._below(len(stocks[stock])))

    def _mend(self, swaps: i64, rng: Rng) -> bool:
        """Moves the cards that are at fault until none is, as WalkSAT does. Says if it could."""
        self._index()
        suspects = [key for key in range(len(self._events)) if self._events[key]]
        for _ in range(swaps):
            if not suspects:
                break
            index = rng._below(len(suspects))
            seat, card = suspects[index] // 52, suspects[index] % 52
            if not self._faults(seat, card):
                suspects[index] = suspects[-1]
                suspects.pop()
                continue
            places = self._places[card]
            here = places[rng._below(len(places))]
            there = self._beside(here, rng)
            if seat != self._owners[here] and seat != self._owners[there]:
                continue
            before = self._faults_at(here, there)
            self._swap(here, there)
            if self._faults_at(here, there) > before + i64(not rng._below(_CLIMB)):
                self._swap(here, there)
                continue
            for owner in (self._owners[here], self._owners[there]):
                for moved in (self._row[here], self._row[there]):
                    if owner * 52 + moved not in suspects:
                        suspects.append(owner * 52 + moved)
        return not suspects

    def _walk(self, swaps: i64, rng: Rng) -> None:
        """Offers swaps at random and keeps those that fit. Then finds the loose places."""
        self._index()
        for _ in range(swaps):
            here = rng._below(len(self._row))
            there = self._beside(here, rng)
            self._swap(here, there)
            if self._faults_at(here, there):
                self._swap(here, there)
        unmatched = [0] * len(self._events)
        for play in self._plays:
            unmatched[play.seat * 52 + play.card] += 1
        loose: dict[int, list[int]] = {}
        for place, owner in enumerate(self._owners):
            key = owner * 52 + self._row[place]
            unmatched[key] -= 1
            if unmatched[key] < 0:
                loose.setdefault(self._stock_of[place], []).append(place)
        self._loose = list(loose.values())

    def _index(self) -> None:
        self._places = [[] for _ in range(52)]
        for place, card in enumerate(self._row):
            self._places[card].append(place)

    def _beside(self, place: i64, rng: Rng) -> i64:
        """Any place of the same stock."""
        stock = self._stock_of[place]
        start: i64 = self._starts[stock]
        return start + rng._below(self._starts[stock + 1] - start)

    def _swap(self, here: i64, there: i64) -> None:
        row = self._row
        ours, theirs = self._places[row[here]], self._places[row[there]]
        ours[ours.index(here)] = there
        theirs[theirs.index(there)] = here
        row[here], row[there] = row[there], row[here]

    def _faults_at(self, here: i64, there: i64) -> i64:
        """The faults that swapping these two places can change."""
        seat, other = i64(self._owners[here]), i64(self._owners[there])
        ours, theirs = i64(self._row[here]), i64(self._row[there])
        faults = self._faults(seat, ours) + self._faults(seat, theirs)
        if other != seat:
            faults += self._faults(other, ours) + self._faults(other, theirs)
        return faults

    def _faults(self, seat: i64, card: i64) -> i64:
        """How often a seat played this card without holding it, or held it and had to pass."""
        faults: i64 = 0
        gone: i64 = 0
        for event in self._events[seat * 52 + card]:
            held = -gone
            for place in self._places[card]:
                if place < event >> 1 and self._owners[place] == seat:
                    held += 1
            if not event & 1:
                faults += held
            elif held:
                gone += 1
            else:
                faults += 1
        return faults
