"""What is worked out once about a game's cards and seats, so that features are quick to find."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.position import with_partners
from cardsim.games.tricks.order import Order
from cardsim.games.tricks.variant import Variant

_RANKS: Final = 15  # As many as a mask has room for. Trumps may have more than 13.
_CLUBS: Final = 0x111_1111_1111_1111
_PRIZE: Final = 10  # A card that counts this much is a prize, as the queen of spades is.

# What a card counts, in five classes.
NOTHING: Final = 0
LITTLE: Final = 1
SOME: Final = 2
PRIZE: Final = 3
NEGATIVE: Final = 4


@final
class Ranking:
    """The cards under one choice of trumps.

    A card's place is the number that it would have if aces were high and no card left its suit.
    With masks of places, a few bit operations say what beats what in any game.
    """

    def __init__(self, rules: Variant, order: Order) -> None:
        lowered = max(0, max([order.rank_of(card) for card in range(52)]) - 1 - _RANKS)
        places, classes = [0] * 52, [0] * 52
        prizes = counting = deck = 0
        for card in range(52):
            is_trump = order.trumps >> card & 1
            rank = max(0, order.rank_of(card) - 2 - lowered * is_trump)
            places[card] = 4 * rank + order.suit_of(card)
            classes[card] = _class_of((rules.trump_points if is_trump else rules.points)[card])
            prizes |= int(classes[card] == PRIZE) << places[card]
            deck |= int(rules.deck >> card & 1) << places[card]
            counting |= int(classes[card] != NOTHING) << places[card]
        self._places: Final = bytes(places)
        self._classes: Final = bytes(classes)
        self._is_plain: Final = places == list(range(52))
        self.trump: Final = order.trump
        self.deck: Final[i64] = deck  # This and the next two are masks of places.
        self.prizes: Final[i64] = prizes
        self.counting: Final[i64] = counting

    def place(self, card: i64) -> i64:
        """A card's place."""
        return self._places[card]

    def places(self, cards: i64) -> i64:
        """The mask of the places of some cards."""
        if self._is_plain:
            return cards
        found: i64 = 0
        while cards:
            found |= bits.bit(self.place(bits.lowest(cards)))
            cards &= cards - 1
        return found

    def counts(self, card: i64) -> i64:
        """The class of what a card counts."""
        return self._classes[card]


@final
class Table:
    """One game with some number of players."""

    def __init__(self, rules: Variant, players: i64) -> None:
        self.rankings: Final = [Ranking(rules, order) for order in rules.orders]  # By trumps.
        self.sides: Final = [
            int(with_partners(bits.bit(seat), players, rules.team)) for seat in range(players)
        ]  # For each seat, the mask of its side's seats.


def suit_places(suit: i64) -> i64:
    """The places of a suit."""
    clubs: i64 = _CLUBS
    return clubs << suit


def above(places: i64, place: i64) -> i64:
    """How many of some places are higher than one, in its suit."""
    return bits.count(places >> place + 4 & _CLUBS)


def _class_of(points: int) -> int:
    if points <= 1:
        return NEGATIVE if points < 0 else points
    return PRIZE if points >= _PRIZE else SOME
