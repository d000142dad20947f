"""The piles that change during a game: a deck to draw from, and a hand."""

from collections.abc import Iterator
from types import EllipsisType
from typing import Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.arguments import Given, between, expect
from cardsim.core.card import CARDS, Card, CardLike, RankLike, SuitLike, as_card
from cardsim.core.cards import Cards, CardsLike, as_cards, in_order, masked
from cardsim.core.equality import refuse_text
from cardsim.core.hints import add_pile_hints
from cardsim.core.rng import Rng, as_rng

_MOST: Final = 10_000  # Of decks, of hands, and of cards in one draw.


@final
@mypyc_attr(acyclic=True)
class Deck:
    """Face-down cards, drawn from the first. `Deck()` is a sorted pack and `Deck(decks=2)` two."""

    def __init__(
        self, cards: CardsLike | EllipsisType | None = None, decks: SupportsIndex = 1
    ) -> None:
        self._cards: list[Card] = CARDS  # Decks share lists, so it is replaced and never changed.
        if cards is not ...:  # That is how `stacked` skips the checks.
            pack = CARDS if cards is None else in_order(cards)
            self._cards = pack * between("decks", decks, 1, _MOST)
        self.left: i64 = len(self._cards)

    def shuffle(self, rng: Given[Rng]) -> None:
        """Shuffles the cards that are left."""
        self._cards = self.to_list()
        as_rng(rng).shuffle_list(self._cards)

    def draw(self) -> Card:
        """Takes the next card."""
        if not self.left:
            raise IndexError("The deck is empty.")
        self.left -= 1
        return self._cards[-1 - self.left]

    def deal(self, players: SupportsIndex, size: SupportsIndex) -> list[Hand]:
        """Takes `size` cards for each of `players` hands."""
        seats, each = between("players", players, 0, _MOST), between("size", size, 0, _MOST)
        self._need(seats * each)
        hands = [Hand() for _ in range(seats)]
        for hand in hands:
            hand._draw(self, each)
        return hands

    def copy(self) -> Deck:
        """A deck that will give the same cards."""
        twin = stacked(self._cards)
        twin.left = self.left
        return twin

    def to_list(self) -> list[Card]:
        """A new list of the cards that are left, in drawing order."""
        return self._cards[len(self._cards) - self.left :]

    def _need(self, count: i64) -> None:
        if count > self.left:
            raise IndexError(f"That takes {count} cards, and the deck is empty after {self.left}.")

    def __len__(self) -> int:
        return self.left

    def __iter__(self) -> Iterator[Card]:
        return iter(self.to_list())

    def __str__(self) -> str:
        return " ".join([str(card) for card in self.to_list()])

    def __reduce__(self) -> tuple[object, ...]:
        return Deck, (self.to_list(),)


def stacked(cards: list[Card]) -> Deck:
    """A deck that shares the engine's own list, which must not change afterwards."""
    deck = Deck(...)
    deck._cards, deck.left = cards, len(cards)
    return deck


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Hand:
    """The cards that one player holds: `Hand("2C QH")`."""

    def __init__(self, cards: CardsLike | None = None) -> None:
        self.mask: i64 = 0
        self.doubles: i64 = 0
        if cards is not None:
            held = as_cards(cards)
            self.mask, self.doubles = held.mask, held.doubles

    @property
    def cards(self) -> Cards:
        """The cards as they are now."""
        return masked(self.mask, self.doubles)

    def add(self, card: CardLike) -> None:
        """Puts a card in the hand."""
        self._add(as_card(card))

    def _add(self, card: Card) -> None:
        bit = bits.bit(card.number)
        if self.doubles & bit:
            raise ValueError(f"The hand already holds two of {card}.")
        self.doubles |= self.mask & bit
        self.mask |= bit

    def draw(self, deck: Given[Deck], count: SupportsIndex = 1) -> None:
        """Moves cards from the deck to the hand."""
        pile, number = expect(deck, Deck), between("count", count, 0, _MOST)
        pile._need(number)
        self._draw(pile, number)

    def _draw(self, deck: Deck, count: i64) -> None:
        for _ in range(count):
            self._add(deck.draw())

    def seek(self, rank: RankLike | None = None, suit: SuitLike | None = None) -> Cards:
        """The cards of a rank, of a suit, or of both."""
        found = self.cards if rank is None else self.cards.of_rank(rank)
        return found if suit is None else found.of_suit(suit)

    def remove(self, card: CardLike) -> None:
        """Takes out one copy of a card."""
        if not self.cards.count(card):
            raise ValueError(f"The hand does not hold {card}.")
        self._drop(bits.bit(as_card(card).number))

    def _drop(self, bit: i64) -> None:
        """`remove` for the rules, which have the card as a bit and know that it is held."""
        self.mask &= ~bit | self.doubles
        self.doubles &= ~bit

    def copy(self) -> Hand:
        """Another hand with the same cards."""
        twin = Hand()
        twin.mask, twin.doubles = self.mask, self.doubles
        return twin

    def size(self) -> i64:
        """`len(self)`, as a machine integer for compiled callers."""
        return bits.count(self.mask) + bits.count(self.doubles)

    def __len__(self) -> int:
        return self.size()

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __contains__(self, card: object) -> bool:
        return card in self.cards

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            refuse_text(self.cards, other)
        return self is other

    def __hash__(self) -> int:
        return id(self) >> 4

    def __str__(self) -> str:
        return str(self.cards)

    def __repr__(self) -> str:
        return f"Hand({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Hand, (self.cards,)


add_pile_hints(Deck, Hand)
