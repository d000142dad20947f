"""Prints a game's lines, with cards and suits in colour where the console allows."""

from rich.console import Console
from rich.text import Text

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.said import Said
from cardsim.core.suits import Suit
from cardsim.core.words import Line, Piece, by_suit
from cardsim.display.console import has_symbols

# Black would vanish on a dark terminal.
COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "red", Suit.HEARTS: "red", Suit.SPADES: "cyan"}


def say(console: Console, *lines: Line, style: str = "") -> None:
    """Prints lines, broken between words on a terminal and left whole in a pipe."""
    for line in lines:
        console.print(render(console, line, style), soft_wrap=not console.is_terminal)


def render(console: Console, line: Line, style: str = "") -> Text:
    """A line as styled text."""
    symbols = has_symbols(console)
    return Text.assemble(*(_text(piece, symbols) for piece in line), style=style)


def plain(line: Line) -> str:
    """A line as text without colour or symbols."""
    return "".join(_text(piece, False).plain for piece in line)


def _text(piece: Piece, symbols: bool) -> Text:
    if isinstance(piece, Cards):
        return Text(" ").join(_text(card, symbols) for card in by_suit(piece))
    if isinstance(piece, Card):
        face = str(piece)[0].replace("T", "10") + piece.suit.symbol if symbols else str(piece)
        return Text(face, COLOURS[piece.suit])
    if isinstance(piece, Suit):
        return Text(piece.name.lower(), COLOURS[piece])
    if isinstance(piece, Said) and not isinstance(piece.value, bool):
        return Text(f"{piece.kind} ") + _text(piece.value, symbols)
    return Text(str(piece))
