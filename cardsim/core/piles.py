"""The piles that change during a game: a deck to draw from, and a hand."""

from collections.abc import Iterable, Iterator
from typing import final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, CardsLike, as_cards
from cardsim.core.rng import Rng
from cardsim.core.suits import Suit


@final
@mypyc_attr(acyclic=True)
class Deck:
    """Face-down cards, drawn from the first. `Deck()` is a sorted pack and `Deck(decks=2)` two."""

    def __init__(self, cards: Iterable[Card] | None = None, decks: i64 = 1) -> None:
        # Copies share this list, so it is replaced and never changed.
        given = CARDS * decks if cards is None else cards
        self._cards: list[Card] = given if isinstance(given, list) else list(given)
        self.left: i64 = len(self._cards)

    def shuffle(self, rng: Rng) -> None:
        """Shuffles the cards that are left."""
        self._cards = self.to_list()
        rng.shuffle_list(self._cards)

    def draw(self) -> Card:
        """Takes the next card."""
        if not self.left:
            raise IndexError("The deck is empty.")
        self.left -= 1
        return self._cards[-1 - self.left]

    def deal(self, players: i64, size: i64) -> list["Hand"]:
        """Takes `size` cards for each of `players` hands."""
        hands = [Hand() for _ in range(players)]
        for hand in hands:
            hand.draw(self, size)
        return hands

    def copy(self) -> "Deck":
        """A deck that will give the same cards."""
        twin = Deck(self._cards)
        twin.left = self.left
        return twin

    def to_list(self) -> list[Card]:
        """A new list of the cards that are left, in drawing order."""
        return self._cards[len(self._cards) - self.left :]

    def __len__(self) -> int:
        return self.left

    def __iter__(self) -> Iterator[Card]:
        return iter(self.to_list())

    def __str__(self) -> str:
        return " ".join([str(card) for card in self.to_list()])

    def __reduce__(self) -> tuple[object, ...]:
        return Deck, (self.to_list(),)


@final
@mypyc_attr(acyclic=True)
class Hand:
    """The cards that one player holds: `Hand("2C QH")`."""

    def __init__(self, cards: "CardsLike | None" = None) -> None:
        self.mask: i64 = 0
        self.doubles: i64 = 0
        if cards is not None:
            held = as_cards(cards)
            self.mask, self.doubles = held.mask, held.doubles

    @property
    def cards(self) -> Cards:
        """The cards as they are now."""
        return Cards(None, self.mask, self.doubles)

    def add(self, card: Card) -> None:
        """Puts a card in the hand."""
        bit = bits.bit(card.number)
        if self.doubles & bit:
            raise ValueError(f"The hand already holds two of {card}.")
        self.doubles |= self.mask & bit
        self.mask |= bit

    def draw(self, deck: Deck, count: i64 = 1) -> None:
        """Moves cards from the deck to the hand."""
        for _ in range(count):
            self.add(deck.draw())

    def seek(self, rank: int | None = None, suit: Suit | None = None) -> Cards:
        """The cards of a rank, of a suit, or of both."""
        found = self.cards if rank is None else self.cards.of_rank(rank)
        return found if suit is None else found.of_suit(suit)

    def remove(self, card: Card) -> None:
        """Takes out one copy of a card."""
        if not self.cards.count(card):
            raise ValueError(f"The hand does not hold {card}.")
        self.drop(bits.bit(card.number))

    def drop(self, bit: i64) -> None:
        """`remove` for the rules, which have the card as a bit and know that it is held."""
        self.mask &= ~bit | self.doubles
        self.doubles &= ~bit

    def copy(self) -> "Hand":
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

    def __str__(self) -> str:
        return str(self.cards)

    def __repr__(self) -> str:
        return f"Hand({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Hand, (self.cards,)
