"""`cardsim.load`, and the Run that it and the other calls return."""

import html
import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.analysis.columns import Table, frame
from cardsim.commands import typed_path
from cardsim.display.verdict import sentence
from cardsim.errors import UsageError
from cardsim.runs.store.record import FAULTS_FILE, GAMES_FILE, Record, find_run, read_record

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.analysis.claims import Claims
    from cardsim.analysis.results import Results
    from cardsim.analysis.survey import Survey
    from cardsim.api.decisions import Decisions
    from cardsim.api.memory import Memory
    from cardsim.display.report.chart import Chart
    from cardsim.runs.store.copies import Restored


class Run:
    """A run, in a folder or in memory. Each table is a DataFrame with its CSV file's columns."""

    def __init__(
        self, home: Path | Memory, record: Record, tables: dict[str, Table] | None = None
    ) -> None:
        self.record = record
        self._move_to(home)
        self._written = tables

    @property
    def in_memory(self) -> bool:
        """Whether it was played with `out=False`, and has not been saved."""
        return self._memory is not None

    @property
    def folder(self) -> Path:
        """The run folder. For a run in memory, this raises UsageError."""
        if self._memory:
            raise UsageError(
                "That needs a run folder, and this run is in memory (out=False). "
                "Call run.save() first."
            )
        return self._folder

    def save(self, out: str | os.PathLike[str] | None = None) -> Path:
        """Gives a run in memory its folder, by default a new one in results/, and returns that."""
        from cardsim.api.highlights import keep_highlights
        from cardsim.runs.store.folder import check_unused
        from cardsim.runs.workers.pool import lone_worker

        if self._memory is None:
            raise UsageError(f"This run is saved already, in {self.folder}. Copy that folder.")
        if folder := None if out is None else typed_path(out):
            check_unused(folder)
        self._settle()
        memory, self.claims = self._memory, self._memory.sums.claims()
        self._move_to(memory.save(folder))
        if not self.record.job.is_all_shipped:
            with memory.restored() as restored, lone_worker(restored.job) as worker:
                keep_highlights(self, self._place, worker)
        self.record = read_record(self.folder)
        return self.folder

    def restored(
        self, wanted: Collection[int] | None = None, current: bool = False
    ) -> AbstractContextManager[Restored]:
        """The job with its code, to play games again. The arguments are those of `restored_job`."""
        from cardsim.runs.store.copies import restored_job

        if self._memory and not current:
            return self._memory.restored()
        return restored_job(self._reachable_folder(), self.record, wanted, current)

    def results(self) -> Iterator[Results]:
        """The games in order, as arrays of a few at a time."""
        from cardsim.analysis.games_file import read_games

        return self._memory.games() if self._memory else read_games(self._place, self.record)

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
        self._settle()
        return self.record.reproducible

    @property
    def command(self) -> str:
        """The command that repeats the run."""
        return self.record.repeat_command(self.folder)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy, best first."""
        return self._summary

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
        return self._memory.sums.claims() if self._memory else self._survey.claims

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

    def _move_to(self, home: Path | Memory) -> None:
        self._memory: Memory | None = None if isinstance(home, Path) else home
        self._folder = home if isinstance(home, Path) else Path()
        # The tables load later, perhaps from another directory.
        self._place = self._folder.absolute()

    def _reachable_folder(self) -> Path:
        """The folder as it was given, unless the current directory has changed since."""
        return self.folder if self.folder.absolute() == self._place else self._place

    def _settle(self) -> None:
        """Makes the checks that a run in memory has put off, since they start processes."""
        while self._memory and self._memory.owed:
            self._memory.owed[0]()
            del self._memory.owed[0]
            for name in ("_summary", "_tables", "_survey", "claims"):  # A status may have changed.
                vars(self).pop(name, None)

    def _read(self, name: str, rows: int) -> pd.DataFrame:
        from cardsim.analysis.frames import read_table
        from cardsim.analysis.games_file import damage_explained

        if self._memory:
            return read_table(BytesIO(self._memory.writer.contents(name)))
        with damage_explained(self._place / name):
            return read_table(self._place / name, rows)

    @cached_property
    def _survey(self) -> Survey:
        from cardsim.analysis.survey import survey

        return survey(self.results(), self.record)

    @cached_property
    def _summary(self) -> pd.DataFrame:
        return frame(self._memory.sums.summary()) if self._memory else self._tables["summary"]

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        from cardsim.analysis.frames import stored_tables
        from cardsim.analysis.sums import Sums

        tables = self._memory.sums.tables() if self._memory else self._written
        if tables is None and (stored := stored_tables(self._place, self.record)):
            return stored
        tables = tables or Sums.of(self._place, self.record).tables()
        return {name: frame(table) for name, table in tables.items()}

    def __repr__(self) -> str:
        state = f", {self.record.status}" if self.partial else ""
        place = "in memory" if self._memory else self.folder
        return f"<Run {place}: {self.record.games_played:,} games{state}>"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False)


class Comparison(Run):
    """The run of `compare`. Its figures are A's minus B's: win rates, or mean scores or margins."""

    def __init__(
        self, home: Path | Memory, record: Record, tables: dict[str, Table] | None = None
    ) -> None:
        super().__init__(home, record, tables)
        assert record.comparison is not None
        self.verdict: str = record.comparison["verdict"]
        self.difference: float = record.comparison["difference"]
        self.ci_low: float = record.comparison["ci_low"]
        self.ci_high: float = record.comparison["ci_high"]

    @property
    def examples(self) -> list[dict[str, Any]]:
        """The deals on which the two fared most differently, and where their play parted."""
        self._settle()
        assert self.record.comparison is not None
        return list(self.record.comparison["examples"])

    def __repr__(self) -> str:
        return f"<{sentence(self.record)}>"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(sentence(self.record))}</p>"

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        a, b = self.record.job.ranked_labels
        facts = {"games": self.record.games_played, "a": a, "b": b, "seed": self.seed}
        facts["by"] = self.record.settings.by
        self._settle()
        folder = None if self._memory else str(self.folder)
        return {**(self.record.comparison or {}), **facts, "folder": folder}


def open_run(home: Path | Memory, record: Record, tables: dict[str, Table] | None = None) -> Run:
    """The Run or Comparison for a record."""
    return (Comparison if record.comparison else Run)(home, record, tables)


def load(run: Run | str | os.PathLike[str]) -> Run:
    """Opens a run folder, finished or not. No code of a bot or of a user's game is run."""
    if isinstance(run, Run):
        if run.in_memory:
            return run
        run = run._reachable_folder()
    folder = find_run(run)
    return open_run(folder, read_record(folder))
