"""What a game says to people and programs, and how it reads their answers.

How it looks on a screen is up to cardsim.display.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import Answer, Move, Turn
from cardsim.core.position import Position
from cardsim.core.suits import Suit
from cardsim.core.view import View

if TYPE_CHECKING:
    from cardsim.core.account import Moves
    from cardsim.core.game import Size

# Cards and suits stay objects inside a line, so that they can be coloured and names never are.
type Piece = str | Move | Cards
type Line = Sequence[Piece]


class Entry(NamedTuple):
    """One cell of a menu."""

    line: Line
    bold: bool = False


class Menu(NamedTuple):
    """A player's hand and choices: some lines, then entries in columns, and then more lines."""

    above: Sequence[Line]
    entries: Sequence[Entry] = ()
    below: Sequence[Line] = ()
    shortened: bool = False


class Pile(NamedTuple):
    """Cards in the middle of the table: those that show, the top one last, and how many do not."""

    label: Line
    cards: Sequence[Card] = ()
    face_down: int = 0


class Gesture(NamedTuple):
    """What a move puts in front of its seat: cards, or a few words."""

    line: Line = ()
    seen: Line | None = None  # What the others see, if that differs. With no words, cards' backs.
    told: Sequence[Line] = ()  # What the seat knows of the move, and the narration keeps secret.
    sweeps: bool = False  # Whether the others' are cleared first. A seat's second always does so.


class Scene(NamedTuple):
    """The table after a move, for someone who watches the game."""

    hands: Sequence[Sequence[Card]]  # By seat, in the order in which they are held.
    tags: Sequence[Sequence[str]] = ()  # By seat, what everyone knows of it, such as `bid 3`.
    gesture: Gesture = Gesture()
    taker: int | None = None  # The seat whose card is winning.
    piles: Sequence[Pile] = ()
    facts: Sequence[Line] = ()
    seen_by: Sequence[int] | None = None  # Who is shown the piles and facts, if not everyone.
    hides_counts: bool = False  # Whether a seat is not told how many cards the others hold.


class Slip(Exception):
    """An answer that is not a legal move."""

    def __init__(self, line: Line) -> None:
        self.line = line


