"""The ranked table that ends a tournament."""

from itertools import chain
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.analysis.claims import Claims
from cardsim.analysis.columns import rows_of
from cardsim.display import notes
from cardsim.display.console import has_symbols
from cardsim.display.wording import Wording, wording
from cardsim.runs.store.record import Record

_BAR = 16
_FIGURES = 44  # The width of the columns other than the names and the bars, for win rates.
_SCREENFUL = 40


def show_ranking(record: Record, claims: Claims, console: Console) -> None:
    """Prints each strategy's figure, and how far the order can be trusted."""
    console.print(heading(record), style="bold")
    console.print()
    rows = rows_of(claims.tables["summary"])
    shown = rows[:_SCREENFUL] if console.is_terminal else rows
    words = wording(record.settings)
    console.print(_table(shown, claims.close, words, console), soft_wrap=False)
    if len(shown) < len(rows):
        console.print(f"... and {len(rows) - len(shown):,} more in summary.csv.")
    console.print()
    console.print(words.key)
    said = (each(claims, words) for each in (notes.forfeits, notes.legend, notes.upsets))
    for line in chain(*said, notes.copies(record), notes.looks(record)):
        console.print(line)


def _table(rows: list[Any], close: set[str], words: Wording, console: Console) -> Table:
    """Names are never broken. Long ones take the room of the bars, and then overrun the line."""
    names, intervals = max(cell_len(row.strategy) for row in rows), _intervals(rows, words)
    figures = _FIGURES if words.is_rate else _FIGURES + max(map(len, intervals))
    longest_bar = min(_BAR, console.width - names - figures)
    console.width = max(console.width, names + 2 * figures)
    block = "█" if has_symbols(console) else "#"
    also = ["win rate"] * (not words.is_rate)
    faults = ["faults"] * any(row.faults for row in rows)
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("", "strategy", words.noun, " ", "95% interval", *also, "games", *faults):
        table.add_column(name, justify="left" if name in ("strategy", " ") else "right")
    for row, interval, length in zip(rows, intervals, _lengths(rows, words), strict=True):
        bar = Text(block * round(longest_bar * length), "cyan")
        table.add_row(
            f"{row.rank}{'~' if row.strategy in close else ' '}",
            Text(row.strategy),
            words.figure(words.figures(row)[0]) if row.games else "-",
            bar if row.status == "ok" else Text(row.status, "red"),
            interval,
            *[f"{row.win_rate:.1%}" if row.games else "-"] * len(also),
            f"{row.games:,}",
            *[f"{row.faults:,}"] * len(faults),
        )
    return table


def _intervals(rows: list[Any], words: Wording) -> list[str]:
    ends = [[words.figure(end) for end in words.figures(row)[1:]] for row in rows]
    width = 5 if words.is_rate else max(len(high) for _, high in ends)
    return [
        f"{low} to {high:>{width}}" if row.games else "-"
        for row, (low, high) in zip(rows, ends, strict=True)
    ]


def _lengths(rows: list[Any], words: Wording) -> list[float]:
    """Each bar, from 0 to 1. Longer is better, and scores start from the worst figure shown."""
    merits = [[words.sign * each for each in words.figures(row)] for row in rows if row.games]
    start = 0 if words.is_rate else min(map(min, merits), default=0)
    longest = max((mean - start for mean, *_ in merits), default=0) or 1
    return [(mean - start) / longest for mean, *_ in merits] + [0] * (len(rows) - len(merits))


def heading(record: Record) -> str:
    """One line on what was played."""
    job, played = record.job, record.games_played
    count = f"{played:,} game{'s' * (played != 1)}"
    if record.status != "finished":
        count = f"PARTIAL: {played:,} of {job.total_games:,} games"
    elif job.is_gauntlet:
        count = f"{played // len(job.ranked):,} games for each entrant"
    against = f", against {', '.join(job.opponent_names)}" if job.is_gauntlet else ""
    dealt = f", dealt {job.settings.deal}" * bool(job.settings.deal)
    return f"{job.settings.table}, {count}{against}{dealt}"
