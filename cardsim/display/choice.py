"""An analysis of one decision: as a table for people, and as data."""

from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.analysis.choice import Figure, Result, Verdict
from cardsim.core.cards import Cards
from cardsim.core.view import View
from cardsim.core.words import Line, counted, listed, seat_names, some_of
from cardsim.runs.job import Job
from cardsim.search.paired import Choice, moves_of

if TYPE_CHECKING:
    from rich.console import Console

_MOST_NAMED = 6
_COLUMNS = {
    "wins": ("chance", "ci"),
    "score": ("score", "score_ci"),
    "margin": ("margin", "margin_ci"),
}


class Analysis(NamedTuple):
    """A decision, and what sampling made of it."""

    job: Job
    view: View
    made: Choice  # In a recorded game.
    fit: str
    choices: list[Choice]
    legal: int
    results: list[Result]
    verdict: Verdict
    risk: float
    margin: float
    timed_out: bool

    @property
    def names(self) -> list[str]:
        """What to call each seat."""
        return seat_names(self.view.players)

    @property
    def is_dealt_unusually(self) -> bool:
        """Whether the hands were of another size than the game's usual one."""
        settings = self.job.settings
        usual = settings.rules.size(settings.players, None, settings.decks, settings.size.rules)
        return settings.hand_size != usual.hand_size

    @property
    def contenders(self) -> list[Result]:
        """Those that may be best, in the game's own order, which no seed changes."""
        return sorted((r for r in self.results if r.standing != "worse"), key=lambda r: r.choice)

    def line(self, result: Result) -> Line:
        """A choice as people read it."""
        view, words = self.view, self.job.settings.rules.words
        moves: list[Any] = moves_of(view, self.choices[result.choice])
        if len(moves) > 1:
            return [f"{moves[0].kind} ", Cards(move.value for move in moves)]
        return words.choice(moves[0], view, self.names)

    def text(self, result: Result) -> str:
        """A choice as it is typed."""
        view = self.view
        texts = dict(
            zip(view._numbers(), self.job.settings.rules.words.legal_text(view), strict=True)
        )
        return " ".join(texts[number] for number in self.choices[result.choice])

    def amount(self, gap: float) -> str:
        """The size of a gap in the measure that decides."""
        settings = self.job.settings
        if settings.by == "wins":
            return f"{100 * gap:.2g} percentage point{'s' * (gap != 0.01)}"
        return f"{gap:.3g} {settings.score_name}"


def conclusion(found: Analysis) -> Line:
    """Which move is best, and why the sampling stopped."""
    best, left = found.line(found.results[0]), found.contenders
    if found.legal == 1:
        return ["The only legal move is ", *best, "."]
    if found.verdict == "clear":
        return ["The best move is clear: ", *best, "."]
    few = len(left) <= _MOST_NAMED
    many = f"{'all' if len(left) == len(found.results) else 'the first'} {len(left)} moves"
    named = listed(map(found.line, left), " and ") if few else [many]
    rest = " The rest are worse." * (len(left) < len(found.results))
    margin = found.amount(found.margin)
    if all(each.standing != "unclear" for each in left):
        return ["Too close to matter: ", *named, f" are within {margin} of the best.{rest}"]
    if found.verdict == "close":
        near = f" is within {margin} of the best, which is among "
        return ["Close enough: ", *best, near, *named, f".{rest}"]
    risk = f" gives up at most {found.amount(found.risk)}. A higher --effort samples more."
    return ["Not settled between ", *named, f".{rest} Choosing ", *best, risk]


