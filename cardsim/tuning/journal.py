"""A search's folder, from which it goes on after an interruption or a kill."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cardsim.analysis.columns import COLUMNS
from cardsim.bots.entrant import WRITTEN
from cardsim.bots.files import known_hash
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings
from cardsim.runs.store.csv_text import csv_lines, defused, file_start
from cardsim.runs.store.folder import CHECKPOINT_SECONDS, locked, new_folder, replace_file
from cardsim.runs.store.record import SEARCH_FILE
from cardsim.tuning.search import Trial
from cardsim.tuning.space import Space

TRIALS_FILE = "trials.csv"
CHART_FILE = "chart.png"
FINAL_FOLDER = "final"


class Notes(Struct, kw_only=True):
    """The contents of search.json."""

    format: Literal[1] = 1
    seed: int
    terms: dict[str, str]  # All that fixes the trials, by the name that an error gives it.
    files: list[dict[str, str]]  # The hashes of each entrant's data.
    trials: list[Trial] = []
    final: tuple[int, int] = (0, 0)  # The trials behind the run in final/, and its games.


def terms_of(job: Job, space: Space) -> dict[str, str]:
    """What must be the same for a search to go on."""
    import optuna

    settings, own = job.settings, job.settings.own_game
    bots = [
        (e.kind, e.source, e.class_name, e.parameters, e.entries, e.hashes) for e in job.entrants
    ]
    rules = own and (own.class_name, own.kind == "class" or own.hashes)
    terms = {
        "--seed": settings.seed,
        "game": (settings.game, settings.rules.rules_version, rules),
        "--rule": settings.rule,
        "table": (*settings.size[:3], settings.deal),
        "--by": settings.by,
        "--games": settings.games,
        "--move-time or --time-budget": (settings.move_time, settings.time_budget),
        "set of ranges": (list(space.axes.items()), space.fixed),
        "version of the bot": bots[0],
        "set of opponents": bots[1:],
        "version of Optuna": optuna.__version__,
    }
    return {name: json.dumps(term, sort_keys=True, default=str) for name, term in terms.items()}


def read_notes(folder: Path | Literal[False] | None) -> Notes | None:
    """Those of the search in a folder, if it holds one."""
    if not (folder and (path := folder / SEARCH_FILE).is_file()):
        return None
    try:
        return msgspec.convert(json.loads(path.read_bytes()), Notes)
    except ValueError as error:
        raise UsageError(f"{path} is damaged ({error}). Choose another --out.") from None


def table_of(trials: list[Trial], space: Space, settings: Settings) -> dict[str, list[Any]]:
    """The columns of trials.csv. A parameter that has the name of another gets `parameter_`."""
    figure = COLUMNS[settings.measure][0]
    columns: dict[str, list[Any]] = {
        "status": [each.status for each in trials],
        "games": [each.games for each in trials],
        figure: [None if each.value is None else round(each.value, 6) for each in trials],
        "cause": [each.cause for each in trials],
    }
    values = {
        "parameter_" * (name in ("trial", *columns)) + name: [t.setting[name] for t in trials]
        for name in space.axes
    }
    return {"trial": list(range(len(trials))), **values, **columns}


class Journal:
    """Keeps a search's notes, and writes them about once a second if it has a folder."""

    def __init__(self, folder: Path | None, notes: Notes, space: Space, settings: Settings) -> None:
        self.shown, self.notes = folder, notes
        self.folder = folder and folder.absolute()  # A class may change directory.
        self._space, self._settings = space, settings
        self._saved_at = time.monotonic()

    def save_if_due(self) -> None:
        """Saves, unless it has just done so."""
        if time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
            self.save()

    def save(self) -> None:
        """Makes the trials so far safe from a kill."""
        if self.folder:
            notes = json.dumps(msgspec.to_builtins(self.notes))
            replace_file(self.folder / SEARCH_FILE, notes.encode())
            table = table_of(self.notes.trials, self._space, self._settings)
            rows = [
                [defused(cell) if isinstance(cell, str) else cell for cell in row]
                for row in (table, *zip(*table.values(), strict=True))
            ]
            start = file_start(str(cell) for row in rows for cell in row)
            replace_file(self.folder / TRIALS_FILE, start + csv_lines(rows))
        self._saved_at = time.monotonic()


@contextmanager
def open_journal(out: Path | Literal[False] | None, job: Job, space: Space) -> Iterator[Journal]:
    """The journal in a locked folder: a new one, or that of the same search if `out` has it."""
    settings, terms = job.settings, terms_of(job, space)
    notes = Notes(seed=settings.seed, terms=terms, files=[each.data for each in job.entrants])
    if out is False:
        yield Journal(None, notes, space, settings)
    elif out and (out / SEARCH_FILE).is_file():
        with locked(out):
            notes = read_notes(out) or notes
            for name in (name for name in terms if terms[name] != notes.terms.get(name)):
                raise UsageError(
                    f"{out} holds a search with another {name}, and going on would mix the two. "
                    "Put that back as it was, or choose another --out."
                )
            _check_data(job, notes)
            yield Journal(out, notes, space, settings)
    else:
        with new_folder(out, settings, "tune-") as folder:
            yield Journal(folder, notes, space, settings)


def _check_data(job: Job, notes: Notes) -> None:
    for entrant, files in zip(job.entrants, notes.files, strict=False):
        for name, held in files.items():
            path = entrant.folder / name
            if held != WRITTEN and not (path.is_file() and known_hash(path) == held):
                raise UsageError(
                    f"{Path(entrant.root, name)} has changed since the search read it. "
                    "Put it back, or choose another --out."
                )
