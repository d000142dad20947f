"""Unpacks a zip or tar of submissions, which nobody has vetted."""

import errno
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from cardsim.errors import UsageError

MOST_BYTES = 1_000_000_000
MOST_FILES = 100_000


def unpack(archive: Path, folder: Path) -> list[str]:
    """Writes its folders and plain files below `folder`, and names any that this system refuses."""
    notes = []
    try:
        total = 0
        for count, (name, size, _) in enumerate(_members(archive)):
            if (total := total + size) > MOST_BYTES or count >= MOST_FILES:
                raise UsageError(
                    f"{archive} unpacks to over {MOST_BYTES // 10**6:,} MB or {MOST_FILES:,} "
                    "files. Unpack it yourself, and name the folder."
                )
            if name.anchor or ".." in name.parts:
                raise UsageError(f"{archive} holds {str(name)!r}, which leads out of its folder.")
        for name, _, contents in _members(archive):
            try:
                _write(folder.joinpath(*name.parts), contents())
            except OSError as error:
                if error.errno not in _BAD_NAMES:
                    raise
                notes.append(f"{archive}: {name.as_posix()} is left out: {error.strerror}.")
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise UsageError(
            f"{archive} cannot be unpacked ({cause}). Download it again, or unpack it yourself."
        ) from None
    return notes


def _write(path: Path, source: IO[bytes] | None) -> None:
    (path.parent if source else path).mkdir(parents=True, exist_ok=True)
    if source:
        with source, path.open("wb") as target:
            shutil.copyfileobj(source, target)


_BAD_NAMES = (errno.ENAMETOOLONG, errno.EINVAL, errno.EEXIST, errno.EISDIR, errno.ENOTDIR)

# An encrypted member, or one packed by an unknown method, is a RuntimeError.
_DAMAGE = (
    *(OSError, EOFError, RuntimeError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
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
