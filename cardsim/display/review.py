"""Prints the review of one seat's play, and any one mistake."""

from collections.abc import Sequence

from rich.console import Console

from cardsim.analysis.mistakes.regrets import Decision, Regret, regrets
from cardsim.analysis.mistakes.yardstick import Stake, Yardstick
from cardsim.core.words import Line, counted
from cardsim.display.lines import say

MARKED = 3
UNITS: dict[Stake, str] = {
    "wins": "points of winning chance",
    "score": "points",
    "lead": "points of lead",
}
BRACKETS: dict[Stake, str] = {
    "wins": "In brackets is each move's chance of winning.",
    "score": "In brackets is the score to expect after each move.",
    "lead": "In brackets is the lead to expect over the others after each move.",
}


def review(choices: Sequence[Decision], seat: int, yardstick: Yardstick, console: Console) -> None:
    """Marks the decisions at which `seat` gave up most, the costliest first."""
    found, stake = regrets(choices, yardstick), yardstick.stake
    worse = f"{len(found) or 'none'} clearly worse than another move"
    shown = f" Here are the {MARKED} costliest." * (len(found) > MARKED)
    met = counted(len(choices), "decision")
    say(console, [], [f"Review of seat {seat}: {met}, {worse}.{shown}"], style="bold")
    for regret in found[:MARKED]:
        say(console, [], [f"{regret.moment}: {cost_of(regret, stake)}"], style="bold")
        say(console, *(["  ", *line] for line in particulars(regret, stake)))
    if found:
        say(console, [], [BRACKETS[stake]], [method(found[0].skilled)], style="dim")


def amount(figure: float, stake: Stake) -> str:
    """A cost, in the stake's UNITS."""
    return f"{100 * figure:z.1f}" if stake == "wins" else f"{figure:z.2f}"


def cost_of(regret: Regret, stake: Stake) -> str:
    """What a mistake gave up."""
    return (
        f"gave up {amount(regret.loss, stake)} {UNITS[stake]} (+/- {amount(regret.margin, stake)})"
    )


def particulars(regret: Regret, stake: Stake) -> list[Line]:
    """What the seat saw, what it chose and what was better."""
    form = {"wins": ".0%", "score": "z.2f", "lead": "+z.2f"}[stake]
    return [
        *regret.seen,
        ["Chose:  ", *regret.played.line, f" ({regret.played.expected:{form}})"],
        ["Better: ", *regret.better.line, f" ({regret.better.expected:{form}})"],
    ]


def method(skilled: bool) -> str:
    """What the figures rest on."""
    play = "skilled" if skilled else "random"
    return f"The figures use only what the seat could see, and assume {play} play from there on."
