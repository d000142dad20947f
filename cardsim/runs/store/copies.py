"""Brings back the bots of a recorded run, so that its games can be played again."""

import contextlib
import platform
from pathlib import Path

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import portable
from cardsim.bots.python.file_reads import file_hash
from cardsim.bots.shipped import folder_of
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.store.folder import replace_file
from cardsim.runs.store.record import Record


def keep_classes(folder: Path, job: Job) -> None:
    """Saves the classes that were given to the library, since they have no file to point to."""
    for number, entrant in enumerate(job.entrants):
        if entrant.kind == "class":
            with contextlib.suppress(UsageError):  # It can still play, but not be replayed.
                replace_file(_pickle_path(folder, number), portable(entrant).player)


def restore_bots(folder: Path, record: Record) -> tuple[Job, list[str]]:
    """The run's job with its bots' code as it is now, and a sentence on each changed file."""
    game = record.job.settings.rules
    if record.rules_version != game.rules_version:
        raise UsageError(
            f"{folder} was played under other rules of {game.name}. Its reports still open, "
            "but playing its games takes the cardsim that wrote it."
        )
    entrants, changes = [], []
    for number, old in enumerate(record.job.entrants):
        new = old
        if old.kind == "class":
            new = old._replace(player=_read_pickle(folder, record, number))
        elif not old.failure:
            root = folder_of(game) if old.ours else Path(old.root)
            new = _as_it_is_now(old, root)
            before, now = {**old.hashes, **old.data}, {**new.hashes, **new.data}
            changes += [
                f"{root / name} has changed since the run."
                for name in before
                if before[name] != now[name]
            ]
        entrants.append(new)
    return record.job._replace(entrants=entrants), list(dict.fromkeys(changes))


def _as_it_is_now(entrant: Entrant, root: Path) -> Entrant:
    try:
        data = {name: old and file_hash(root / name) for name, old in entrant.data.items()}
        code = {name: (root / name).read_bytes() for name in entrant.hashes}
        return entrant.with_code(code)._replace(data=data)
    except OSError as error:
        raise UsageError(
            f"{entrant.label} needs {error.filename}: {error.strerror}. Put the file back."
        ) from None


def _read_pickle(folder: Path, record: Record, number: int) -> bytes:
    label, path = record.job.labels[number], _pickle_path(folder, number)
    if not path.exists():
        raise UsageError(f"{label} was a class that could not be saved. Run its script again.")
    if record.python.split(".")[:2] != platform.python_version().split(".")[:2]:
        raise UsageError(f"{label} was saved by Python {record.python}, and needs that version.")
    return path.read_bytes()


def _pickle_path(folder: Path, number: int) -> Path:
    return folder / f"bot-{number}.pickle"
