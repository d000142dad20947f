"""Prints the review of one seat's play."""

from collections.abc import Sequence

from rich.console import Console

from cardsim.core.game import Game, Size
from cardsim.core.moves import Turn
from cardsim.core.position import Position
from cardsim.core.words import Line, counted
from cardsim.display.lines import say
from cardsim.display.regrets import Regret, decisions, regrets

MARKED = 3


def review(
    game: Game,
    size: Size,
    start: Position,
    history: Sequence[Turn],
    seat: int,
    seed: int,
    console: Console,
) -> None:
    """Marks the decisions at which `seat` gave up most, the costliest first."""
    choices = counted(sum(1 for _ in decisions(start, history, seat)), "decision")
    found = regrets(start, history, seat, seed, spread=size.spread)
    worse = f"{len(found) or 'none'} clearly worse than another move"
    shown = f" Here are the {MARKED} costliest." * (len(found) > MARKED)
    say(console, [], [f"Review of seat {seat}: {choices}, {worse}.{shown}"], style="bold")
    for regret in found[:MARKED]:
        _mark(game, size, regret, console)
    if found:
        figures = "Leads are over the others in this deal. They" if size.spread else "Chances"
        play = "random" if game.tactics(found[0].view) is None else "skilled"
        method = (
            f"{figures} use only what the seat could see, and assume {play} play from there on."
        )
        say(console, [], [method], style="dim")


def _mark(game: Game, size: Size, regret: Regret, console: Console) -> None:
    position, view, words = regret.position, regret.view, game.words
    cost = f"{100 * regret.loss:.1f} points of winning chance (+/- {100 * regret.margin:.1f})"
    form = ".0%"
    if size.spread:
        cost, form = f"{regret.loss:.2f} points of lead (+/- {regret.margin:.2f})", "+.2f"
    say(console, [], [f"{words.moment(position)}: gave up {cost}"], style="bold")
    names = [f"seat {seat}" for seat in range(view.players)]
    played, better = (words.choice(move, view, names) for move in (regret.played, regret.better))
    lines: list[Line] = [
        *words.situation(view, names),
        ["Hand: ", view.hand],
        ["Chose:  ", *played, f" {regret.value:{form}}"],
        ["Better: ", *better, f" {regret.value + regret.loss:{form}}"],
    ]
    say(console, *(["  ", *line] for line in lines))
