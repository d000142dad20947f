"""Finds the bots in a folder of submissions, among helpers, stray files and clutter."""

import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

from cardsim.bots.diagnose.examine import Finding
from cardsim.bots.entrant import Entrant
from cardsim.bots.select.spec import check_count
from cardsim.errors import UsageError

MOST_FILES = 100_000
_UNOPENED = (".zip", ".ipynb")
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_PLAYER_CLASS = re.compile(rb"^\s*class\b.*Player", re.MULTILINE)
_SUBCLASS = re.compile(rb"^\s*class\s+\S+\s*\(", re.MULTILINE)


def read_folder(
    folder: Path, examine: Callable[[Entrant], list[Finding]]
) -> tuple[list[Finding], list[str]]:
    """The folder's bots, working or not, and a sentence on each submission that has none."""
    folder = _unwrapped(folder)
    root = folder.resolve()
    found: list[Finding] = []
    meant: dict[str, bool] = {}  # The files that mention Player, and whether they subclass one.
    for path in _python_files(root):
        source = path.relative_to(root).as_posix()
        # An unreadable file is examined too, so that it is reported as that student's failure.
        code = path.read_bytes() if os.access(path, os.R_OK) else b"Player"
        if b"Player" in code.replace(b"\0", b""):  # Also if it was saved as UTF-16.
            meant[source] = bool(_PLAYER_CLASS.search(code))
        if source in meant or _SUBCLASS.search(code):  # Other scripts are never run.
            found += examine(Entrant("file", source, str(root)))
            check_count(sum(not each.entrant.failure for each in found))
    if not (found := _without_strays(found, meant)):
        raise UsageError(f"{folder} holds no .py file with a bot. `cardsim new FILE` writes one.")
    owners = {_owner(each.entrant.source) for each in found}
    return found, [
        f"{folder / entry.name} holds no bot."
        for entry in sorted(root.iterdir())
        if entry.name not in owners
        and (entry.suffix.lower() in _UNOPENED or entry.is_dir())
        and not _is_clutter(entry)
    ]


def _unwrapped(folder: Path) -> Path:
    """The folder of submissions itself, if unzipping has wrapped it in another."""
    entries = [entry for entry in folder.iterdir() if not _is_clutter(entry)]
    inner = [entry for entry in entries if entry.is_dir()]
    others = (e for e in entries if e.suffix.lower() in (".py", *_UNOPENED))
    if (
        len(inner) == 1
        and not inner[0].is_symlink()
        and all(e.name == f"{inner[0].name}.zip" for e in others)
    ):
        return _unwrapped(inner[0])
    return folder


def _python_files(folder: Path) -> list[Path]:
    """The Python files below a folder, in an order that is the same on every system."""
    found: list[Path] = []
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_clutter(Path(parent, name))]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += (path for path in paths if path.suffix.lower() == ".py" and path.is_file())
        if (seen := seen + len(names) + 1) > MOST_FILES:
            raise UsageError(
                f"{folder} holds over {MOST_FILES:,} files. Name the bots' own folder."
            )
    return sorted(found, key=lambda path: unicodedata.normalize("NFC", path.as_posix()))


def _is_clutter(folder: Path) -> bool:
    """Whether a folder was made by a tool and not by a bot's author."""
    hidden = folder.name.startswith(".")
    return hidden or folder.name in _CLUTTER or (folder / "pyvenv.cfg").exists()


def _owner(source: str) -> str:
    """The file or subfolder of the given folder that a path lies in: one submission."""
    return source.partition("/")[0]


def _without_strays(found: list[Finding], meant: dict[str, bool]) -> list[Finding]:
    """Drops the failures of helpers and stray files, unless they are all that a submission has."""
    working = {_owner(each.entrant.source) for each in found if not each.entrant.failure}
    helpers = {name for each in found for name in each.entrant.code if name != each.entrant.source}
    accounted_for = working | {_owner(source) for source in meant}

    def counts(finding: Finding) -> bool:
        source = finding.entrant.source
        if finding.empty:
            return source in meant and source not in helpers and _owner(source) not in working
        if finding.entrant.failure and source not in meant:
            return "/" in source and _owner(source) not in accounted_for
        return not finding.entrant.failure or meant[source] or _owner(source) not in working

    return [each for each in found if counts(each)]
