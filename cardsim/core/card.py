"""One playing card."""

from typing import Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.arguments import Given, shown, small, whole
from cardsim.core.equality import refuse_text
from cardsim.core.notation import RANK_LETTERS, read_card, read_rank, read_suit
from cardsim.core.suits import SUITS, Rank, Suit

type CardLike = Given[Card | str]
type RankLike = SupportsIndex | str
type SuitLike = SupportsIndex | str

# Compiled code would look SUITS up by name each time, since its module is not compiled.
SUIT_LIST: Final = list(SUITS)
_RANKS: Final = [Rank(rank) for rank in range(2, 15)]


def rank_number(rank: object) -> i64:
    """The rank that a whole number or text names, or 0 for a number that no card has."""
    number = small(rank)
    return number if 2 <= number <= 14 else _unusual_rank(rank)


def _unusual_rank(rank: object) -> i64:
    number = read_rank(rank) if isinstance(rank, str) else whole(rank)
    if number is None:
        raise TypeError(f"Expected a rank, such as 14 or card.rank, not {shown(rank)}.")
    return number if 2 <= number <= 14 else 0


def suit_number(suit: object) -> i64:
    """The suit that a Suit, a whole number or text names."""
    number = small(suit)
    return number if 0 <= number <= 3 else _unusual_suit(suit)


def _unusual_suit(suit: object) -> i64:
    number = read_suit(suit) if isinstance(suit, str) else whole(suit)
    if number is None:
        raise TypeError(f"Expected a suit, such as Suit.HEARTS or card.suit, not {shown(suit)}.")
    if not 0 <= number <= 3:
        raise ValueError(f"{number} is not a suit. Use a Suit, or a number from 0 to 3.")
    return number


@final
@mypyc_attr(acyclic=True)
class Card:
    """A card: `Card("QH")` or `Card(12, Suit.HEARTS)`. Cards sort by rank, then by suit."""

    __slots__ = ("_number", "_rank", "_suit", "_text")

    def __init__(self, rank: RankLike, suit: SuitLike | None = None) -> None:
        if isinstance(rank, str) and suit is None:
            rank, suit = read_card(rank)
        value = rank_number(rank)
        if suit is None or not value:
            raise ValueError('A card needs a rank from 2 to 14 and a Suit, or text such as "QH".')
        self._number: Final[i64] = 4 * (value - 2) + suit_number(suit)
        self._rank: Final = _RANKS[value - 2]
        self._suit: Final = SUITS[self._number & 3]
        self._text: Final = f"{RANK_LETTERS[value - 2]}{self._suit}"

    @property
    def rank(self) -> Rank:
        """From 2 to 14: the jack is 11 and the ace 14."""
        return self._rank

    @property
    def suit(self) -> Suit:
        """The printed suit."""
        return self._suit

    @property
    def number(self) -> i64:
        """The card's place in a sorted deck, from 0 for 2C to 51 for AS."""
        return self._number

    def beats(self, other: CardLike) -> bool:
        """Whether this is a higher card of the same suit."""
        card = as_card(other)
        return self._suit is card._suit and self._number > card._number

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Card):
            return self._number == other._number
        if isinstance(other, str):
            refuse_text(self, other)
        return False

    def __lt__(self, other: Given[Card]) -> bool:
        return self._number < _place(other)

    def __le__(self, other: Given[Card]) -> bool:
        return self._number <= _place(other)

    def __gt__(self, other: Given[Card]) -> bool:
        return self._number > _place(other)

    def __ge__(self, other: Given[Card]) -> bool:
        return self._number >= _place(other)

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
    raise TypeError(f"Expected a Card, not {shown(card)}.")


def _place(other: object) -> i64:
    if isinstance(other, Card):
        return other._number
    raise TypeError(
        f"A Card cannot be compared with {shown(other)}. Compare it with another Card, "
        "or compare card.rank with a number."
    )
