"""What a player is shown: the instructions, a menu and a hint."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from rich.console import Console
from rich.text import Text

from cardsim.core.game import Game, Size
from cardsim.core.moves import Move
from cardsim.core.said import Said
from cardsim.core.words import Line, Menu, Piece, listed
from cardsim.display.advice import in_units
from cardsim.display.lines import render, say
from cardsim.search.flat import Estimate

HINTED_MOVES = 4
CELL_WIDTH = 9


def show_instructions(console: Console, game: Game, size: Size) -> None:
    """Prints the rules, and what to type."""
    words = game.words
    say(console, [], [f"How to play {words.title}"], style="bold")
    say(console, *([rule] for rule in words.rules(size)), [])
    outlook = "expected points" if in_points(size) else "chance of winning"
    keys = (
        *words.keys(game.decisions),
        ("hint", f"see your best moves, and your {outlook} with each"),
        ("help", "see this again"),
        ("quit", "leave the game"),
    )
    say(console, *([f"  {key:<12}{effect}"] for key, effect in keys), [])


def show_menu(console: Console, menu: Menu) -> None:
    """Prints a menu, with its entries in as many columns as fit."""
    say(console, *menu.above)
    cells = [render(console, [" ", *line], "bold" * bold) for line, bold in menu.entries]
    width = max([CELL_WIDTH, *(cell.cell_len for cell in cells)])
    for cell in cells:
        cell.align("left", width)
    across = max(1, console.width // width)
    for first in range(0, len(cells), across):
        row = Text().join(cells[first : first + across])
        row.rstrip()
        console.print(row)
    say(console, *menu.below)


def in_points(size: Size) -> bool:
    """Whether hints are in points, and not in chances of winning."""
    return size.by == "score" or size.spread > 0


def show_hint(
    console: Console, estimates: Sequence[Estimate], size: Size, named: Callable[[Move], Line]
) -> None:
    """Prints the best moves, each with its expected points or its chance of winning."""
    if size.spread:
        points = "points" if size.by == "score" else "total"
        title, best = f"Expected {points} (and lead over the others in this deal)", estimates
        figures = [f"{each.score:.1f} ({in_units(each.worth, size.spread):+.1f})" for each in best]
    elif in_points(size):
        best = sorted(estimates, key=attrgetter("score"), reverse=not size.lowest_wins)
        title, figures = "Expected points", [f"{each.score:.1f}" for each in best]
    else:
        title, best = "Estimated chance of winning", estimates
        figures = [f"{each.chance:.0%}" for each in best]
    lines = [named(each.move) for each in best[:HINTED_MOVES]]
    colon = ":" * any(_may_end_in_a_number(line[-1]) for line in lines)
    moves = ([*line, f"{colon} {figure}"] for line, figure in zip(lines, figures, strict=False))
    say(console, [f"{title}: ", *listed(moves)])


def _may_end_in_a_number(piece: Piece) -> bool:
    return piece.kind == "bid" if isinstance(piece, Said) else isinstance(piece, str)
