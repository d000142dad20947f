"""Finds and weighs the scratch folder of an isolated bot, given only its pid."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cardsim.bots.remote.janitor import PREFIX, remove_folder
from cardsim.bots.remote.processes import family

_BLOCK = 4096  # The least that a file takes up.


def note(folder: str, pid: int) -> None:
    """Says whose a janitor's folder is, in a file beside it, where the bot cannot write."""
    Path(folder).with_name(f"pid-{pid}").write_bytes(os.fsencode(folder))


def remove(folder: str, pid: int) -> None:
    """Removes the folder and that note."""
    Path(folder).with_name(f"pid-{pid}").unlink(missing_ok=True)
    remove_folder(folder)


def holds_over(pid: int, most: int) -> bool:
    """Whether its files take up more bytes than that, or some of them cannot be weighed."""
    waiting = []
    with suppress(OSError):
        notes = Path(tempfile.gettempdir()).glob(f"{PREFIX}*/pid-{pid}")
        waiting = [os.fsdecode(each.read_bytes()) for each in notes]
    if waiting and sys.platform == "linux":
        try:
            most -= _deleted_bytes(pid, tuple(waiting))
        except PermissionError:
            return True
    while waiting and most >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        most -= max(entry.stat(follow_symlinks=False).st_size, _BLOCK)
                    waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
        except FileNotFoundError, NotADirectoryError:  # The bot has just removed it.
            continue
        except OSError:
            return True
    return most < 0


def _deleted_bytes(pid: int, folders: tuple[str, ...]) -> int:
    """What a family still holds of the files that it has deleted from these folders."""
    sizes: dict[int, int] = {}
    for member in family(pid):
        for thread in _listed(f"/proc/{member}/task"):  # Each may have descriptors of its own.
            with suppress(FileNotFoundError, ProcessLookupError):
                for inode, size in _held_open(thread):
                    sizes[inode] = max(size, sizes.get(inode, _BLOCK))
        with suppress(FileNotFoundError, ProcessLookupError):
            for inode, size in _held_mapped(member, folders):
                sizes[inode] = max(size, sizes.get(inode, _BLOCK))
    return sum(sizes.values())


def _listed(folder: str) -> list[Path]:
    with suppress(FileNotFoundError, ProcessLookupError):
        return list(Path(folder).iterdir())
    return []


def _held_open(thread: Path) -> Iterator[tuple[int, int]]:
    try:
        for descriptor in _listed(f"{thread}/fd"):
            with suppress(FileNotFoundError):
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    yield status.st_ino, status.st_size
    except PermissionError:
        if not (thread / "statm").read_bytes().startswith(b"0 "):  # Or else it is only ending.
            raise


def _held_mapped(pid: int, folders: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Only root may see the size of such a file, so it counts as far as it is mapped."""
    for line in Path(f"/proc/{pid}/maps").read_bytes().split(b"\n"):
        if line.endswith(b" (deleted)"):
            span, _, offset, _, inode, path = line.split(maxsplit=5)
            if os.fsdecode(path).startswith(folders):
                start, end = (int(each, 16) for each in span.split(b"-"))
                yield int(inode), int(offset, 16) + end - start
