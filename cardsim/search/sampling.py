"""From what one seat knows to whole positions that it might be in."""

from math import prod
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.arguments import Given, expect
from cardsim.core.card import Card
from cardsim.core.guesser import Guesser
from cardsim.core.holding import Holding
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.chain import ChainDealer
from cardsim.search.dealers import IMPOSSIBLE, CountingDealer, Dealer, sort_into_kinds
from cardsim.search.signals import check_signals
from cardsim.search.traced import traced_guesser
from cardsim.search.trail import TRAIL

# Counting is quick for a few kinds of card, such as the four suits, or for a few cards.
_FEW_KINDS: Final = 4
_FEW_REMAINDERS: Final = 2000
_SWAPS: Final = 32  # Between weighted deals. More would cost more rollouts than they are worth.


@final
@mypyc_attr(acyclic=True)
class Sampler:
    """Deals the cards that a view hides, so that every deal which fits it is equally likely.

    With `tactics`, deals are instead weighted by how well they explain the play so far.
    """

    def __init__(self, view: Given[View], tactics: Given[Tactics] | None = None) -> None:
        seen = expect(view, View)
        self._guesser: Final = (
            traced_guesser(_guesser, seen, tactics) if TRAIL.is_kept else _guesser(seen, tactics)
        )
        self._samples: i64 = 0

    @property
    def fit(self) -> str:
        """How well the samples agree with the view: "exact", "rough" or "none"."""
        return self._guesser.how_it_fits()

    def sample(self) -> Position:
        """A new position with every card in place."""
        self._samples += 1
        if self._samples & 255 == 0:  # Every search comes by here, however long it runs.
            check_signals()
        return self._guesser.sample()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("A Sampler cannot be copied or pickled. Make a new one from its view.")


def _guesser(seen: View, tactics: object) -> Guesser:
    own = game_of(seen).guesser
    return _Redealer(seen, tactics) if own is None else own(seen)


@final
class _Redealer(Guesser):
    """For a game that says what a view proves about each hand."""

    def __init__(self, seen: View, tactics: object) -> None:
        game = game_of(seen)
        self._rng: Final = seen.rng
        self._root: Final = game.imagine(seen)
        holdings = game.holdings(seen)
        hidden = seen.unseen
        for seat in range(seen.players):  # Some cards are known to be in another hand.
            hidden = hidden if seat == seen.seat else hidden - self._root.hands[seat].cards
        cards = hidden.to_list()
        spare = len(cards) - sum([holding.size for holding in holdings])
        if spare < 0:
            raise ValueError(IMPOSSIBLE)
        # The stock is dealt like one more hand.
        self._stock: Final = Holding(seen.players, spare, self._root._dealt_out() & hidden.mask)
        if spare and self._root.face_down():
            holdings.append(self._stock)
        self._holdings: Final = sorted(holdings, key=lambda holding: -holding.barred)
        if tactics is None:
            self._dealer = _fair_dealer(cards, self._holdings, seen.rng)
        else:
            advice = expect(tactics, Tactics)
            odds: list[list[float]] = []
            for holding in self._holdings:
                odds += _even_odds(holding) if holding is self._stock else advice.odds(holding)
            self._dealer = ChainDealer(cards, odds, _SWAPS, seen.rng)

    def sample(self) -> Position:
        self._dealer.shuffle(self._rng)
        row, position = self._dealer.row, self._root.copy()
        place: i64 = 0
        for holding in self._holdings:
            if holding is self._stock:
                position._restock(row[place : place + holding.size])
                place += holding.size
                continue
            hand = position.hands[holding.seat]
            for _ in range(holding.size):
                hand._add(row[place])
                place += 1
        position._filled(self._rng)
        return position


def _fair_dealer(cards: list[Card], holdings: list[Holding], rng: Rng) -> Dealer:
    if not holdings[0].barred:
        return Dealer(cards)
    kinds = sort_into_kinds(cards, holdings)
    if len(kinds) <= _FEW_KINDS or prod([len(kind) + 1 for kind in kinds]) <= _FEW_REMAINDERS:
        return CountingDealer(kinds, holdings)
    odds = [place for holding in holdings for place in _even_odds(holding)]
    return ChainDealer(cards, odds, 8 * len(cards) + 1, rng)


def _even_odds(holding: Holding) -> list[list[float]]:
    """A chain's odds for the places of a holding. With no bars it comes last, and needs none."""
    if not holding.barred:
        return []
    return [[float(~holding.barred >> card & 1) for card in range(i64(52))]] * holding.size
