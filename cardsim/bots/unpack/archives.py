"""Unpacks a zip or tar of submissions, which nobody has vetted."""

import errno
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from cardsim.bots.select.spec import is_archive, is_notebook, plain_stem
from cardsim.bots.select.walking import CLUTTER, is_clutter
from cardsim.errors import UsageError

MOST_BYTES = 1_000_000_000
MOST_FILES = 100_000
DEEPEST = 4  # Archives within archives.
DEEPEST_FOLDER = 50


class BadArchive(Exception):
    """The message says what is wrong, as the rest of a sentence that starts with its name."""


class Room:
    """How much may be written."""

    def __init__(self, size: int = MOST_BYTES, files: int = MOST_FILES) -> None:
        self.most = (size, files)
        self.size = self.files = 0

    def __str__(self) -> str:
        return f"{self.most[0] // 10**6:,} MB or {self.most[1]:,} files"

    def has(self, size: int, files: int) -> bool:
        """Whether this much more fits."""
        return self.size + size <= self.most[0] and self.files + files <= self.most[1]

    def take(self, size: int, files: int) -> None:
        """Counts it as written."""
        self.size += size
        self.files += files


def unpack(archive: Path, folder: Path, room: Room) -> list[str]:
    """Writes its folders and plain files below `folder`, and names any that this system refuses.

    Nothing is written unless the whole listing passes.
    """
    notes = []
    try:
        room.take(*_measure(archive, room))
        folder.mkdir(parents=True, exist_ok=True)
        for name, _, contents in _members(archive):
            parts = _wanted(name)
            try:
                _write(folder.joinpath(*parts), contents() if parts == name.parts else None)
            except OSError as error:
                if error.errno not in _BAD_NAMES:
                    raise
                notes.append(f"{name.as_posix()} is left out: {error.strerror}.")
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise  # That is no fault of the archive's.
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(":")
        cause = "it needs a password" if "password required" in cause else cause
        raise BadArchive(f"cannot be unpacked ({cause})") from None
    return notes


def unwrapped(
    given: Path, new_folder: Callable[[], Path], stop: Callable[[Path], bool] | None = None
) -> tuple[Path, Path, list[str]]:
    """Goes into each folder or archive that holds nothing but another, unless told to `stop`.

    Returns the folder of submissions, its name for the user, and notes on what is left out.
    """
    folder, shown, room, depth = given, given, Room(), 0
    notes: list[str] = []
    while True:
        if not folder.is_dir():
            try:
                if (depth := depth + 1) > DEEPEST:
                    raise BadArchive(f"lies within {DEEPEST} other archives")
                archive, folder = folder, new_folder()
                notes += (f"{shown}: {note}" for note in unpack(archive, folder, room))
            except BadArchive as error:
                raise UsageError(
                    f"{shown} {error}. Download it again, or unpack it and name the folder."
                ) from None
        if (inner := _only_thing_in(folder)) is None or (stop and stop(inner)):
            return folder, shown, notes
        folder, shown = inner, shown / inner.name


def lies_unpacked(archive: Path) -> bool:
    """Whether an archive's contents are there beside it, as when somebody has unpacked it."""
    if (archive.parent / plain_stem(archive)).is_dir():
        return True
    try:
        _measure(archive, Room())
        files = [(name, size) for name, size, _ in _members(archive) if size]
        sizes = [
            (path := archive.parent.joinpath(*name.parts)).is_file() and path.stat().st_size == size
            for name, size in files
            if _wanted(name) == name.parts
        ]
    except (BadArchive, *_DAMAGE):
        return False
    return sum(sizes) > len(sizes) / 2  # Some may have been mended since.


def listed_size(archive: Path, room: Room) -> int:
    """The bytes that it would unpack to, or none if it would be refused."""
    try:
        return _measure(archive, room)[0]
    except (BadArchive, *_DAMAGE):
        return 0


def _only_thing_in(folder: Path) -> Path | None:
    """The one folder or archive, if all else is neither code nor more of those."""
    entries = [entry for entry in folder.iterdir() if not is_clutter(entry)]
    inner = [entry for entry in entries if entry.is_dir()]
    stems = {entry.name for entry in inner}
    inner += (entry for entry in entries if is_archive(entry) and plain_stem(entry) not in stems)
    code = (e for e in entries if is_notebook(e) or ".py" in map(str.lower, e.suffixes))
    alone = len(set(inner)) == 1 and not (inner[0].is_symlink() or {*code} - {*inner})
    return inner[0] if alone else None


def _measure(archive: Path, room: Room) -> tuple[int, int]:
    """The bytes and the files that it would write, by its own listing."""
    size = files = 0
    listed = Room()  # What is skipped still takes time to pass over.
    for name, length, _ in _members(archive):
        listed.take(length, 1)
        if name.anchor or ".." in name.parts:
            raise BadArchive(f"holds {name.as_posix()[:200]!r}, which leads out of its folder")
        if len(name.parts) > DEEPEST_FOLDER:
            raise BadArchive(f"has folders over {DEEPEST_FOLDER} deep")
        if _wanted(name) == name.parts:
            size, files = size + length, files + 1
        if not (room.has(size, files) and listed.has(0, 0)):
            raise BadArchive(f"unpacks to over {room}")
    return size, files


def _wanted(name: PureWindowsPath) -> tuple[str, ...]:
    """A member's path, up to any clutter."""
    places = (place for place, part in enumerate(name.parts) if part in CLUTTER or part == ".git")
    return name.parts[: next(places, None)]


def _write(path: Path, source: IO[bytes] | None) -> None:
    (path.parent if source else path).mkdir(parents=True, exist_ok=True)
    if source:
        with source, path.open("wb") as target:
            shutil.copyfileobj(source, target)


_BAD_NAMES = (errno.ENAMETOOLONG, errno.EINVAL, errno.EEXIST, errno.EISDIR, errno.ENOTDIR)

# An encrypted member, or one packed by an unknown method, is a RuntimeError.
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, ZstdError),
)


def _members(
    archive: Path,
) -> Iterator[tuple[PureWindowsPath, int, Callable[[], IO[bytes] | None]]]:
    """Each name, which may use either kind of slash, its size, and how to open it if a file."""
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for each in zipped.infolist():
                is_folder = each.filename.endswith(("/", "\\"))
                contents = (lambda: None) if is_folder else partial(zipped.open, each)
                if each.filename != "/":  # Dropbox lists the top folder so.
                    yield PureWindowsPath(_name(each)), each.file_size, contents
    else:
        with tarfile.open(archive) as tar:
            for member in (each for each in tar if each.isfile() or each.isdir()):
                yield PureWindowsPath(member.name), member.size, partial(tar.extractfile, member)


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then reads them as cp437."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename
