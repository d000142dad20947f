"""What a player is shown: the instructions, a numbered hand and a hint."""

from collections.abc import Sequence
from operator import attrgetter

from rich.console import Console
from rich.text import Text

from cardsim.core.game import Game, Size
from cardsim.core.said import Said
from cardsim.core.view import View
from cardsim.core.words import as_held, listed
from cardsim.display.advice import in_units
from cardsim.display.keyboard.answers import wants_cards
from cardsim.display.lines import render, say
from cardsim.search.flat import Estimate

HINTED_MOVES = 4
CELL_WIDTH = 9

_KEYS = {
    "give": ("1 5 qs", "pass those cards; or give them one at a time"),
    "bid": ("0, 1, 2...", "bid that many tricks, when a bid is wanted"),
    "call": ("h or pass", "call hearts, or pass; c, d and s are the other suits"),
    "go_alone": ("y or n", "play alone, or with your partner"),
}


def show_instructions(console: Console, game: Game, size: Size) -> None:
    """Prints the rules, and what to type."""
    words = game.words
    say(console, [], [f"How to play {words.title}"], style="bold")
    say(console, *([rule] for rule in words.rules(size)), [])
    outlook = "expected points" if in_points(size) else "chance of winning"
    keys = (
        ("3", "play the third card in your hand"),
        ("qh or 10 h", "play a card by name; th and ten of hearts work too"),
        *words.other_moves,
        *(_KEYS[decision] for decision in game.decisions if decision in _KEYS),
        ("hint", f"see your best moves, and your {outlook} with each"),
        ("help", "see this again"),
        ("quit", "leave the game"),
    )
    say(console, *([f"  {key:<12}{effect}"] for key, effect in keys), [])


def show_hand(console: Console, view: View) -> None:
    """Prints the hand with a number for each card, and a star for each that can be played."""
    if not wants_cards(view):
        say(console, ["Your hand: ", view.hand])
        return
    legal, verb = view.legal, "chosen" if view._kind else "played"
    cells = [
        render(console, [f"{number:>2}) ", card, "*"], "bold")
        if card in legal
        else render(console, [f"{number:>2}) ", card])
        for number, card in enumerate(as_held(view), 1)
    ]
    say(console, [f"Your hand (* can be {verb}):" if legal else "Your hand:"])
    for cell in cells:
        cell.pad_left(1)
        cell.align("left", CELL_WIDTH)
    across = max(1, console.width // CELL_WIDTH)
    for first in range(0, len(cells), across):
        row = Text().join(cells[first : first + across])
        row.rstrip()
        console.print(row)


def in_points(size: Size) -> bool:
    """Whether hints are in points, and not in chances of winning."""
    return size.by == "score" or size.spread > 0


def show_hint(console: Console, estimates: Sequence[Estimate], size: Size) -> None:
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
    colon = ":" * any(isinstance(each.move, Said) and each.move.kind == "bid" for each in best)
    moves = ([each.move, f"{colon} {figures[n]}"] for n, each in enumerate(best[:HINTED_MOVES]))
    say(console, [f"{title}: ", *listed(moves)])
