"""Which of the files around a bot are its own."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from cardsim.bots.files import MOST_OWN_FILES, SMALL
from cardsim.bots.python.sources import looks_like_a_bot
from cardsim.bots.select.loose import composed, is_for_bot, namesake

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", ".DS_Store", "Thumbs.db", "desktop.ini"}


class Own(NamedTuple):
    """The files that a bot is given, and those that it names in vain."""

    files: list[Path]
    withheld: tuple[Path, ...] = ()


def is_clutter(path: Path) -> bool:
    """Whether a tool made this, and not a bot's author. Run folders count too."""
    if path.name in _CLUTTER or path.name.startswith("._"):
        return True
    signs = [path / "pyvenv.cfg", path / "games.csv"]
    return os.path.isdir(path) and (  # noqa: PTH112
        path.name.startswith(".")
        or os.path.exists(signs[0])  # noqa: PTH110
        or all(map(os.path.exists, (signs[1], path / "run.json")))
    )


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


def own_files(code: list[Path], rivals: Collection[Path], isolated: bool) -> Own:
    """What goes with a named file and its helpers: its whole folder, if it has that to itself."""
    folder = code[0].parent
    users = (Path.cwd(), Path.home())
    beside = (path for path in folder.glob("*.py") if path not in code and lies_in(folder, path))
    rivals = {*rivals, *(path for path in beside if looks_like_a_bot(path.read_bytes()))}
    shared = folder.parent == users[1] or any(
        each.is_relative_to(folder) for each in (*users, *rivals)
    )
    files = [] if shared else few_files_below(folder)
    return Own(with_hidden_folders(files)) if files else loose_files(code, rivals, isolated)


def loose_files(code: list[Path], rivals: Collection[Path], isolated: bool) -> Own:
    """What goes with a bot that shares its folder. An isolated one gets nothing of the user's."""
    named = mentioned_files(code, rivals)
    given = [p for p in named if not isolated or p in code or is_for_bot(p, code[0], rivals)]
    return Own(given, tuple(sorted({*named} - {*given})))


def with_hidden_folders(files: list[Path]) -> list[Path]:
    """The files of a bot's own folder, and those of any hidden one there that its code quotes."""
    found = list(files)
    for code in (path for path in files if path.suffix == ".py"):
        for entry in code.parent.glob(".*/"):
            if _is_named(entry, code, _text_of(code)) and not entry.is_symlink():
                found += [] if (entry / "pyvenv.cfg").exists() else few_files_below(entry)
    return list(dict.fromkeys(found))


def quoted_from_above(code: list[Path], start: Path) -> list[Path]:
    """What a trusted bot's code names as `../path`, from its own folder or from `start`."""
    found = []
    for path in code:
        for name in re.findall(r"""["'`](\.\./[^"'`\n\0]{1,200})["'`]""", _text_of(path)):
            for folder, suffix in product((path.parent, start), ("", path.suffix, ".json")):
                entry = Path(os.path.normpath(folder / (name + suffix)))
                if not path.is_relative_to(entry):
                    found += [entry] if os.path.isfile(entry) else few_files_below(entry)  # noqa: PTH113
    return found


def mentioned_files(code: list[Path], rivals: Collection[Path]) -> list[Path]:
    """This code, and what lies beside its first file and is named in it, or in code so found."""
    folder, language = code[0].parent, code[0].suffix.lower()
    others = {e for e in folder.iterdir() if not (e.name.startswith(".") or is_clutter(e))}
    stems = {path.stem for path in (code[0], *rivals) if path.parent == folder}
    others = {e for e in others - {*code, *rivals} if namesake(e, stems) in ("", code[0].stem)}
    found = list(code)
    for path in found:  # The list grows as we go.
        if path.suffix.lower() == language:
            text = _text_of(path)
            for entry in sorted(each for each in others if _is_named(each, path, text)):
                others.remove(entry)
                if entry.is_dir() and not entry.is_symlink():
                    found += few_files_below(entry, rivals)
                elif lies_in(folder, entry):
                    found.append(entry)
    return list(dict.fromkeys(found))


def _text_of(path: Path) -> str:
    readable = os.path.isfile(path) and os.access(path, os.R_OK) and path.stat().st_size <= SMALL  # noqa: PTH113
    return composed(path.read_bytes().decode(errors="replace")) if readable else ""


def _is_named(entry: Path, code: Path, text: str) -> bool:
    """Code is named by a word. Other files must be quoted, if only up to a number or a suffix."""
    stem = composed(entry.name.partition(".")[0] or entry.name)
    if entry.suffix.lower() == code.suffix.lower() or (entry / "__init__.py").exists():
        return bool(re.search(rf"\b{re.escape(stem)}\b", text))
    start = re.escape(re.sub(r"\d+$", "", stem) or stem)
    return bool(namesake(entry, [code.stem])) or bool(
        re.search(rf"""["'/\\]{start}\d*["'./\\{{%*]""", text)
    )


def lies_in(folder: Path, path: Path) -> bool:
    """Whether a path is a file, and no link to one outside the folder."""
    inside = not path.is_symlink() or Path(os.path.realpath(path)).is_relative_to(folder)
    return inside and os.path.isfile(path)  # noqa: PTH113
