"""Reads a run's CSV files as DataFrames."""

from io import BytesIO
from pathlib import Path

import pandas as pd

from cardsim.analysis.tables import TABLES
from cardsim.bots.files import file_hash
from cardsim.runs.store.csv_text import original
from cardsim.runs.store.record import Record

_TEXT = ("strategy", "opponent", "source", "cause")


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


def stored_tables(folder: Path, record: Record) -> dict[str, pd.DataFrame] | None:
    """The folder's tables, unless any is missing or is no longer as the run wrote it."""
    paths = {name: folder / f"{name}.csv" for name in TABLES}
    if all(
        path.exists() and file_hash(path) == record.tables.get(path.name) for path in paths.values()
    ):
        return {name: read_table(path) for name, path in paths.items()}
    return None
