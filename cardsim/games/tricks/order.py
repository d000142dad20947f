"""Which card beats which, and which suit each counts as."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.cards import NO_CARDS, masked

NO_SUIT: Final = -1
ACE_HIGH: Final[tuple[int, ...]] = tuple(range(14, 1, -1))
_JACKS: Final = 36  # The number of the jack of clubs.


@final
@mypyc_attr(acyclic=True)
class Order:
    """How the cards rank once trumps are known.

    `ranks` and `trump_ranks` have all thirteen. The cards in `top` are trumps, whatever their suit,
    and beat the rest. All three run from high to low.
    """

    def __init__(
        self, trump: i64, ranks: tuple[int, ...], trump_ranks: tuple[int, ...], top: tuple[int, ...]
    ) -> None:
        self.trump: Final = trump
        self._top: Final[i64] = sum([1 << card for card in top])
        self.trumps: Final = i64(0) if trump == NO_SUIT else bits.suit_mask(trump) | self._top
        self._natural: Final = ranks == trump_ranks == ACE_HIGH and not top
        self._ranks: Final = [0] * 52
        self._beating: Final = [NO_CARDS] * 52  # A long int is slow to read from a list.
        for suit in range(i64(4)):
            cards = [4 * (rank - 2) + suit for rank in (trump_ranks if suit == trump else ranks)]
            if suit == trump:
                self._rank(list(top), 14 + len(top), 0)
                self._rank(cards, 14, self._top)
            else:
                self._rank(cards, 14, self.trumps)

    def _rank(self, cards: list[int], highest: int, above: i64) -> None:
        """Fills the tables for a run of cards that those in `above` beat."""
        for place, card in enumerate(cards):
            if highest > 14 or not self._top >> card & 1:
                self._ranks[card], self._beating[card] = highest - place, masked(above, 0)
                above |= bits.bit(card)

    def suit_of(self, card: i64) -> i64:
        """The suit that a card counts as."""
        return self.trump if self._top >> card & 1 else card & 3

    def cards_of(self, suit: i64) -> i64:
        """The cards that count as a suit."""
        return self.trumps if suit == self.trump else bits.suit_mask(suit) & ~self._top

    def beating(self, card: i64) -> i64:
        """The cards that would take a trick which this one is winning."""
        if not self._natural:
            return self._looked_up(card)
        higher = bits.suit_mask(card & 3) & -bits.bit(card + 1)  # Quicker than the table.
        return higher if card & 3 == self.trump else higher | self.trumps

    def _looked_up(self, card: i64) -> i64:
        """Apart, so that `beating` is short enough for a C compiler to inline."""
        return self._beating[card].mask

    def rank_of(self, card: i64) -> i64:
        """14 for the highest card of a suit and so on down, and 15 up for the top trumps."""
        return self._ranks[card]


_made: Final[dict[object, list[Order]]] = {}


def orders(
    ranks: tuple[int, ...], trump_ranks: tuple[int, ...], top: tuple[int, ...], bowers: bool
) -> list[Order]:
    """The Order for each suit of trumps, and last, where NO_SUIT indexes it, that for none.

    The bowers are the jack of trumps and the other jack of its colour. They come after `top`.
    """
    key = ranks, trump_ranks, top, bowers
    if key not in _made:
        found: list[Order] = []
        for suit in range(4):
            jacks = [_JACKS + suit, _JACKS + 3 - suit] if bowers else []
            found.append(Order(suit, ranks, trump_ranks, tuple([*top, *jacks])))  # noqa: C409
        _made[key] = [*found, Order(NO_SUIT, ranks, ranks, ())]
    return _made[key]
