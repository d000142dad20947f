"""The run folder's copies of the bots, with which its games can be played again."""

import contextlib
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.entrant import WRITTEN, Entrant
from cardsim.bots.files import copyable, data_paths, known_hash, lay_out, name_from
from cardsim.bots.python.classes import portable
from cardsim.bots.remote.janitor import Janitor
from cardsim.bots.select.loose import own_files
from cardsim.bots.select.walking import lies_in
from cardsim.bots.select.wishes import Wishes
from cardsim.bots.shipped import relocated
from cardsim.core.encoding import VERSION
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.store.folder import draft_of, replace_file
from cardsim.runs.store.game_copy import restored_game
from cardsim.runs.store.record import Record
from cardsim.usercode.reading import fingerprint, with_helpers

BOTS_FOLDER = "bots"


def keep_bots(folder: Path, record: Record, job: Job) -> None:
    """Copies into the run folder what it lacks of the job's bots, and notes where that is."""
    places: dict[str, str] = {each.root: each.copy for each in job.entrants if each.copy}
    for number, entrant in enumerate(job.entrants):
        if entrant.ours:
            continue
        if entrant.kind == "class" and not _pickle_path(folder, number).exists():
            with contextlib.suppress(UsageError):  # It can still play, but not be replayed.
                replace_file(_pickle_path(folder, number), portable(entrant).player)
        if entrant.root not in places:
            name = Path(entrant.root).name.replace(" ", "_")
            places[entrant.root] = f"{BOTS_FOLDER}/{len(places) + 1}-{name}"
        entrant = replace(entrant, copy=places[entrant.root])
        record.entrants[number] = replace(record.entrants[number], copy=entrant.copy)
        for name, code in entrant.code.items() if entrant.kind != "class" else ():
            if not (path := _copy_of(folder, entrant, name)).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(path, code)
        keep_data(folder, entrant, entrant.data)


