"""An immutable collection of cards."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from types import EllipsisType
from typing import Any, Final, SupportsIndex, final, overload

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.arguments import between, shown
from cardsim.core.card import (
    CARDS,
    SUIT_LIST,
    Card,
    CardLike,
    RankLike,
    SuitLike,
    as_card,
    rank_number,
    suit_number,
)
from cardsim.core.equality import refuse_text
from cardsim.core.hints import NO_ASSIGNING, add_hints
from cardsim.core.suits import Suit

type CardsLike = str | Card | Iterable[CardLike]


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Cards:
    """Cards in order from low to high, each held once or twice: `Cards("2C QH QH")`.

    The operators count copies as `collections.Counter` does.
    """

    __slots__ = ("doubles", "mask")

    def __init__(
        self, cards: CardsLike | EllipsisType | None = None, *, mask: i64 = 0, doubles: i64 = 0
    ) -> None:
        if cards is not ...:  # The keywords are for `masked` alone.
            mask, doubles = _masks(cards)
        self.mask: Final[i64] = mask  # The cards held at least once.
        self.doubles: Final[i64] = doubles  # The cards held twice.

    def highest(self) -> Card:
        """The card of highest rank. Spades, hearts, diamonds, clubs is the order of ties."""
        return CARDS[bits.highest(self._filled())]

    def lowest(self) -> Card:
        """The card of lowest rank. Clubs, diamonds, hearts, spades is the order of ties."""
        return CARDS[bits.lowest(self._filled())]

    def best(self, key: Callable[[Card], Any]) -> Card:
        """The card for which `key` gives most, as from `max`. A tie goes to the lower card."""
        rest = self._filled()
        best = CARDS[bits.lowest(rest)]
        most = key(best)
        while rest := rest & (rest - 1):
            card = CARDS[bits.lowest(rest)]
            if (worth := key(card)) > most:
                best, most = card, worth
        return best

    def best_suit(self, worth: Sequence[Any]) -> Suit:
        """Of the suits here, that with the greatest `worth[suit]`. A tie goes to the lower suit."""
        cards = self._filled()
        best: i64 = -1
        for suit in range(i64(4)):
            if cards & bits.suit_mask(suit) and (best < 0 or worth[suit] > worth[best]):
                best = suit
        return SUIT_LIST[best]

    def best_by_suit(self, worth: Sequence[Any]) -> Card:
        """The card with the greatest `worth[card.suit]`. A tie goes to the lower card."""
        rest = self._filled()
        best = bits.lowest(rest)
        rest &= ~bits.suit_mask(best & 3)
        while rest:
            card = bits.lowest(rest)
            if worth[card & 3] > worth[best & 3]:
                best = card
            rest &= ~bits.suit_mask(card & 3)
        return CARDS[best]

    def of_suit(self, suit: SuitLike) -> Cards:
        """The cards of one suit."""
        return self._within(bits.suit_mask(suit_number(suit)))

    def without_suit(self, suit: SuitLike) -> Cards:
        """The cards of the other suits."""
        return self._within(~bits.suit_mask(suit_number(suit)))

    def of_rank(self, rank: RankLike) -> Cards:
        """The cards of one rank."""
        return self._within(_rank_mask(rank))

    def without_rank(self, rank: RankLike) -> Cards:
        """The cards of the other ranks."""
        return self._within(~_rank_mask(rank))

    def above(self, card: CardLike) -> Cards:
        """The cards of higher rank than `card`, in any suit."""
        return self._within(-bits.bit((as_card(card).number | 3) + 1))

    def below(self, card: CardLike) -> Cards:
        """The cards of lower rank than `card`, in any suit."""
        return self._within(bits.bit(as_card(card).number & ~3) - 1)

    def unbeaten_by(self, others: CardsLike) -> Cards:
        """The cards for which `others` has no higher card of the same suit."""
        return self._within(~bits.beaten_by(as_cards(others).mask))

    def _within(self, mask: i64) -> Cards:
        if not self.mask & ~mask:
            return self
        return masked(self.mask & mask, self.doubles & mask) if self.mask & mask else NO_CARDS

    def suit_lengths(self) -> tuple[int, int, int, int]:
        """How many cards there are of each suit. A Suit can index the result."""
        return self._length(0), self._length(1), self._length(2), self._length(3)

    def count_rank(self, rank: RankLike) -> i64:
        """How many cards there are of one rank."""
        return self._count_within(_rank_mask(rank))

    def longest_suit(self) -> Suit:
        """The suit with the most cards. A tie goes to the higher suit."""
        best: i64 = 0
        most: i64 = 0
        for suit in range(i64(4)):
            length = self._length(suit)
            if length >= most:
                best, most = suit, length
        return SUIT_LIST[best]

    def count(self, card: CardLike) -> i64:
        """How many copies of `card` there are."""
        number = as_card(card).number
        return (self.mask >> number & 1) + (self.doubles >> number & 1)

    def index(self, card: CardLike) -> int:
        """The place of the first copy of `card`."""
        return self.to_list().index(as_card(card))

    def size(self) -> i64:
        """`len(self)`, as a machine integer for compiled callers."""
        return bits.count(self.mask) + bits.count(self.doubles)

    def at(self, place: SupportsIndex) -> Card:
        """The card that has `place` cards below it."""
        self._filled()
        return self._at(between("place", place, 0, self.size() - 1))

    def _at(self, place: i64) -> Card:
        if not self.doubles:
            return CARDS[bits.nth(self.mask, place)]
        rest = self.mask
        while True:
            place -= 1 + i64(self.doubles & rest & -rest != 0)
            if place < 0:
                return CARDS[bits.lowest(rest)]
            rest &= rest - 1

    def to_list(self) -> list[Card]:
        """A new list of the cards."""
        size, rest, twice = self.size(), self.mask, self.doubles
        found: list[Card] = bits.blanks(size)
        for place in range(size):
            found[place], card = CARDS[bits.lowest(rest)], rest & -rest
            rest ^= card & ~twice
            twice &= ~card
        return found

    def _length(self, suit: i64) -> i64:
        return self._count_within(bits.suit_mask(suit))

    def _count_within(self, mask: i64) -> i64:
        return bits.count(self.mask & mask) + bits.count(self.doubles & mask)

    def _filled(self) -> i64:
        if not self.mask:
            raise ValueError("There are no cards to choose from.")
        return self.mask

    def __len__(self) -> int:
        return self.size()

    def __bool__(self) -> bool:
        return self.mask != 0

    def __iter__(self) -> Iterator[Card]:
        return iter(self.to_list())

    # Compiled, this class lacks the C-level indexing that `reversed` and NumPy fall back on.

    def __reversed__(self) -> Iterator[Card]:
        return iter(self.to_list()[::-1])

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        return import_module("numpy").array(self.to_list(), dtype=object)

    def __contains__(self, card: object) -> bool:
        return card is not None and self.count(as_card(card)) > 0

    @overload
    def __getitem__(self, place: SupportsIndex) -> Card: ...
    @overload
    def __getitem__(self, place: slice) -> Cards: ...
    def __getitem__(self, place: Any) -> Card | Cards:
        if isinstance(place, int) and 0 <= place < int(self.size()):
            return self._at(place)
        chosen: Any = self.to_list()[place]
        return chosen if isinstance(chosen, Card) else Cards(chosen)

    def __setitem__(self, place: object, card: object) -> None:
        raise TypeError(NO_ASSIGNING)

    def __delitem__(self, place: object) -> None:
        raise TypeError(NO_ASSIGNING)

    def __or__(self, cards: CardsLike) -> Cards:
        other = as_cards(cards)
        return masked(self.mask | other.mask, self.doubles | other.doubles)

    def __and__(self, cards: CardsLike) -> Cards:
        other = as_cards(cards)
        return masked(self.mask & other.mask, self.doubles & other.doubles)

    def __sub__(self, cards: CardsLike) -> Cards:
        other = as_cards(cards)
        left = self.mask & ~other.mask | self.doubles & ~other.doubles
        return masked(left, self.doubles & ~other.mask)

    def __xor__(self, cards: CardsLike) -> Cards:
        other = as_cards(cards)
        return (self - other) | (other - self)

    def __add__(self, cards: CardsLike) -> Cards:
        return Cards(self.to_list() + as_cards(cards).to_list())

    def __le__(self, other: CardsLike) -> bool:
        return not self - other

    def __ge__(self, other: CardsLike) -> bool:
        return as_cards(other) <= self

    def __lt__(self, other: CardsLike) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: CardsLike) -> bool:
        return as_cards(other) < self

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Cards):
            return self.mask == other.mask and self.doubles == other.doubles
        if isinstance(other, str):
            refuse_text(self, other)
        if isinstance(other, list | set):  # Neither has a hash that this one would have to match.
            try:
                return self == Cards(other)
            except TypeError, ValueError:
                return False
        return False

    def __hash__(self) -> int:
        return hash((self.mask, self.doubles))

    def __str__(self) -> str:
        return " ".join([str(card) for card in self.to_list()])

    def __repr__(self) -> str:
        return f"Cards({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return masked, (self.mask, self.doubles)


Sequence.register(Cards)  # `random.sample` asks for it.
add_hints(Cards)


def masked(mask: i64, doubles: i64) -> Cards:
    """The cards in the engine's own masks, which are known to be sound."""
    return Cards(..., mask=mask, doubles=doubles)


NO_CARDS: Final = masked(0, 0)


def as_cards(cards: CardsLike) -> Cards:
    """The collection itself, or a new one made from cards or their text."""
    return cards if isinstance(cards, Cards) else Cards(cards)


def in_order(cards: CardsLike) -> list[Card]:
    """Cards or their text as a list, in the order given."""
    if isinstance(cards, Card):
        return [cards]
    if isinstance(cards, str):
        return [as_card(word) for word in cards.replace(",", " ").split()]
    if not hasattr(cards, "__iter__"):
        raise TypeError(f"Expected cards, not {shown(cards)}.")
    return [as_card(card) for card in cards]


def _masks(cards: CardsLike | None) -> tuple[i64, i64]:
    mask: i64 = 0
    doubles: i64 = 0
    for card in [] if cards is None else in_order(cards):
        bit = bits.bit(card.number)
        if doubles & bit:
            raise ValueError(f"There are at most two of each card, but {card} is here three times.")
        doubles |= mask & bit
        mask |= bit
    return mask, doubles


def _rank_mask(rank: object) -> i64:
    number = rank_number(rank)
    return bits.rank_mask(number) if number else i64(0)
