"""summary.csv, seats.csv and head_to_head.csv: making them, writing them and reading them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from cardsim.analysis.duel import Standing
from cardsim.analysis.intervals import holm
from cardsim.analysis.tally import Tally
from cardsim.bots.select.labels import printable
from cardsim.runs.store.csv_text import defused, file_start, original
from cardsim.runs.store.folder import replace_file

TABLES = ("summary", "seats", "head_to_head")
_TEXT = ("strategy", "opponent", "source", "cause")
_DECIMALS = 6


def make_tables(tally: Tally, statuses: Mapping[str, str]) -> dict[str, pd.DataFrame]:
    """The three tables, by name."""
    tally = tally.completed()
    summary = _summary(tally, statuses)
    tables = (summary, _seats(tally), _head_to_head(tally, summary.index.to_numpy()))
    return {name: table.reset_index(drop=True) for name, table in zip(TABLES, tables, strict=True)}


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Writes a table as CSV that is the same on every system and safe in a spreadsheet."""
    texts = {name: table[name].astype("category") for name in _TEXT if name in table}
    safe = table.assign(
        **{name: text.cat.rename_categories(defused) for name, text in texts.items()}
    )
    start = file_start(each for text in texts.values() for each in text.cat.categories)
    # repr, which pandas uses, would write small numbers as 1e-05.
    body = safe.to_csv(index=False, lineterminator="\n", float_format=f"%.{_DECIMALS}f")
    replace_file(path, start + body.encode())


def read_table(path: Path, rows: int | None = None) -> pd.DataFrame:
    """One of a run's CSV files, with labels such as `NA` and `007` kept as they were typed."""
    header = pd.read_csv(path, nrows=0).columns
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


def with_intervals(table: pd.DataFrame, bounds: np.ndarray) -> pd.DataFrame:
    """A table of win rates with other intervals. They stretch to an unfinished deal's effect."""
    rate = table["win_rate"].to_numpy()
    low, high = rounded(bounds).T
    return table.assign(ci_low=np.minimum(low, rate), ci_high=np.maximum(high, rate))


def with_standing(head_to_head: pd.DataFrame, first: str, standing: Standing) -> pd.DataFrame:
    """A comparison's two rows, with the interval that allows for its stopping early."""
    _, lead, low, high = standing
    clear = standing.verdict in ("better", "worse")
    table = head_to_head.copy()
    for row, label in table["strategy"].items():
        figures = np.array([lead, low, high] if label == first else [-lead, -high, -low])
        table.loc[row, ["difference", "ci_low", "ci_high"]] = rounded(figures)  # type: ignore[index]
    return table.assign(verdict=verdicts(np.array(clear), table["difference"].to_numpy()))


def verdicts(clear: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """The word for each lead."""
    return np.where(clear, np.where(lead > 0, "better", "worse"), "unclear")


def _summary(tally: Tally, statuses: Mapping[str, str]) -> pd.DataFrame:
    entrants, rates, games = tally.job.entrants, tally.entrants.estimate(), tally.entrants.games
    failed = np.array([bool(entrant.failure) for entrant in entrants])
    table = pd.DataFrame(
        {
            "strategy": tally.job.labels,
            "games": games,
            "wins": tally.counts["wins"].astype(np.int64),
            "ties": tally.counts["ties"].astype(np.int64),
            "win_rate": rounded(np.where(failed, 0, rates.rate)),
            "ci_low": rounded(rates.low),
            "ci_high": rounded(rates.high),
            "mean_score": rounded(tally.counts["score"] / np.where(games, games, np.nan)),
            "faults": tally.counts["faults"].astype(np.int64) + failed,
            "status": [
                "failed" if each.failure else statuses.get(each.label, "ok") for each in entrants
            ],
            "source": [printable(entrant.source) for entrant in entrants],
        }
    )[[not entrant.opponent for entrant in entrants]]
    # Those that never played come last, and those that failed to load last of all.
    merit = table["win_rate"].fillna(-1).mask(table["status"] == "failed", -2)
    table.insert(0, "rank", merit.rank(method="min", ascending=False).astype(np.int64))
    return table.sort_values("rank", kind="stable")


def _seats(tally: Tally) -> pd.DataFrame:
    rates = tally.positions.estimate()
    return pd.DataFrame(
        {
            "position": range(len(rates.rate)),
            "games": tally.positions.games,
            "win_rate": rounded(rates.rate),
            "ci_low": rounded(rates.low),
            "ci_high": rounded(rates.high),
        }
    )


def _head_to_head(tally: Tally, best_first: np.ndarray) -> pd.DataFrame:
    rates, games = tally.pairs.estimate(), tally.pairs.games
    clear = np.zeros(len(games), bool)
    clear[games > 0] = holm(rates.p_even[games > 0])
    a, b = (side.ravel() for side in np.meshgrid(best_first, best_first, indexing="ij"))
    pair = tally.pair(a, b)
    a, b, pair = (each[games[pair] > 0] for each in (a, b, pair))
    lead, one_end, other_end = (
        rounded((2 * values[pair] - 1) * np.sign(b - a)) for values in rates[:3]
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
            "verdict": verdicts(clear[pair], lead),
        }
    )
