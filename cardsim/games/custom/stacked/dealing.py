"""Deals a Rules game from a pack in a given order."""

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.card import Card
from cardsim.games.custom.position import RulesPosition, dealt
from cardsim.games.custom.shuffler import Shuffler
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import cards_in

_MOST_SHUFFLES: Final = 50  # A game may deal again and again, for as long as it dislikes the cards.


@final
class _Rigged(Shuffler):
    __slots__ = ("left", "order")

    def __init__(self, stream: int, pack: i64, order: Callable[[], list[Card]]) -> None:
        super().__init__(stream, pack)
        self.order = order
        self.left: i64 = _MOST_SHUFFLES

    def mix(self, items: list[Any]) -> None:
        super().mix(items)
        if self.left and len(items) == self.pack and isinstance(items[0], Card):
            self.left -= 1
            items[:] = self.order()


def dealt_in_order(setup: Setup, stream: int, order: Callable[[], list[Card]]) -> RulesPosition:
    """A new game, in whose deal each shuffle of the whole pack comes out as `order` says."""
    rigged = _Rigged(stream, len(setup.pack), order)
    position = dealt(setup, stream, rigged)
    return position.with_luck(rigged.state)


def turned_up(start: RulesPosition) -> list[Card]:
    """The cards that a deal announces, and those that it shows the first seat besides its hand."""
    cards = cards_in(start.log[0][2])
    if not start.over:
        hand, visible, _ = start._seen()
        cards += [card for card in cards_in(visible) if card not in hand]
    return list(dict.fromkeys(cards))
