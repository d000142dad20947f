"""What a game says to people. How it looks on a screen is up to cardsim.display."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import Move
from cardsim.core.position import Position
from cardsim.core.suits import Suit
from cardsim.core.view import View

if TYPE_CHECKING:
    from cardsim.core.game import Size

# Cards and suits stay objects inside a line, so that they can be coloured and names never are.
Piece: TypeAlias = str | Move | Cards
Line: TypeAlias = Sequence[Piece]

P = TypeVar("P", bound=Position)
V = TypeVar("V", bound=View)


class Words(Generic[P, V]):
    """The sentences of one game. `names` always has a name for each seat.

    A game is told in passages, such as a trick or a turn, each of one or more moves.
    """

    title: str
    other_moves: tuple[tuple[str, str], ...] = ()  # What to type besides a card, and what it does.

    def rules(self, size: "Size") -> list[str]:
        """How to play under the options in force, a few sentences at a time."""
        raise NotImplementedError

    def opening(self, start: P, names: Sequence[str]) -> list[Line]:
        """What everyone sees of the deal."""
        raise NotImplementedError

    def ends_passage(self, before: P, now: P) -> bool:
        """Whether the passage that began at `before` is complete."""
        raise NotImplementedError

    def passage(self, before: P, after: P, names: Sequence[str], reveal: bool) -> list[Line]:
        """The moves between two positions. Hidden cards are named only with `reveal`."""
        raise NotImplementedError

    def moment(self, position: P) -> str:
        """The name of the passage in progress, such as `Trick 3`."""
        raise NotImplementedError

    def situation(self, view: V, names: Sequence[str]) -> list[Line]:
        """What a player needs to see of the table to make a move."""
        raise NotImplementedError

    def question(self, view: V) -> str:
        """The prompt for a move."""
        raise NotImplementedError

    def cards_wanted(self, view: V) -> int:
        """How many cards a player may name in one answer."""
        return 1

    def refusal(self, view: V, move: Move) -> Line:
        """Why a move is illegal. If it is a card, the player holds it."""
        raise NotImplementedError

    def ending(self, end: P) -> list[Line]:
        """Why the game is over, where that needs saying."""
        return []

    def score(self, points: int, size: "Size") -> str:
        """A score with its unit."""
        raise NotImplementedError


def counted(number: int, noun: str) -> str:
    """`1 card` or `2 cards`."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[Line], last: str = ", ") -> list[Piece]:
    """Several items in one line, with commas between them and `last` before the last."""
    lines = list(items)
    pieces: list[Piece] = []
    for place, line in enumerate(lines):
        if place:
            pieces.append(last if place == len(lines) - 1 else ", ")
        pieces += line
    return pieces


def by_name(names: Sequence[str], numbers: Sequence[object]) -> str:
    """A number for each seat: `Ann (3), Bob (0)`. A name may itself end in a digit or a bracket."""
    form, comma = ("{}: {}", "; ") if any(n.endswith(")") for n in names) else ("{} ({})", ", ")
    return comma.join(form.format(*pair) for pair in zip(names, numbers, strict=True))


def side_names(names: Sequence[str], sides: int) -> list[str]:
    """A name for each side, such as `Ann and Cy`. Sides alternate."""
    return [joined(names[side::sides]) for side in range(sides)]


def joined(items: Iterable[object], last: str = " and ") -> str:
    """`Ann, Bob and Cy`."""
    return "".join(map(str, listed(([str(item)] for item in items), last)))


def not_a_card(suit: Suit) -> Line:
    """The answer to someone who gives a suit where a card is wanted."""
    return ["Which card of ", suit, "? Give its rank too, or its number in your hand."]


def by_suit(cards: Iterable[Card]) -> list[Card]:
    """Cards in the order in which people hold them: suit by suit, from low to high."""
    return sorted(cards, key=lambda card: (card.suit, card.rank))


def as_held(view: View) -> list[Card]:
    """A seat's own hand in that order, going by what is low and high in its game."""
    return sorted(by_suit(view.hand), key=view._place)
