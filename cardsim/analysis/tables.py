"""summary.csv, seats.csv and head_to_head.csv: making them, writing them and reading them."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cardsim.analysis.columns import COLUMNS
from cardsim.analysis.duel import Standing
from cardsim.analysis.intervals import Level, RateSums, holm, interval_alpha
from cardsim.analysis.measures import Measure
from cardsim.analysis.tally import Tally
from cardsim.bots.select.labels import printable
from cardsim.runs.settings import MeasureName
from cardsim.runs.store.csv_text import file_start, label_cell, original
from cardsim.runs.store.folder import replace_file

TABLES = ("summary", "seats", "head_to_head")
_TEXT = ("strategy", "opponent", "source", "cause")
_DECIMALS = 6


def make_tables(
    tally: Tally, statuses: Mapping[str, str], level: Level | None = None
) -> dict[str, pd.DataFrame]:
    """The three tables, by name. Without a `level` they are for a size fixed in advance."""
    tally, alpha = tally.completed(), interval_alpha(level)
    summary = _summary(tally, statuses, alpha)
    head_to_head = _head_to_head(tally.as_rates(), summary.index.to_numpy(), level)
    tables = (summary, _seats(tally, alpha), head_to_head)
    return {name: table.reset_index(drop=True) for name, table in zip(TABLES, tables, strict=True)}


def make_summary(tally: Tally, statuses: Mapping[str, str], level: Level | None) -> pd.DataFrame:
    """The first of those alone."""
    return _summary(tally.completed(), statuses, interval_alpha(level)).reset_index(drop=True)


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Writes a table as CSV that is the same on every system and safe in a spreadsheet."""
    # A thousand entrants have a million rows, which `to_csv` would take six times as long over.
    columns, known = [], []
    for _, column in table.items():
        places, values = pd.factorize(column)
        known += (cells := [_cell(value) for value in values.tolist()])
        columns.append(np.array([*cells, ""], object)[places].tolist())  # NaN has place -1.
    lines = [",".join(table.columns), *map(",".join, zip(*columns, strict=True)), ""]
    replace_file(path, file_start(known) + "\n".join(lines).encode())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.{_DECIMALS}f}"  # `str` would write small numbers as 1e-05.
    return label_cell(value) if value and isinstance(value, str) else str(value)


def read_table(path: Path | BytesIO, rows: int | None = None) -> pd.DataFrame:
    """One of a run's CSV files, with labels such as `NA` and `007` kept as they were typed."""
    header = pd.read_csv(path, nrows=0).columns
    if isinstance(path, BytesIO):
        path.seek(0)
    texts = [name for name in header if name in _TEXT or name.startswith("strategy_")]
    lists = [name for name in header if name in ("winners", "forfeits")]
    table = pd.read_csv(
        path,
        nrows=rows,
        dtype=dict.fromkeys(texts + lists, str),
        keep_default_na=False,
        na_values={name: [""] for name in header.difference(texts + lists)},
    )
    for name in texts:
        table[name] = table[name].map({cell: original(cell) for cell in table[name].unique()})
    return table


def rounded(values: np.ndarray) -> np.ndarray:
    """Figures as the CSV files have them. Adding zero turns -0.0 into 0.0."""
    return np.asarray(np.round(values, _DECIMALS) + 0.0)


def with_intervals(table: pd.DataFrame, bounds: Mapping[MeasureName, np.ndarray]) -> pd.DataFrame:
    """A table with other intervals. They stretch to an unfinished deal's effect."""
    for measure, ends in bounds.items():
        (name, low, high), ends = COLUMNS[measure], rounded(ends)
        mean = table[name].to_numpy()
        table = table.assign(**{low: np.minimum(ends[0], mean), high: np.maximum(ends[1], mean)})
    return table


