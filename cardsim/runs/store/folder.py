"""Claims a run folder, and replaces its files so that a kill leaves the old one or the new."""

import contextlib
import errno
import itertools
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.runs.settings import Settings
from cardsim.runs.store.record import (
    RECORD_FILE,
    SEARCH_FILE,
)

CHECKPOINT_SECONDS = 1.0
PATIENCE = 5.0  # Seconds to wait for a reader to close a file.
PARTIAL = "PARTIAL.txt"
REPORT = "report.html"
RATINGS = "ratings.csv"
WATCH = "watch.json"
_LOCK = ".lock"
_NO_LOCKS = "The drive of {} cannot lock files, as some network drives cannot. Use a local folder."
_HARMLESS = {_LOCK, f".{RECORD_FILE}.new", f".{SEARCH_FILE}.new", ".DS_Store", ".gitkeep"}


def check_unused(out: Path) -> None:
    """Refuses an --out that holds anything."""
    if (out / RECORD_FILE).exists():
        raise UsageError(
            f"{out} already holds a run. Choose another --out, or go on with it: "
            + command("resume", out)
        )
    if not is_unused(out):
        raise UsageError(f"{out} is not an empty folder. Choose another --out.")


def is_unused(out: Path, *harmless: str) -> bool:
    """Whether there is no such folder, or it holds nothing that matters."""
    spared = _HARMLESS.union(harmless)
    return not out.exists() or (out.is_dir() and {each.name for each in out.iterdir()} <= spared)


@contextmanager
def new_folder(out: Path | None, settings: Settings, prefix: str = "") -> Iterator[Path]:
    """Makes and locks `out`, or the next free folder in results/."""
    game = "-".join(re.findall(r"\w+", settings.game))[:40] or "game"  # A user may have named it.
    name = f"{prefix}{game}-{settings.players}p-seed{settings.seed}"
    with contextlib.ExitStack() as stack:
        try:
            folder = out or Path("results", name)
            folder.parent.mkdir(parents=True, exist_ok=True)
            for number in itertools.count(2):
                try:
                    folder.mkdir(exist_ok=out is not None)
                    break
                except FileExistsError:
                    if out is not None:
                        raise
                    folder = folder.with_name(f"{name}-{number}")
            stack.enter_context(locked(folder))
        except OSError as error:
            raise UsageError(
                f"Cannot write to {folder}: {error.strerror}. Choose another --out."
            ) from None
        check_unused(folder)
        yield folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out. The system releases the lock if we are killed."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise UsageError(f"Another process is writing {folder}. Wait for it, or stop it.") from None
    except (NotImplementedError, OSError) as error:
        if getattr(error, "errno", errno.ENOLCK) not in (errno.ENOLCK, errno.EOPNOTSUPP):
            raise
        raise UsageError(_NO_LOCKS.format(folder)) from None
    with held:
        yield


def draft_of(path: Path) -> Path:
    """Where a file is written before it takes its name."""
    return path.with_name(f".{path.name[:40]}.new")


def replace_file(path: Path, contents: bytes, insist: bool = True) -> None:
    """Writes a whole file, or leaves the old one. Windows refuses while anyone has it open."""
    draft = draft_of(path)
    draft.write_bytes(contents)
    deadline = time.monotonic() + PATIENCE * insist
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.02)
    try:
        draft.replace(path)
    except PermissionError:
        if not insist:
            raise
        path.write_bytes(contents)  # A reader allows this much.
        draft.unlink()


def mark_unfinished(folder: Path, remedy: str) -> None:
    """Leaves a note that says how to go on."""
    notice = f"This run is not finished. To finish it: {remedy}\n"
    replace_file(folder / PARTIAL, notice.encode(errors="replace"))
