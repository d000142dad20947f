"""A bot's files: naming them, hashing them and laying them out in another folder."""

import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from cardsim.bots.entrant import WRITTEN, Entrant
from cardsim.errors import CardsimError
from cardsim.usercode.reading import fingerprint

SMALL = 10_000_000  # Bytes. A larger file is linked to, and not copied.
MOST_COPIED = 50_000_000  # This and the next are for one bot.
MOST_OWN_FILES = 2_000
# Whatever the layout says, a file with such a name may be the user's own.
RECORDS = re.compile(
    r"grad(e|ing)|(?<!bench)marks|roster|student|solution|answer|secret|token|password"
)


def file_hash(path: Path) -> str:
    """The SHA-256 of a file of any size."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def known_hash(path: Path) -> str:
    """The same, remembered for as long as the file has the same date and size."""
    status = path.stat()
    return _hash_at(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _hash_at(path: Path, *stamp: int) -> str:
    return file_hash(path)


def with_files(entrant: Entrant, files: Iterable[Path], language: str = ".py") -> Entrant:
    """The entrant with these files as its own. Those with that suffix are its code."""
    code, data = {}, {}
    for path in files:
        name = name_from(entrant.folder, path)
        if path.is_dir():  # An empty one, which is there to be written in.
            data[f"{name}/"] = WRITTEN
        elif path.suffix.lower() == language and path.stat().st_size <= SMALL:
            code[name] = path.read_bytes()
        else:
            data[name] = known_hash(path)
    return replace(entrant.with_code(code), data=data)


def with_habits(entrant: Entrant, opened: Mapping[str, str], writable: Collection[str]) -> Entrant:
    """The entrant with the files that it has opened. Raises CardsimError if one has changed."""
    data = dict(entrant.data)
    for name, held in opened.items():
        if held == WRITTEN and (name in data or len(data) < MOST_OWN_FILES):
            data[name] = WRITTEN
        elif held != WRITTEN and data.setdefault(name, held) not in (held, WRITTEN):
            if name not in writable:
                raise changed_in_run(entrant, name)
            data[name] = WRITTEN
    return replace(entrant, data=data)


def check_unchanged(entrant: Entrant) -> None:
    """Stops the run if a new process would find other contents in a file that we do not hold."""
    if entrant.isolated:
        for name, path in data_paths(entrant).items():
            if path.is_symlink() and not (path.exists() and known_hash(path) == entrant.data[name]):
                raise changed_in_run(entrant, name)
    elif entrant.kind == "program":
        for name, held in entrant.hashes.items():
            if (
                not (path := entrant.folder / name).exists()
                or fingerprint(path.read_bytes()) != held
            ):
                raise changed_in_run(entrant, name)


def unchanged_originals(entrant: Entrant) -> list[Path]:
    """Its data where the user has it, which the bot may open by an absolute path."""
    paths = {Path(entrant.root, name): held for name, held in entrant.data.items() if held}
    return [p for p, held in paths.items() if p.is_file() and known_hash(p) == held]


def changed_in_run(entrant: Entrant, name: str) -> CardsimError:
    """The error for that."""
    path = os.path.normpath(Path(entrant.root, name))
    return CardsimError(f"{path} has changed since {entrant.label} first used it. Put it back.")


def copyable(data: Mapping[str, Path]) -> set[str]:
    """The names of the files that are small enough to copy."""
    sizes = sorted((path.stat().st_size, name) for name, path in data.items())
    totals = accumulate(size for size, _ in sizes)
    fitting = zip(sizes, totals, strict=True)
    return {name for (size, name), total in fitting if size <= SMALL and total <= MOST_COPIED}


def name_from(root: Path, path: Path) -> str:
    """A file's name in an entrant: its path from the root, which may start with `..`."""
    return (Path(os.path.relpath(path, root)) if path.anchor == root.anchor else path).as_posix()


def data_paths(entrant: Entrant) -> dict[str, Path]:
    """Where each of the files is that the bot only reads."""
    return {name: entrant.folder / name for name, held in entrant.data.items() if held != WRITTEN}


def changed_data(entrant: Entrant) -> list[Path]:
    """Those of them that have changed or gone since they were hashed."""
    return [
        path
        for name, path in data_paths(entrant).items()
        if not (path.is_file() and known_hash(path) == entrant.data[name])
    ]


def lay_out(entrant: Entrant, data: Mapping[str, Path | bytes], folder: Path) -> Entrant:
    """Puts the bot's code and this data below `folder`, and returns the bot that plays there."""
    files = {**data, **({} if entrant.kind == "class" else entrant.code)}
    files = {name: source for name, source in files.items() if not Path(name).is_absolute()}
    small = copyable({name: each for name, each in files.items() if isinstance(each, Path)})
    written = [n for n, held in entrant.data.items() if held == WRITTEN and not Path(n).anchor]
    depth = max((PurePosixPath(name).parts.count("..") for name in (*files, *written)), default=0)
    root = folder.joinpath(*Path(entrant.root).parts[-depth:] if depth else ())
    root.mkdir(parents=True, exist_ok=True)
    for name in written:
        Path(os.path.normpath(root / name.rpartition("/")[0])).mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        path = Path(os.path.normpath(root / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, bytes):
            path.write_bytes(source)
            if entrant.kind == "program" or source.startswith(b"#!"):
                path.chmod(0o755)
        elif name not in small and os.name != "nt":  # Windows reserves links to admins.
            path.symlink_to(source.resolve())
        else:
            shutil.copy(source, path)
    return replace(entrant, snapshot=str(root))
