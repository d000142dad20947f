"""Everything that a run adds up, whether from games as they are played or from games.csv."""

from pathlib import Path

import numpy as np

from cardsim.analysis.claims import Claims, make_claims
from cardsim.analysis.columns import COLUMNS, Table
from cardsim.analysis.duel import Duel
from cardsim.analysis.intervals import Level
from cardsim.analysis.looks import widening
from cardsim.analysis.results import SEAT, Results
from cardsim.analysis.tables import (
    make_summary,
    make_tables,
    places,
    with_intervals,
    with_standing,
    write_table,
)
from cardsim.analysis.tally import Tally
from cardsim.analysis.telling import opening_games
from cardsim.bots.files import file_hash
from cardsim.runs.store.record import Record


class Sums:
    """A run's tally, and for a comparison its duel."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._tally = Tally(record.job)
        self._opening: Results = np.empty((0, record.settings.players), SEAT)
        self._most_opening = opening_games(record)
        self.duel = None if record.job.settings.margin is None else Duel(record.job)

    @classmethod
    def of(cls, folder: Path, record: Record) -> Sums:
        """The sums of the games that a folder holds."""
        from cardsim.analysis.games_file import read_games

        sums = cls(record)
        for results in read_games(folder, record):
            sums.add(results)
        return sums

    def add(self, results: Results) -> None:
        """Adds the next games."""
        self._tally.add(results)
        if room := self._most_opening - len(self._opening):
            self._opening = np.concatenate([self._opening, results[:room]])
        if self.duel:
            self.duel.add(results)

    def tables(self) -> dict[str, Table]:
        """The tables for the games so far, as the folder's format has them."""
        tables = self._plain_tables(widening(self._record) if self._record.widens else None)
        if self._record.format == 1:
            for name in COLUMNS["score"][1:]:
                del tables["summary"][name]
            return tables
        return self._allowing_for_stop(tables)

    def summary(self) -> Table:
        """That one table, which takes a fraction of the time."""
        if self.duel or self._record.format == 1:
            return self.tables()["summary"]
        level = widening(self._record) if self._record.widens else None
        return make_summary(self._tally, self._record.statuses, level)

    def claims(self, tables: dict[str, Table] | None = None) -> Claims:
        """What the games so far show. Passing their tables saves making them again."""
        if not tables or self._record.format == 1 or not self._record.widens:
            tables = self._allowing_for_stop(self._plain_tables(widening(self._record)))
        return make_claims(self._record, self._tally, tables, self._opening)

    def write(self, folder: Path) -> dict[str, Table]:
        """Writes the tables, notes their hashes in the record, and returns them."""
        tables = self.tables()
        for name, table in tables.items():
            write_table(path := folder / f"{name}.csv", table)
            self._record.tables[path.name] = file_hash(path)
        return tables

    def _plain_tables(self, level: Level | None) -> dict[str, Table]:
        tables = make_tables(self._tally, self._record.statuses, level)
        if self.duel:
            first, standing = self._record.job.ranked_labels[0], self.duel.standing()
            tables["head_to_head"] = with_standing(tables["head_to_head"], first, standing)
        return tables

    def _allowing_for_stop(self, tables: dict[str, Table]) -> dict[str, Table]:
        if not self.duel:
            return tables
        order = places(self._record.job.ranked_labels, tables["summary"]["strategy"])
        means, positions = self.duel.bounds()
        means = {name: ends[:, order] for name, ends in means.items()}
        return tables | {
            "summary": with_intervals(tables["summary"], means),
            "seats": with_intervals(tables["seats"], positions),
        }
