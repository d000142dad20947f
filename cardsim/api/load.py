"""`cardsim.load`, and the Run that it and the other calls return."""

import html
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.display.verdict import sentence
from cardsim.runs.store.record import FAULTS_FILE, GAMES_FILE, Record, find_run, read_record

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.analysis.claims import Claims
    from cardsim.analysis.survey import Survey
    from cardsim.api.decisions import Decisions
    from cardsim.display.report.chart import Chart


class Run:
    """A run folder. Each table is a DataFrame with the columns of its CSV file."""

    def __init__(
        self, folder: Path, record: Record, tables: dict[str, pd.DataFrame] | None = None
    ) -> None:
        self.folder = folder
        self.record = record
        self._place = folder.absolute()  # The tables load later, perhaps from another directory.
        if tables is not None:
            self._tables = tables

    @property
    def seed(self) -> int:
        """The seed, whether it was given or drawn."""
        return self.record.job.settings.seed

    @property
    def partial(self) -> bool:
        """Whether the run stopped before its last game."""
        return self.record.status != "finished"

    @property
    def reproducible(self) -> bool | None:
        """Whether the games that were played again came out the same. None if none were."""
        return self.record.reproducible

    @property
    def command(self) -> str:
        """The command that repeats the run."""
        return self.record.repeat_command(self.folder)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy, best first."""
        return self._tables["summary"]

    @property
    def head_to_head(self) -> pd.DataFrame:
        """A row for each ordered pair that met."""
        return self._tables["head_to_head"]

    @property
    def seats(self) -> pd.DataFrame:
        """A row for each position after the first player."""
        return self._tables["seats"]

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game. This reads all of games.csv into memory."""
        return self._read(GAMES_FILE, self.record.games_played)

    @cached_property
    def faults(self) -> pd.DataFrame:
        """A row for each forfeit, and for each bot that failed to load."""
        return self._read(FAULTS_FILE, self.record.fault_rows)

    @property
    def think_time(self) -> dict[str, float]:
        """The seconds that each bot thought in an average game, by label."""
        return self.record.think_time

    @property
    def ratings(self) -> pd.DataFrame:
        """A row for each strategy, best first, as `report` writes them to ratings.csv."""
        return self._survey.ratings

    @cached_property
    def claims(self) -> Claims:
        """What the terminal and the report say: `close`, `clear_winner` and `upsets`."""
        return self._survey.claims

    @cached_property
    def figures(self) -> dict[str, Chart]:
        """The report's charts, as matplotlib figures.

        They are `ranking`, `head_to_head`, `scores`, `seats` and `trend`, less any with no data.
        """
        from cardsim.display.report.charts import charts

        return charts(self.record, self._survey)

    def decisions(
        self, strategies: Any = None, *, rows: int = 8192, workers: int | None = None
    ) -> Decisions:
        """What those bots, or all, saw and did, and how it ended: in chunks, or to `write`.

        `strategies` is a label or several. The games are played again with the run's own bots.
        """
        from cardsim.api.decisions import Decisions

        return Decisions(self, strategies, rows, workers)

    def _read(self, name: str, rows: int) -> pd.DataFrame:
        from cardsim.analysis.games_file import damage_explained
        from cardsim.analysis.tables import read_table

        with damage_explained(self._place / name):
            return read_table(self._place / name, rows)

    @cached_property
    def _survey(self) -> Survey:
        from cardsim.analysis.survey import survey

        return survey(self._place, self.record)

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        from cardsim.analysis.sums import Sums, stored_tables

        return stored_tables(self._place, self.record) or Sums.of(self._place, self.record).tables()

    def __repr__(self) -> str:
        state = f", {self.record.status}" if self.partial else ""
        return f"<Run {self.folder}: {self.record.games_played:,} games{state}>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)


class Comparison(Run):
    """The run of `compare`. Its figures are A's minus B's: win rates, or mean scores or margins."""

    def __init__(
        self, folder: Path, record: Record, tables: dict[str, pd.DataFrame] | None = None
    ) -> None:
        super().__init__(folder, record, tables)
        assert record.comparison is not None
        self.verdict: str = record.comparison["verdict"]
        self.difference: float = record.comparison["difference"]
        self.ci_low: float = record.comparison["ci_low"]
        self.ci_high: float = record.comparison["ci_high"]
        self.examples: list[dict[str, Any]] = record.comparison["examples"]

    def __repr__(self) -> str:
        return f"<{sentence(self.record)}>"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(sentence(self.record))}</p>"

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        a, b = self.record.job.ranked_labels
        facts = {"games": self.record.games_played, "a": a, "b": b, "seed": self.seed}
        facts["by"] = self.record.settings.by
        return {**(self.record.comparison or {}), **facts, "folder": str(self.folder)}


def open_run(folder: Path, record: Record, tables: dict[str, pd.DataFrame] | None = None) -> Run:
    """The Run or Comparison for a record."""
    return (Comparison if record.comparison else Run)(folder, record, tables)


def load(run: Run | str | os.PathLike[str]) -> Run:
    """Opens a run folder, finished or not. No code of a bot or of a user's game is run."""
    if isinstance(run, Run):
        run = run.folder if run.folder.absolute() == run._place else run._place
    folder = find_run(run)
    return open_run(folder, read_record(folder))