def method(found: Analysis) -> list[str]:
    """What the figures assume."""
    job, view = found.job, found.view
    ours = "your side" if job.settings.size.team > 1 else "your seat"
    if job.entrants:
        rivals = some_of(job.opponent_names)
        play = f"Against {rivals}. After this move, {job.ranked_labels[0]} plays {ours}."
    elif job.settings.rules.tactics(view) is None:
        play = "After this move, every seat plays at random, yours too."
    else:
        play = "After this move, the champion's model plays every seat, yours too."
    notes = [play, "All moves meet the same deals and luck. The intervals are 95%."]
    if found.legal > len(found.choices):
        notes.append(f"These are the best of {found.legal:,} choices, by a trial on other deals.")
    if found.fit != "exact":
        notes.append("The deals fit only the latest of what you saw, so the figures are rough.")
    if found.timed_out:
        notes.append("It ran out of time, so another try may stop at other figures.")
    return notes


def rows(found: Analysis) -> list[dict[str, Any]]:
    """The figures of each choice, best first."""
    table = []
    for result in found.results:
        row: dict[str, Any] = {"move": found.text(result)}
        for measure, figure in result.figures.items():
            if measure != "margin" or found.job.settings.size.team > 1:
                row |= _cells(*_COLUMNS[measure], figure)
        row |= _cells("gap", "gap_ci", result.gap)
        row |= {"deals": result.deals, "standing": result.standing}
        table.append(
            row | ({"played": found.choices[result.choice] == found.made} if found.made else {})
        )
    return table


def _cells(name: str, interval: str, figure: Figure) -> dict[str, float]:
    names = name, f"{interval}_low", f"{interval}_high"
    return {key: round(value, 4) + 0.0 for key, value in zip(names, figure, strict=True)}


def summary(found: Analysis) -> dict[str, Any]:
    """All but the rows."""
    settings, view = found.job.settings, found.view
    return {
        "game": settings.game,
        "players": settings.players,
        "seat": view.seat,
        "decision": view.decision,
        "by": settings.measure,
        "verdict": found.verdict,
        "best": [found.text(each) for each in found.contenders],
        "margin": round(found.margin, 6),
        "risk": round(found.risk, 6) + 0.0,
        "choices": found.legal,
        "against": found.job.opponent_names,
        "then": next(iter(found.job.ranked_labels), None),
        "seed": settings.seed,
        "conclusion": "".join(map(str, conclusion(found))),
        "method": " ".join(method(found)),
    }


def show_analysis(found: Analysis, console: Console) -> None:
    """Prints the position as it was understood, the table and the verdict."""
    from cardsim.display.lines import say

    settings, view = found.job.settings, found.view
    words = settings.rules.words
    dealt = f", {counted(settings.hand_size, 'card')} each" * found.is_dealt_unusually
    say(console, [f"{settings.table}{dealt}. You are seat {view.seat}."], style="bold")
    say(console, *words.situation(view, found.names), ["Hand: ", view.hand], [])
    _show_table(found, console)
    say(console, [], conclusion(found), style="bold")
    say(console, *([note] for note in method(found)), style="dim")


def _show_table(found: Analysis, console: Console) -> None:
    from rich.table import Table

    from cardsim.display.lines import render

    settings = found.job.settings
    titles = {"wins": "chance to win", "score": settings.score_name}
    titles |= {"margin": "margin"} if settings.measure == "margin" else {}
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("move")
    for title in (*titles.values(), "gap to the best", "deals"):
        table.add_column(title, justify="right")
    if found.made:
        table.add_column("")
    for each in found.results:
        cells = [
            _shown(figure, name == "wins")
            for name, figure in each.figures.items()
            if name in titles
        ]
        gap = "best" if each.standing == "best" else _shown(each.gap, settings.by == "wins", "+")
        mark = ["played" * (found.choices[each.choice] == found.made)] * bool(found.made)
        table.add_row(render(console, found.line(each)), *cells, gap, f"{each.deals:,}", *mark)
    console.width = max(width := console.width, 250)  # A figure is never broken.
    console.print(table, soft_wrap=False)
    console.width = width


def _shown(figure: Figure, is_chance: bool, sign: str = "") -> str:
    value, half = figure.value, max(figure.high - figure.value, figure.value - figure.low)
    if is_chance:
        return f"{value:{sign}z.1%} +/-{100 * half:.1f}"
    return f"{value:{sign}z,.2f} +/-{half:,.2f}"