class Words[P: Position, V: View]:
    """The sentences of one game. `names` always has a name for each seat.

    A game is told in passages, such as a trick or a turn, each of one or more moves.
    """

    title: str

    # Telling a game.

    def rules(self, size: Size) -> list[str]:
        """How to play under the options in force, a few sentences at a time."""
        raise NotImplementedError

    def opening(self, start: P, names: Sequence[str]) -> list[Line]:
        """What everyone sees of the deal."""
        raise NotImplementedError

    def disclosure(self, start: P, names: Sequence[str]) -> list[Line]:
        """What more to tell of the deal, besides the hands, to someone who may see everything."""
        return []

    def ends_passage(self, before: P, now: P) -> bool:
        """Whether the passage that began at `before` is complete."""
        raise NotImplementedError

    def passage(self, before: P, after: P, names: Sequence[str], reveal: bool) -> list[Line]:
        """The moves between two positions. Hidden cards are named only with `reveal`."""
        raise NotImplementedError

    def moment(self, position: P) -> str:
        """The name of the passage in progress, such as `Trick 3`."""
        raise NotImplementedError

    def ending(self, end: P) -> list[Line]:
        """Why the game is over, where that needs saying."""
        return []

    def score(self, points: int, size: Size) -> str:
        """A score with its unit."""
        raise NotImplementedError

    def scene(self, before: P | None, now: P, names: Sequence[str]) -> Scene:
        """The table after one move, or after cards that are given together.

        A move that ends a deal shows that deal. Without `before`, it is the deal just made.
        """
        raise NotImplementedError

    # Asking a person. All of it comes from a view, so none of it can give away a hidden card.

    def keys(self, decisions: Sequence[str]) -> list[tuple[str, str]]:
        """What to type to make a move, and what that does."""
        raise NotImplementedError

    def situation(self, view: V, names: Sequence[str]) -> list[Line]:
        """What a player needs to see of the table to make a move."""
        raise NotImplementedError

    def menu(self, view: V, names: Sequence[str], whole: bool) -> Menu:
        """What the player has to choose from. A long one may be shortened, unless `whole`."""
        raise NotImplementedError

    def question(self, view: V) -> str:
        """The prompt for a move."""
        raise NotImplementedError

    def choice(self, move: Move, view: V, names: Sequence[str]) -> Line:
        """A legal move, as a hint or a review names it."""
        return [move]

    def takes_word(self, word: str, view: V) -> bool:
        """Whether a word such as `quit` is a move now, and so not a command."""
        return False

    def read_typed(self, typed: str, view: V, names: Sequence[str]) -> list[Move]:
        """The legal move that a player means, or the cards to give. Raises Slip for any other."""
        raise NotImplementedError

    def read_written(self, moves: Moves, view: V, names: Sequence[str]) -> Move:
        """Takes the next of a list of moves, where a number is never a place in a menu.

        Raises Slip unless it is legal.
        """
        raise NotImplementedError

    # Telling a bot's author where it goes wrong. Costs are added up under these words, so a game
    # should have only a few of each.

    def kind_of_decision(self, view: V) -> str:
        """Words that follow `loses most when`, such as `leading`."""
        raise NotImplementedError

    def kind_of_mistake(self, view: V, played: Sequence[Move], better: Sequence[Move]) -> str:
        """Words that follow `it`, such as `bids too high`, or none if nothing sums it up.

        Each choice is one move, or the cards that are given together.
        """
        raise NotImplementedError

    # Moves as text, for programs and for JSON.

    def move_text(self, move: Move, before: P) -> str:
        """A move that is legal in a position."""
        return str(move)

    def legal_text(self, view: V) -> list[str]:
        """The legal moves. No two have the same text."""
        raise NotImplementedError

    def history_text(self, history: Sequence[Turn], start: P | None) -> list[tuple[int, str]]:
        """The moves made from `start`, or without one those that a seat has seen."""
        raise NotImplementedError

    def said_in(self, end: P) -> dict[str, Any]:
        """What a game has told the table besides its moves, for `replay --json`."""
        return {}

    def read_reply(self, reply: Any, view: V) -> Answer:
        """The legal answer in a program's JSON. Raises Slip, with the fault, if there is none."""
        raise NotImplementedError


def seat_names(players: int) -> list[str]:
    """What to call each seat where nobody has a name."""
    return [f"seat {seat}" for seat in range(players)]


def who_won(end: Position, size: Size, names: Sequence[str], winners: Sequence[int]) -> Line:
    """A sentence on the winners, who differ from the position's own after a forfeit."""
    who = listed(([names[seat]] for seat in winners), " and ") or ["Nobody"]
    verb = " share the win" if len(winners) > size.team else " win" if winners[1:] else " wins"
    by_forfeit = winners and not (end.over and sorted(winners) == end.winners)
    return [*who, verb, " after a forfeit." if by_forfeit else "."]


def how_it_ended(words: Words[Any, Any], end: Position, names: Sequence[str]) -> list[Line]:
    """Why a game is over, or that it stopped short."""
    if end.over:
        return words.ending(end)
    return [[f"The game stopped here, with {names[end.turn]} to move."]]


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


def some_of(items: Sequence[str], room: int = 150) -> str:
    """As many items as fit in about `room` characters, and how many more there are."""
    fitting = [*takewhile(lambda used: used <= room, accumulate(len(item) + 2 for item in items))]
    shown = [item[:room] for item in items[: len(fitting) or 1]]
    more = len(items) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def not_a_card(suit: Suit) -> Line:
    """The answer to someone who gives a suit where a card is wanted."""
    return ["Which card of ", suit, "? Give its rank too, or its number in your hand."]


def by_suit(cards: Iterable[Card]) -> list[Card]:
    """Cards in the order in which people hold them: suit by suit, from low to high."""
    return sorted(cards, key=lambda card: (card.suit, card.rank))


def as_held(view: View) -> list[Card]:
    """A seat's own hand in that order, going by what is low and high in its game."""
    return sorted(by_suit(view.hand), key=view._place)
