"""What one seat says that it knows, from which a game works out that seat's view."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.layout import Layout
from cardsim.core.notation import typed_words, words_and_cards
from cardsim.core.words import Line, Words, counted
from cardsim.errors import UsageError

_SUIT = r"(?:[cdhs♣♦♥♠]|clubs?|diamonds?|hearts?|spades?)(?!\w)"
# Each makes one word of a move that was typed as several.
_PHRASES = {
    r"\b(order( it)?|pick( it)?) up\b": "call",
    r"\bgo (?=alone)": "",
    r"\b(bid|bury|give) +(?=[^\s,;])": r"\1:",
    rf"\bcall +(?={_SUIT})": "call:",
    r"\b(8[cdhs♣♦♥♠]):": r"\1 ",  # And this parts an eight from the suit that is named for it.
}


class Account(NamedTuple):
    """The seat is the one that is to move after the moves. Seat 0 made the first of them."""

    hand: Cards  # As it is now.
    played: str
    layout: Layout  # With no hands.
    words: Words[Any, Any]  # The game's.
    sized: Callable[[int], Size]  # The table, with that size of hand if none was asked for.
    seat: int | None = None
    given: Cards = Cards()
    received: Cards = Cards()
    others: tuple[int, ...] = ()  # How many cards the others hold now, from the next seat on.

    def only(self, game: str, *parts: str) -> None:
        """Refuses all but the hand, the moves, the seat and those parts."""
        self.layout.only(game, *parts)
        for name in ("given", "received", "others"):
            if name not in parts and getattr(self, name):
                raise UsageError(f"`{name}` does not apply to this game of {game}. Leave it out.")

    def check_seat(self, seat: int) -> None:
        """Refuses moves that end at another seat's turn."""
        if self.seat not in (None, seat):
            raise UsageError(
                f"After these moves it is seat {seat}'s turn, and you are seat {self.seat}. "
                "Give --played every move up to your own. Seat 0 is the first to move."
            )

    def check_count(self, wanted: int, why: str) -> None:
        """Refuses a hand of another size."""
        if len(self.hand) != wanted:
            raise UsageError(
                f"Your hand has {counted(len(self.hand), 'card')}, and should have {wanted}: {why}."
            )


class Moves:
    """Typed moves, taken one at a time: only the rules can tell `5 H` from a bid and a call."""

    def __init__(self, text: str) -> None:
        self.phrases = _phrases(text)
        text = " ".join(text.lower().split())
        for phrase, word in _PHRASES.items():
            text = re.sub(phrase, word, text)
        self._groups = [words for part in re.split("[,;]", text) if (words := typed_words(part))]
        self.taken = 0
        self.last = ""  # The move that was taken last.

    def __bool__(self) -> bool:
        return bool(self._groups)

    def cards(self) -> int:
        """How many of the moves that are left look like cards."""
        groups = map(words_and_cards, self._groups)
        return sum(card_in(each) is not None for group in groups for each in group)

    def peek(self) -> str:
        """What `take` would give. It is empty after the last move."""
        return words_and_cards(self._groups[0][:3])[0] if self else ""

    def take(self) -> str:
        """The next word, or those of a card such as `10 h`."""
        return self._taken(self.peek())

    def word(self) -> str:
        """The next word."""
        return self._taken(self._groups[0][0])

    def phrase(self) -> str:
        """The next move of a game whose moves may have many words, and so commas between them."""
        self.last = self.phrases[self.taken]
        self.taken += 1
        if self.taken == len(self.phrases):
            self._groups.clear()
        return self.last

    def _taken(self, text: str) -> str:
        del self._groups[0][: len(text.split())]
        if not self._groups[0]:
            del self._groups[0]
        self.taken, self.last = self.taken + 1, text
        return text


def _phrases(text: str) -> list[str]:
    """Without any commas, each card or word is a move, unless there is a number among them."""
    if not re.search(r"[,;\n]", text):
        words = words_and_cards(typed_words(text))
        if not any(word.isdecimal() for word in words):
            return words
    return [" ".join(part.split()) for part in re.split(r"[,;\n]", text) if typed_words(part)]


def card_in(text: str) -> Any:
    """The card that some text names, or None."""
    try:
        return Card(text)
    except ValueError:
        return None


def impossible(number: int, seat: int, move: object, why: Line | Sequence[object]) -> UsageError:
    """The error for a move, counted from 1, with what the game would say to its player."""
    shown = str(card_in(str(move)) or move)[:40]
    reason = "".join(map(str, why))
    return UsageError(f"Move {number} of --played, {shown} by seat {seat}, is impossible. {reason}")
