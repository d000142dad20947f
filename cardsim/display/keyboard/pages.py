"""What a player is shown: the instructions, a numbered hand and a hint."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from cardsim.core.game import Size
from cardsim.core.moves import Move
from cardsim.core.view import View
from cardsim.core.words import Words, by_suit, listed
from cardsim.display.lines import render, say

HINTED_MOVES = 4
CELL_WIDTH = 9


def show_instructions(console: Console, words: Words[Any, Any], size: Size) -> None:
    """Prints the rules, and what to type."""
    say(console, [], [f"How to play {words.title}"], style="bold")
    say(console, *([rule] for rule in words.rules(size)), [])
    keys = (
        ("3", "play the third card in your hand"),
        ("qh or 10 h", "play a card by name; th and ten of hearts work too"),
        *words.other_moves,
        ("hint", "see your best moves, and your chance of winning with each"),
        ("help", "see this again"),
        ("quit", "leave the game"),
    )
    say(console, *([f"  {key:<12}{effect}"] for key, effect in keys), [])


def show_hand(console: Console, view: View) -> None:
    """Prints the hand with a number for each card, and a star for each that can be played."""
    legal = view.legal
    cells = [
        render(console, [f"{number:>2}) ", card, "*"], "bold")
        if card in legal
        else render(console, [f"{number:>2}) ", card])
        for number, card in enumerate(by_suit(view.hand), 1)
    ]
    say(console, ["Your hand (* can be played):" if legal else "Your hand:"])
    for cell in cells:
        cell.pad_left(1)
        cell.align("left", CELL_WIDTH)
    across = max(1, console.width // CELL_WIDTH)
    for first in range(0, len(cells), across):
        row = Text().join(cells[first : first + across])
        row.rstrip()
        console.print(row)


def show_hint(console: Console, chances: Sequence[tuple[Move, float]]) -> None:
    """Prints the best moves, each with its estimated chance of winning."""
    best = listed([move, f" {chance:.0%}"] for move, chance in chances[:HINTED_MOVES])
    say(console, ["Estimated chance of winning: ", *best])