def with_standing(head_to_head: pd.DataFrame, first: str, standing: Standing) -> pd.DataFrame:
    """A comparison's two rows, with the interval that allows for its stopping early."""
    _, lead, low, high = standing
    clear = standing.verdict in ("better", "worse")
    ahead = (head_to_head["strategy"] == first).to_numpy() == (standing.verdict == "better")
    table = head_to_head.copy()
    for row, label in table["strategy"].items():
        figures = np.array([lead, low, high] if label == first else [-lead, -high, -low])
        table.loc[row, ["difference", "ci_low", "ci_high"]] = rounded(figures)  # type: ignore[index]
    return table.assign(verdict=_verdicts(np.array(clear), ahead))


def _verdicts(clear: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """The word for each lead, which is above zero for the better bot."""
    return np.where(clear, np.where(lead > 0, "better", "worse"), "unclear")


def _figures(measure: Measure, sums: RateSums, alpha: float) -> dict[str, np.ndarray]:
    """A measure's three columns."""
    scale = measure.scale
    rates = sums.along(scale.line(scale.worst)).estimate(alpha)
    figures = sums.mean(scale.worst), *scale.bounds(rates.low, rates.high)
    return dict(zip(measure.columns, map(rounded, figures), strict=True))


def _all_figures(
    tally: Tally, sums: Mapping[MeasureName, RateSums], alpha: float
) -> dict[str, np.ndarray]:
    each = (_figures(tally.measures[name], sums[name], alpha) for name in sums)
    return {name: column for figures in each for name, column in figures.items()}


def _summary(tally: Tally, statuses: Mapping[str, str], alpha: float) -> pd.DataFrame:
    entrants, figures = tally.job.entrants, _all_figures(tally, tally.means, alpha)
    failed = np.array([bool(entrant.failure) for entrant in entrants])
    figures["win_rate"][failed] = 0
    columns: dict[str, Any] = {
        "strategy": tally.job.labels,
        "games": tally.entrants.games,
        "wins": tally.counts["wins"].astype(np.int64),
        "ties": tally.counts["ties"].astype(np.int64),
        **figures,
        "faults": tally.counts["faults"].astype(np.int64) + failed,
        "status": [
            "failed" if each.failure else statuses.get(each.label, "ok") for each in entrants
        ],
        "source": [printable(entrant.source) for entrant in entrants],
    }
    # Those that never played come last, and those that failed to load last of all.
    shortfall = -figures[tally.by.columns[0]] * np.sign(tally.by.scale.span)
    shortfall = np.where(failed, np.inf, np.where(np.isnan(shortfall), 1e300, shortfall))
    rows = np.flatnonzero([not entrant.opponent for entrant in entrants])
    rows = rows[np.argsort(shortfall[rows], kind="stable")]
    ranks = 1 + np.searchsorted(shortfall[rows], shortfall[rows]).astype(np.int64)
    ordered = {name: np.asarray(column)[rows] for name, column in columns.items()}
    return pd.DataFrame({"rank": ranks, **ordered}, rows)


def _seats(tally: Tally, alpha: float) -> pd.DataFrame:
    games, figures = tally.positions["wins"].games, _all_figures(tally, tally.positions, alpha)
    return pd.DataFrame({"position": range(len(games)), "games": games, **figures})


def _head_to_head(tally: Tally, best_first: np.ndarray, level: Level | None) -> pd.DataFrame:
    rates, games = tally.pairs.estimate(interval_alpha(level)), tally.pairs.games
    clear = np.zeros(len(games), bool)
    if len(p_values := rates.p_even[games > 0]):
        clear[games > 0] = p_values <= level(1 / len(p_values)) if level else holm(p_values)
    a, b = (side.ravel() for side in np.meshgrid(best_first, best_first, indexing="ij"))
    pair = tally.pair(a, b)
    a, b, pair = (each[games[pair] > 0] for each in (a, b, pair))
    span = tally.by.scale.span
    lead, one_end, other_end = (
        rounded((2 * values[pair] - 1) * np.sign(b - a) * span) for values in rates[:3]
    )
    labels = np.array(tally.job.labels, object)
    return pd.DataFrame(
        {
            "strategy": labels[a],
            "opponent": labels[b],
            "games": games[pair],
            "difference": lead,
            "ci_low": np.minimum(one_end, other_end),
            "ci_high": np.maximum(one_end, other_end),
            "verdict": _verdicts(clear[pair], lead * span),
        }
    )
