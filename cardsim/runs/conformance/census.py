"""Where the cards of a Rules game were at each step, and which of its piles are stocks.

A game may name a card in many places: a log, a table of points, `self.trump`. So a pile counts as
a stock only once it alone has been seen to give a hand a card that no hand has had.
"""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.piles import Deck
from cardsim.core.rng import Rng
from cardsim.errors import GameError
from cardsim.games.custom.pictures import places
from cardsim.games.custom.values import cards_in
from cardsim.runs.conformance.trials import Trial

_LARGEST_ROW = 8  # Of cards that lie face up to be taken. A stock has more, at first.


class Layout:
    """The cards in a state."""

    def __init__(self, setup: Any, state: Any) -> None:
        self.hands = [setup.hand(state, seat).to_list() for seat in range(setup.players)]
        self.held = Counter(chain.from_iterable(self.hands))
        self.piles: dict[str, list[Card]] = {}
        self.decks: set[str] = set()
        self.named: set[Card] = set()  # Those that have a name of their own.
        for path, value, cards in places(state):
            if cards:
                self.piles[path] = cards
            if isinstance(value, Deck):
                self.decks.add(path)
            elif isinstance(value, Card):
                self.named.add(value)
        self.mentions = Counter(chain.from_iterable(self.piles.values()))


class Moment(NamedTuple):
    """One step: the move that led to it, and what came of that."""

    step: int
    mover: int
    move: Any  # None for the deal.
    told: list[Card]  # The cards that everyone saw in the move, or heard of.
    layout: Layout
    turn: int
    shown: dict[str, Any]  # To the seat to move, by key. Its moves are under "legal".


class Census:
    """A whole game, as far as it goes without an error."""

    def __init__(self, trial: Trial) -> None:
        self.setup = trial.size.plan
        self.pack = Counter(self.setup.pack)
        self.moments: list[Moment] = []
        with suppress(GameError):
            for step, position in trial.walk():
                self.moments.append(self._moment(step, position))
        self.stocks: set[str] = set()
        self.face_down: set[str] = set()  # Those of them that are drawn from unseen.
        self._find_stocks()

    def _moment(self, step: int, position: Any) -> Moment:
        mover, *told = position.log[-1]
        shown = {}
        if len(position.moves) > 1:
            shown = position.view(Rng(0)).visible | {"legal": tuple(position.moves)}
        layout = Layout(self.setup, position.own_state())
        move = position.made[-1] if step else None
        return Moment(step, mover, move, cards_in(told), layout, position.turn, shown)

    def _find_stocks(self) -> None:
        ever_held: Counter[Card] = Counter()
        for before, after in pairwise(self.moments):
            ever_held |= before.layout.held
            old, new = before.layout.piles, after.layout.piles
            for card in (card for card in after.layout.held if card not in ever_held):
                givers = [p for p in old if old[p].count(card) > new.get(p, []).count(card)]
                if len(givers) == 1 and _is_drawn_from(old[givers[0]], new.get(givers[0], [])):
                    self._note_stock(givers[0], old[givers[0]], card, after.move)

    def _note_stock(self, path: str, pile: list[Card], card: Card, move: Any) -> None:
        self.stocks.add(path)
        is_blind = card in (pile[0], pile[-1]) and card not in cards_in(move)
        if is_blind and len(self.moments[0].layout.piles.get(path, ())) > _LARGEST_ROW:
            self.face_down.add(path)


def _is_drawn_from(before: list[Card], after: list[Card]) -> bool:
    """And not cleared for a new deal."""
    return 2 * len(after) >= len(before) and set(after) <= set(before)


census_of = lru_cache(maxsize=1)(Census)
