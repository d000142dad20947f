"""One playing card."""

from operator import index
from typing import Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.notation import RANK_LETTERS, read_card
from cardsim.core.suits import SUITS, Suit


@final
@mypyc_attr(acyclic=True)
class Card:
    """A card: `Card("QH")` or `Card(12, Suit.HEARTS)`. Cards sort by rank, then by suit."""

    __slots__ = ("_number", "_suit", "_text")

    def __init__(self, rank: str | SupportsIndex, suit: Suit | None = None) -> None:
        if isinstance(rank, str):
            rank, suit = read_card(rank if suit is None else f"{rank}{suit}")
        value = index(rank)
        if suit is None or not 2 <= value <= 14:
            raise ValueError('A card needs a rank from 2 to 14 and a Suit, or text such as "QH".')
        self._number: Final[i64] = 4 * (value - 2) + int(suit)
        self._suit: Final = SUITS[suit]
        self._text: Final = f"{RANK_LETTERS[value - 2]}{self._suit}"

    @property
    def rank(self) -> i64:
        """From 2 to 14: the jack is 11 and the ace 14."""
        return (self._number >> 2) + 2

    @property
    def suit(self) -> Suit:
        """The printed suit."""
        return self._suit

    @property
    def number(self) -> i64:
        """The card's place in a sorted deck, from 0 for 2C to 51 for AS."""
        return self._number

    def beats(self, other: "Card") -> bool:
        """Whether this is a higher card of the same suit."""
        return self._suit is other._suit and self._number > other._number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self._number == other._number

    def __lt__(self, other: "Card") -> bool:
        return self._number < other._number

    def __le__(self, other: "Card") -> bool:
        return self._number <= other._number

    def __gt__(self, other: "Card") -> bool:
        return self._number > other._number

    def __ge__(self, other: "Card") -> bool:
        return self._number >= other._number

    def __hash__(self) -> int:
        return self._number

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Card({self._text!r})"

    def __format__(self, spec: str) -> str:
        return format(self._text, spec)

    def __reduce__(self) -> tuple[object, ...]:
        return Card, (self._text,)


# A list, because compiled code indexes one faster than a tuple. Bots never see it.
CARDS: Final = [Card(rank, suit) for rank in range(2, 15) for suit in SUITS]
_BY_TEXT: Final = {str(card): card for card in CARDS}


def as_card(card: object) -> Card:
    """The card itself, or the one that a piece of text names."""
    if isinstance(card, Card):
        return card
    if isinstance(card, str):
        return _BY_TEXT.get(card) or Card(card)
    raise TypeError(f"Expected a Card, not {card!r}.")
