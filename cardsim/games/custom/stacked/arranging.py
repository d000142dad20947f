"""Deals of a Rules game in which some cards are fixed.

A trial deal shows which places of the pack go to each hand. The fixed cards are put at those, and
the game deals again with the same luck. A deal that still lacks one of them is thrown away.
"""

from collections.abc import Collection
from functools import partial

from cardsim.core.card import Card
from cardsim.core.game import Deal, Size
from cardsim.core.layout import Layout, check_cards
from cardsim.core.rng import Rng
from cardsim.core.stacking import Stacking
from cardsim.errors import UsageError
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.stacked.dealing import dealt_in_order, turned_up
from cardsim.games.custom.state import Setup

_TRIES = 1000
_MOST_TRIALS = 30  # With two copies of a card, one trial cannot tell which went where.


def arrange(size: Size, layout: Layout) -> Deal:
    """What deals games with that layout."""
    setup: Setup = size.plan
    layout.only(setup.name, "turned")
    check_cards(layout, setup.pack, 0)
    return partial(_deal, layout)


def _deal(layout: Layout, size: Size, rng: Rng) -> RulesPosition:
    setup: Setup = size.plan
    wanted = [layout.turned, *(hand.to_list() for hand in layout.hands)]
    names = ["`turned`", *(f"hand {number}" for number in range(1, len(wanted)))]
    problem = ""
    for _ in range(_TRIES):
        stream = rng.word()
        fixed: dict[int, Card] = {}
        for name, cards, places in zip(names, wanted, _places(setup, stream, rng), strict=True):
            free = [place for place in places if place not in fixed]
            if len(free) < len(cards):
                problem = f"{name} has room for {len(free)}, not {len(cards)}"
                break
            if cards is not layout.turned:
                rng.shuffle_list(free)
            fixed.update(zip(free, cards, strict=False))
        else:
            order = partial(Stacking(setup.pack, fixed).shuffled, rng)
            start = dealt_in_order(setup, stream, order)
            pairs = zip(layout.hands, start.hands, strict=True)
            has_turned = set(layout.turned) <= set(turned_up(start))
            if has_turned and all(cards <= hand.cards for cards, hand in pairs):
                return start
            problem = "its deal() does not leave them where they are put"
    raise UsageError(f"{setup.name} cannot deal those cards: {problem}. Fix fewer, or others.")


def _places(setup: Setup, stream: int, rng: Rng) -> list[list[int]]:
    """The places in the pack of the turned cards, and then of each hand."""
    found: list[list[int]] = []
    for _ in range(_MOST_TRIALS):
        rng.shuffle_list(order := setup.pack.copy())
        start = dealt_in_order(setup, stream, order.copy)
        piles: list[Collection[Card]] = [
            turned_up(start),
            *(h.cards.to_list() for h in start.hands),
        ]
        if found:
            found = [
                [place for place in places if order[place] in pile]
                for places, pile in zip(found, piles, strict=True)
            ]
        else:
            found = [
                [place for card in dict.fromkeys(pile) for place in _places_of(card, order)]
                for pile in piles
            ]
        if all(len(places) <= len(pile) for places, pile in zip(found, piles, strict=True)):
            break
    return found


def _places_of(card: Card, order: list[Card]) -> list[int]:
    return [place for place, each in enumerate(order) if each == card]
