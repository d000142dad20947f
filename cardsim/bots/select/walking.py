"""Lists the files in a bot's folder, past clutter and links that lead out."""

import os
import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from cardsim.bots.files import MOST_OWN_FILES

CLUTTER = {"__MACOSX", "__pycache__", "site-packages", ".DS_Store", "Thumbs.db", "desktop.ini"}
_OF_ENVIRONMENTS = {"bin", "etc", "include", "lib", "lib64", "scripts", "share"}


def is_clutter(path: Path) -> bool:
    """Whether a tool made this, and not a bot's author. Run folders count too."""
    if path.name in CLUTTER or path.name.startswith("._"):
        return True
    return path.is_dir() and (
        path.name.startswith(".")
        or _is_environment(path)
        or ((path / "games.csv").exists() and (path / "run.json").exists())
    )


def _is_environment(folder: Path) -> bool:
    """After `python -m venv .` an author's code lies beside the environment's own folders."""
    if (folder / "pyvenv.cfg").exists():
        return not any(each.suffix.lower() in (".py", ".ipynb") for each in folder.iterdir())
    return folder.name.lower() in _OF_ENVIRONMENTS and (folder.parent / "pyvenv.cfg").exists()


def files_below(folder: Path, skipped: Collection[Path] = ()) -> Iterator[Path]:
    """Its files and empty folders, in the same order on every system. No link may lead out."""
    for parent, folders, names in os.walk(folder):
        if not (folders or names):
            yield Path(parent)
        wanted = (n for n in folders if not (is_clutter(p := Path(parent, n)) or p in skipped))
        folders[:] = sorted(wanted, key=composed)
        for path in (Path(parent, name) for name in sorted(names, key=composed)):
            if path not in skipped and not is_clutter(path) and lies_in(folder, path):
                yield path


def few_files_below(folder: Path, skipped: Collection[Path] = ()) -> list[Path]:
    """The same, or none if they are too many to be one bot's."""
    first = list(islice(files_below(folder, skipped), MOST_OWN_FILES + 1))
    return first if len(first) <= MOST_OWN_FILES else []


def lies_in(folder: Path, path: Path) -> bool:
    """Whether a path is a file, and no link to one outside the folder."""
    inside = not path.is_symlink() or path.resolve().is_relative_to(folder)
    return inside and path.is_file()


def composed(name: str) -> str:
    """A name with its accents in one form, as macOS and Linux differ."""
    return unicodedata.normalize("NFC", name)
