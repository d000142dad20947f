"""Everything that a run adds up, whether from games as they are played or from games.csv."""

from pathlib import Path

import pandas as pd

from cardsim.analysis.claims import Claims, make_claims
from cardsim.analysis.columns import COLUMNS
from cardsim.analysis.duel import Duel
from cardsim.analysis.games_file import read_games
from cardsim.analysis.intervals import Level
from cardsim.analysis.looks import widening
from cardsim.analysis.results import Results
from cardsim.analysis.tables import (
    TABLES,
    make_summary,
    make_tables,
    read_table,
    with_intervals,
    with_standing,
    write_table,
)
from cardsim.analysis.tally import Tally
from cardsim.bots.files import file_hash
from cardsim.runs.store.record import Record


class Sums:
    """A run's tally, and for a comparison its duel."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._tally = Tally(record.job)
        self.duel = None if record.job.settings.margin is None else Duel(record.job)

    @classmethod
    def of(cls, folder: Path, record: Record) -> Sums:
        """The sums of the games that a folder holds."""
        sums = cls(record)
        for results in read_games(folder, record):
            sums.add(results)
        return sums

    def add(self, results: Results) -> None:
        """Adds the next games."""
        self._tally.add(results)
        if self.duel:
            self.duel.add(results)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables for the games so far, as the folder's format has them."""
        tables = self._plain_tables(widening(self._record) if self._record.widens else None)
        if self._record.format == 1:
            return tables | {"summary": tables["summary"].drop(columns=[*COLUMNS["score"][1:]])}
        return self._allowing_for_stop(tables)

    def summary(self) -> pd.DataFrame:
        """That one table, which takes a fraction of the time."""
        if self.duel or self._record.format == 1:
            return self.tables()["summary"]
        level = widening(self._record) if self._record.widens else None
        return make_summary(self._tally, self._record.statuses, level)

    def claims(self, tables: dict[str, pd.DataFrame] | None = None) -> Claims:
        """What the games so far show. Passing their tables saves making them again."""
        if not tables or self._record.format == 1 or not self._record.widens:
            tables = self._allowing_for_stop(self._plain_tables(widening(self._record)))
        return make_claims(self._record, self._tally, tables)

    def write(self, folder: Path) -> dict[str, pd.DataFrame]:
        """Writes the tables, notes their hashes in the record, and returns them."""
        tables = self.tables()
        for name, table in tables.items():
            write_table(path := folder / f"{name}.csv", table)
            self._record.tables[path.name] = file_hash(path)
        return tables

    def _plain_tables(self, level: Level | None) -> dict[str, pd.DataFrame]:
        tables = make_tables(self._tally, self._record.statuses, level)
        if self.duel:
            first, standing = self._record.job.ranked_labels[0], self.duel.standing()
            tables["head_to_head"] = with_standing(tables["head_to_head"], first, standing)
        return tables

    def _allowing_for_stop(self, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
        if not self.duel:
            return tables
        order = [self._record.job.ranked_labels.index(n) for n in tables["summary"]["strategy"]]
        means, positions = self.duel.bounds()
        means = {name: ends[:, order] for name, ends in means.items()}
        return tables | {
            "summary": with_intervals(tables["summary"], means),
            "seats": with_intervals(tables["seats"], positions),
        }


def stored_tables(folder: Path, record: Record) -> dict[str, pd.DataFrame] | None:
    """The folder's tables, unless any is missing or is no longer as the run wrote it."""
    paths = {name: folder / f"{name}.csv" for name in TABLES}
    if all(
        path.exists() and file_hash(path) == record.tables.get(path.name) for path in paths.values()
    ):
        return {name: read_table(path) for name, path in paths.items()}
    return None
