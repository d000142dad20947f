"""The ranked table that ends a tournament."""

import math
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.analysis.claims import Claims
from cardsim.display import notes
from cardsim.display.console import has_symbols
from cardsim.runs.store.record import Record

_BAR = 16
_FIGURES = 44  # The width of the columns other than the names and the bars.
_SCREENFUL = 40


def show_ranking(record: Record, claims: Claims, console: Console) -> None:
    """Prints each strategy's win rate, and how far the order can be trusted."""
    console.print(heading(record), style="bold")
    console.print()
    rows: list[Any] = list(claims.summary.itertuples())
    shown = rows[:_SCREENFUL] if console.is_terminal else rows
    console.print(_table(shown, claims.close, console), soft_wrap=False)
    if len(shown) < len(rows):
        console.print(f"... and {len(rows) - len(shown):,} more in summary.csv.")
    console.print()
    console.print(f"An even share is {1 / record.job.settings.players:.1%}.")
    for line in [*notes.legend(claims), *notes.upsets(claims), *notes.looks(record)]:
        console.print(line)


def _table(rows: list[Any], close: set[str], console: Console) -> Table:
    """Names are never broken. Long ones take the room of the bars, and then overrun the line."""
    names = max(cell_len(row.strategy) for row in rows)
    longest_bar = min(_BAR, console.width - names - _FIGURES)
    console.width = max(console.width, names + 2 * _FIGURES)
    top = max((row.win_rate for row in rows if row.games), default=0) or 1
    block = "█" if has_symbols(console) else "#"
    faults = ["faults"] * any(row.faults for row in rows)
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("", "strategy", "win rate", " ", "95% interval", "games", *faults):
        table.add_column(name, justify="left" if name in ("strategy", " ") else "right")
    for row in rows:
        bar = Text(block * round(longest_bar * row.win_rate / top) if row.games else "", "cyan")
        table.add_row(
            f"{row.rank}{'~' if row.strategy in close else ' '}",
            Text(row.strategy),
            f"{row.win_rate:.1%}" if row.games else "-",
            bar if row.status == "ok" else Text(row.status, "red"),
            "-" if math.isnan(row.ci_low) else f"{row.ci_low:.1%} to {row.ci_high:5.1%}",
            f"{row.games:,}",
            *[f"{row.faults:,}"] * len(faults),
        )
    return table


def heading(record: Record) -> str:
    """One line on what was played."""
    job, played = record.job, record.games_played
    count = f"{played:,} game{'s' * (played != 1)}"
    if record.status != "finished":
        count = f"PARTIAL: {played:,} of {job.total_games:,} games"
    elif job.is_gauntlet:
        count = f"{played // len(job.ranked):,} games for each entrant"
    opponents = (each.label.removesuffix(" (opponent)") for each in job.entrants if each.opponent)
    against = f", against {', '.join(opponents)}" if job.is_gauntlet else ""
    return f"{job.settings.game}, {job.settings.players} players, {count}{against}"
