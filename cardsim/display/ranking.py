"""The ranked table that ends a tournament."""

import math
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.analysis.tables import too_close
from cardsim.display.console import has_symbols
from cardsim.runs.record import Record

_BAR = 16


def show_ranking(
    record: Record, summary: pd.DataFrame, head_to_head: pd.DataFrame, console: Console
) -> None:
    """Prints each strategy's win rate, and marks those that the games cannot tell from the next."""
    console.print(heading(record), style="bold")
    console.print()
    rows: list[Any] = list(summary.itertuples())
    close = too_close(summary, head_to_head)
    top = max((row.win_rate for row in rows if row.games), default=0) or 1
    block = "█" if has_symbols(console) else "#"
    table = Table(box=None, pad_edge=False, header_style="dim")
    with_faults = any(row.faults for row in rows)
    for name in (
        "",
        "strategy",
        "win rate",
        " ",
        "95% interval",
        "games",
        *["faults"] * with_faults,
    ):
        texts = name in ("strategy", " ")
        table.add_column(
            name, justify="left" if texts else "right", overflow="fold", no_wrap=not texts
        )
    for row in rows:
        bar = Text(block * round(_BAR * row.win_rate / top) if row.games else "", "cyan")
        if row.status != "ok":
            bar = Text(row.status, "red")
        table.add_row(
            f"{row.rank}{'~' if row.strategy in close else ' '}",
            Text(row.strategy),
            f"{row.win_rate:.1%}" if row.games else "-",
            bar,
            "-" if math.isnan(row.ci_low) else f"{row.ci_low:.1%} to {row.ci_high:5.1%}",
            f"{row.games:,}",
            *[f"{row.faults:,}"] * with_faults,
        )
    console.print(table, soft_wrap=False)
    console.print()
    console.print(f"An even share is {1 / record.job.settings.players:.1%}.", end="")
    console.print(" ~ marks a bot that these games cannot tell from the next." if close else "")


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
