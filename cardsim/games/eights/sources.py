"""Works out from which stock each card played in Crazy Eights could have been drawn.

With two decks, the copies of a card may be out of sight in different stocks, and a play does not
show which it was. The choices must leave no seat playing more cards of a stock than it had drawn.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.rng import Rng

_UNPLAYED: Final = -1


@final
@mypyc_attr(acyclic=True)
class Play:
    """A seat played a card, which it drew from a place in `range(since, until)`."""

    def __init__(self, seat: i64, card: i64, since: i64, until: i64) -> None:
        self.seat: Final = seat
        self.card: Final = card
        self.since: Final = since
        self.until: Final = until


@final
@mypyc_attr(acyclic=True)
class _Share:
    """The places that one seat drew from one stock, and the plays that are put down to them."""

    def __init__(self) -> None:
        self.places: list[int] = []
        self.copies: list[int] = []  # The copies of cards that those plays used.
        self.short: i64 = 0  # How many of them find no place.
        self.weight: i64 = 1


@final
@mypyc_attr(acyclic=True)
class Sources:
    """A local search by the breakout method (Morris, 1993): a lasting shortage gains weight.

    The lists are by place, as in Origins. A copy of a card is known by its place in `row`.
    """

    def __init__(
        self, row: list[int], owners: list[int], stock_of: list[int], plays: list[Play]
    ) -> None:
        self._row: Final = row.copy()
        self._stock_of: Final = stock_of
        self._plays: Final = plays
        self._seats: Final[i64] = max(owners) + 1
        self._shares: Final = [_Share() for _ in range(self._seats * (stock_of[-1] + 1))]
        self._copies: Final[list[list[int]]] = [[] for _ in range(52)]  # By card.
        self._fates: Final = [_UNPLAYED] * len(row)  # By copy, the number of its play.
        for place, card in enumerate(row):
            self._shares[stock_of[place] * self._seats + owners[place]].places.append(place)
            self._copies[card].append(place)
        for number, play in enumerate(plays):
            left = [copy for copy in self._copies[play.card] if self._fates[copy] == _UNPLAYED]
            roomy = [copy for copy in left if self._has_room(copy, number)]
            self._give((roomy or left)[0], number)

    def settle(self, steps: i64, rng: Rng) -> None:
        """Exchanges the fates of copies until every play has a place, or the steps run out."""
        for _ in range(steps):
            wanting = [share for share in self._shares if share.short]
            if not wanting:
                return
            self._improve(wanting[rng._below(len(wanting))], rng)

    def placed(self) -> dict[int, int]:
        """The card at each place that a play has found."""
        found: dict[int, int] = {}
        for share in self._shares:
            self._fit(share, found)
        return found

    def _improve(self, share: _Share, rng: Rng) -> None:
        best: i64 = 0
        choices: list[tuple[i64, i64]] = []
        for copy in share.copies.copy():
            for other in self._copies[self._row[copy]]:
                if self._stock_of[other] == self._stock_of[copy]:
                    continue
                if self._allows(other, self._fates[copy]) and self._allows(
                    copy, self._fates[other]
                ):
                    change = self._exchange(copy, other)
                    self._exchange(copy, other)
                    if change < best:
                        best, choices = change, []
                    if change == best:
                        choices.append((copy, other))
        if not best:
            share.weight += 1
        if choices:
            ours, theirs = choices[rng._below(len(choices))]
            self._exchange(ours, theirs)

    def _exchange(self, copy: i64, other: i64) -> i64:
        ours, theirs = self._fates[copy], self._fates[other]
        return self._give(copy, theirs) + self._give(other, ours)

    def _give(self, copy: i64, fate: i64) -> i64:
        """Changes the fate of a copy. Returns the change in the weighted shortage."""
        change: i64 = 0
        if self._fates[copy] != _UNPLAYED:
            share = self._share(copy, self._fates[copy])
            share.copies.remove(copy)
            if share.short:
                change += self._recount(share)
        self._fates[copy] = fate
        if fate != _UNPLAYED:
            share = self._share(copy, fate)
            index: i64 = len(share.copies)
            while index and self._fates[share.copies[index - 1]] > fate:
                index -= 1
            share.copies.insert(index, copy)
            change += self._recount(share)
        return change

    def _recount(self, share: _Share) -> i64:
        before, share.short = share.short, self._fit(share, None)
        return (share.short - before) * share.weight

    def _fit(self, share: _Share, found: dict[int, int] | None) -> i64:
        """Gives each play in turn the earliest place that it can have. Returns how many cannot."""
        free = share.places.copy()
        short: i64 = len(share.copies)
        for copy in share.copies:
            play = self._plays[self._fates[copy]]
            for index in range(i64(len(free))):
                place = free[index]
                if play.since <= place < play.until:
                    free[index] = -1
                    short -= 1
                    if found is not None:
                        found[place] = play.card
                    break
        return short

    def _share(self, copy: i64, fate: i64) -> _Share:
        return self._shares[self._stock_of[copy] * self._seats + self._plays[fate].seat]

    def _allows(self, copy: i64, fate: i64) -> bool:
        """Whether the seat drew from this copy's stock at a time that suits the play."""
        if fate != _UNPLAYED:
            play = self._plays[fate]
            for place in self._share(copy, fate).places:
                if play.since <= place < play.until:
                    break
            else:
                return False
        return True

    def _has_room(self, copy: i64, fate: i64) -> bool:
        share = self._share(copy, fate)
        return len(share.copies) < len(share.places) and self._allows(copy, fate)