def keep_data(folder: Path, entrant: Entrant, names: Iterable[str]) -> None:
    """Copies those of a bot's files that are small, or that were unpacked for it."""
    everything = {name: path for name, path in data_paths(entrant).items() if path.is_file()}
    wanted = set(everything) if _is_packed(entrant) else copyable(everything)
    for name in wanted.intersection(names):
        if not (path := _copy_of(folder, entrant, name)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(everything[name], draft := draft_of(path))
            if known_hash(draft) == entrant.data[name]:
                draft.replace(path)
            else:  # It has changed already. If the bot reads it, the run stops then.
                draft.unlink()


class Restored(NamedTuple):
    """A recorded run's job, with its bots' code."""

    job: Job
    edited: dict[int, list[str]]  # The files that have changed or gone since the run, by entrant.
    lost: list[str]  # Those of them that play as they are now, since there is no copy.
    revised: list[str]  # A sentence on each bot that cannot play in the version that is wanted.
    game_edited: Sequence[str] = ()  # The files of a user's game that have changed or gone.


@contextmanager
def restored_job(
    folder: Path, record: Record, wanted: Collection[int] | None = None, current: bool = False
) -> Iterator[Restored]:
    """The same as `restored_bots`, with a user's game restored first."""
    settings, edited = restored_game(folder, record, current)
    with restored_bots(folder, replace(record, settings=settings), wanted, current) as restored:
        yield restored._replace(lost=restored.lost + edited * current, game_edited=edited)


@contextmanager
def restored_bots(
    folder: Path, record: Record, wanted: Collection[int] | None = None, current: bool = False
) -> Iterator[Restored]:
    """The bots that are `wanted`, or all, as they were in the run. With `current`, as they are."""
    game = record.job.settings.rules
    if record.rules_version != game.rules_version:
        raise UsageError(
            f"{folder} was played under other rules of {game.name}. Its reports still open, "
            "but playing its games takes the cardsim that wrote it."
        )
    restored = Restored(record.job._replace(entrants=list(record.job.entrants)), {}, [], [])
    if wanted is not None and any(record.entrants[number].batch_size for number in wanted):
        wanted = {*wanted, *record.job.models_that_meet}  # Their games share its flights.
    wishes = Wishes(record.settings.share, record.settings.withhold)
    with closing(Janitor()) as janitor:
        for number, old in enumerate(record.job.entrants):
            if old.failure or not (wanted is None or number in wanted):
                continue
            if old.batch_size and old.encoding != VERSION:
                raise UsageError(
                    f"{old.label} played by version {old.encoding} of the encoding, and this is "
                    f"version {VERSION}. Playing its games takes the cardsim that wrote {folder}."
                )
            old, root = relocated(game, old) if old.ours else (old, Path(old.root))
            if old.kind == "class":
                old = replace(old, player=_read_pickle(folder, record, number))
            sources, edited, lost = _sources(folder.absolute(), old, root, current, wishes)
            if old.ours and edited:
                restored.revised.append(
                    f"This cardsim has a newer {old.source} than the run, so its games may go "
                    "differently. Playing them as they were takes the cardsim that wrote it."
                )
                lost = []
            elif current and _is_packed(old):
                restored.revised.append(
                    f"{old.label} came out of an archive or a notebook, so the run's own copy "
                    "plays. To try it as it is now, start a new run."
                )
            elif edited and not _is_packed(old):
                restored.edited[number] = [os.path.normpath(root / name) for name in edited]
            restored.lost.extend(os.path.normpath(root / name) for name in lost)
            in_place = all(path == root / name for name, path in sources.items())
            restored.job.entrants[number] = _made_of(old, sources, in_place, janitor)
        yield restored._replace(lost=list(dict.fromkeys(restored.lost)))


def _sources(
    folder: Path, entrant: Entrant, root: Path, current: bool, wishes: Wishes
) -> tuple[dict[str, Path], list[str], list[str]]:
    """Where to read each file from, which have changed, and of which no true copy is left."""
    code = {} if entrant.kind == "class" else entrant.hashes
    sources, edited, lost = {}, [], []
    for name, held in (entrant.data | code).items():

        def is_true(path: Path) -> bool:
            if not path.is_file():
                return False
            return held == (fingerprint(path.read_bytes()) if name in code else known_hash(path))  # noqa: B023

        sources[name] = original = root / name
        if held == WRITTEN:
            del sources[name]
        elif not is_true(original):
            edited.append(name)
            copy = _copy_of(folder, entrant, name)
            if entrant.copy and is_true(copy) and not (current and original.is_file()):
                sources[name] = copy
            elif original.is_file():
                lost.append(name)
            else:
                raise UsageError(
                    f"{entrant.label} needs {os.path.normpath(original)}, which has gone, and the "
                    "run folder has no copy of it. Put the file back."
                )
    if current and entrant.kind == "file" and (file := entrant.path()).is_file():
        for path in _helpers_now(entrant, file, wishes):  # It may have new ones.
            sources.setdefault(name_from(root, path), path)
    return sources, edited, lost


def _helpers_now(entrant: Entrant, file: Path, wishes: Wishes) -> list[Path]:
    """The modules that a bot's file imports. An isolated one gets only those plainly its own."""
    helpers = [p for p in with_helpers([file], [file.parent]) if p.is_relative_to(file.parent)]
    if not entrant.isolated:
        return helpers
    if file.parent != Path(entrant.root):  # It has a subfolder.
        return [path for path in helpers if lies_in(file.parent, path)]
    own = own_files(file, (), wishes).files
    return [path for path in helpers if path in own]


def _made_of(old: Entrant, sources: dict[str, Path], in_place: bool, janitor: Janitor) -> Entrant:
    data = {name: path for name, path in sources.items() if name in old.data}
    new = replace(old, data=old.data | {name: known_hash(path) for name, path in data.items()})
    if old.kind != "class":
        new = new.with_code({name: sources[name].read_bytes() for name in sources.keys() - data})
    if not in_place or (old.isolated and data):
        return lay_out(new, data, janitor.new_folder())
    return new


def _is_packed(entrant: Entrant) -> bool:
    if entrant.kind != "file" or entrant.path().exists():
        return False
    from cardsim.bots.unpack.repair import was_unpacked  # Late, as few runs need its libraries.

    return was_unpacked(entrant)


def _copy_of(folder: Path, entrant: Entrant, name: str) -> Path:
    """A file from above the bot's root must still land inside the run folder."""
    parts = (part.replace(":", "") for part in PurePosixPath(name).parts if part != "/")
    return folder.joinpath(entrant.copy, *("_up_" if part == ".." else part for part in parts))


def _read_pickle(folder: Path, record: Record, number: int) -> bytes:
    label, path = record.job.labels[number], _pickle_path(folder, number)
    if not path.exists():
        raise UsageError(f"{label} was a class that could not be saved. Run its script again.")
    record.check_python(label)
    return path.read_bytes()


def _pickle_path(folder: Path, number: int) -> Path:
    return folder / f"bot-{number}.pickle"
