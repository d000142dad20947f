"""summary.csv, seats.csv and head_to_head.csv: making them and writing them."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.analysis.columns import COLUMNS, Table, chosen
from cardsim.analysis.duel import Standing
from cardsim.analysis.intervals import Level, RateSums, holm, interval_alpha
from cardsim.analysis.measures import Measure
from cardsim.analysis.tally import Tally
from cardsim.bots.select.labels import printable
from cardsim.runs.settings import MeasureName
from cardsim.runs.store.csv_text import file_start, label_cell
from cardsim.runs.store.folder import replace_file

TABLES = ("summary", "seats", "head_to_head")
_DECIMALS = 6


def make_tables(
    tally: Tally, statuses: Mapping[str, str], level: Level | None = None
) -> dict[str, Table]:
    """The three tables, by name. Without a `level` they are for a size fixed in advance."""
    tally, alpha = tally.completed(), interval_alpha(level)
    summary = _summary(tally, statuses, alpha)
    best_first = places(tally.job.labels, summary["strategy"])
    head_to_head = _head_to_head(tally.as_rates(), best_first, level)
    return dict(zip(TABLES, (summary, _seats(tally, alpha), head_to_head), strict=True))


def make_summary(tally: Tally, statuses: Mapping[str, str], level: Level | None) -> Table:
    """The first of those alone."""
    return _summary(tally.completed(), statuses, interval_alpha(level))


def places(among: Iterable[str], labels: Iterable[str]) -> np.ndarray:
    """Where each of the labels is among some others."""
    found = {label: place for place, label in enumerate(among)}
    return np.fromiter(map(found.__getitem__, labels), np.intp)


def write_table(path: Path, table: Mapping[str, Any]) -> None:
    """Writes columns as CSV that is the same on every system and safe in a spreadsheet."""
    # A thousand entrants have a million rows, which `to_csv` would take six times as long over.
    columns, known = [], list[str]()
    for column in table.values():
        values = column.tolist()
        cells = {value: _cell(value) for value in set(values)}
        known += cells.values()
        columns.append(map(cells.__getitem__, values))
    lines = [",".join(table), *map(",".join, zip(*columns, strict=True)), ""]
    replace_file(path, file_start(known) + "\n".join(lines).encode())


def _cell(value: object) -> str:
    if isinstance(value, float):
        # `str` would write small numbers as 1e-05.
        return "" if math.isnan(value) else f"{value:.{_DECIMALS}f}"
    return label_cell(value) if value and isinstance(value, str) else str(value)


def rounded(values: np.ndarray) -> np.ndarray:
    """Figures as the CSV files have them. Adding zero turns -0.0 into 0.0."""
    return np.asarray(np.round(values, _DECIMALS) + 0.0)


def with_intervals(table: Table, bounds: Mapping[MeasureName, np.ndarray]) -> Table:
    """A table with other intervals. They stretch to an unfinished deal's effect."""
    for measure, ends in bounds.items():
        (name, low, high), ends = COLUMNS[measure], rounded(ends)
        mean = table[name]
        table = table | {low: np.minimum(ends[0], mean), high: np.maximum(ends[1], mean)}
    return table


def with_standing(head_to_head: Table, first: str, standing: Standing) -> Table:
    """A comparison's two rows, with the interval that allows for its stopping early."""
    _, lead, low, high = standing
    clear = standing.verdict in ("better", "worse")
    is_first = head_to_head["strategy"] == first
    return head_to_head | {
        "difference": rounded(np.where(is_first, lead, -lead)),
        "ci_low": rounded(np.where(is_first, low, -high)),
        "ci_high": rounded(np.where(is_first, high, -low)),
        "verdict": _verdicts(np.array(clear), is_first == (standing.verdict == "better")),
    }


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


def _summary(tally: Tally, statuses: Mapping[str, str], alpha: float) -> Table:
    entrants, figures = tally.job.entrants, _all_figures(tally, tally.means, alpha)
    failed = np.array([bool(entrant.failure) for entrant in entrants])
    figures["win_rate"][failed] = 0
    columns = {
        "strategy": np.array(tally.job.labels, object),
        "games": tally.entrants.games,
        "wins": tally.counts["wins"].astype(np.int64),
        "ties": tally.counts["ties"].astype(np.int64),
        **figures,
        "faults": tally.counts["faults"].astype(np.int64) + failed,
        "status": np.where(failed, "failed", [statuses.get(each.label, "ok") for each in entrants]),
        "source": np.array([printable(entrant.source) for entrant in entrants], object),
    }
    # Those that never played come last, and those that failed to load last of all.
    shortfall = -figures[tally.by.columns[0]] * np.sign(tally.by.scale.span)
    shortfall = np.where(failed, np.inf, np.where(np.isnan(shortfall), 1e300, shortfall))
    rows = np.flatnonzero([not entrant.opponent for entrant in entrants])
    rows = rows[np.argsort(shortfall[rows], kind="stable")]
    ranks = 1 + np.searchsorted(shortfall[rows], shortfall[rows]).astype(np.int64)
    return {"rank": ranks, **chosen(columns, rows)}


def _seats(tally: Tally, alpha: float) -> Table:
    games, figures = tally.positions["wins"].games, _all_figures(tally, tally.positions, alpha)
    return {"position": np.arange(len(games)), "games": games, **figures}


def _head_to_head(tally: Tally, best_first: np.ndarray, level: Level | None) -> Table:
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
    return {
        "strategy": labels[a],
        "opponent": labels[b],
        "games": games[pair],
        "difference": lead,
        "ci_low": np.minimum(one_end, other_end),
        "ci_high": np.maximum(one_end, other_end),
        "verdict": _verdicts(clear[pair], lead * span),
    }
