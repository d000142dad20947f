"""Finds, without running anything, the files that make up users' bots."""

import ast
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cardsim.errors import UsageError

MOST_FILES = 100_000
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_SUBCLASS = re.compile(rb"^\s*class\s+\S+\s*\(", re.MULTILINE)


def python_files(folder: Path) -> list[Path]:
    """The Python files below a folder, in an order that is the same on every system."""
    found: list[Path] = []
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(Path(parent, name))]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += (path for path in paths if path.suffix.lower() == ".py" and path.is_file())
        if (seen := seen + len(names) + 1) > MOST_FILES:
            raise UsageError(
                f"{folder} holds over {MOST_FILES:,} files. Name the bots' own folder."
            )
    return sorted(found, key=lambda path: unicodedata.normalize("NFC", path.as_posix()))


def is_clutter(folder: Path) -> bool:
    """Whether a folder was made by a tool and not by a bot's author."""
    hidden = folder.name.startswith(".")
    return hidden or folder.name in _CLUTTER or (folder / "pyvenv.cfg").exists()


def names_player(code: bytes) -> bool:
    """Whether a file looks meant as a bot."""
    return b"Player" in code.replace(b"\0", b"")  # Also if it was saved as UTF-16.


def may_hold_bot(code: bytes) -> bool:
    """Whether a file is worth importing. A stray script is never run."""
    return names_player(code) or bool(_SUBCLASS.search(code))


def with_helpers(files: Iterable[Path], search: list[Path]) -> dict[Path, bytes]:
    """The code of these files and of all that they import from the `search` folders."""
    code: dict[Path, bytes] = {}
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        if path in code:
            continue
        code[path] = path.read_bytes()
        for level, parts in _imports(code[path]):
            for folder in path.parents[level - 1 : level] if level else search:
                for depth in range(1, len(parts) + 1):
                    stem = folder.joinpath(*parts[:depth])
                    options = (stem.with_suffix(".py"), stem / "__init__.py")
                    waiting += (option for option in options if option.is_file())
    return code


def outside_imports(code: Mapping[str, bytes]) -> set[str]:
    """The installed libraries that a bot's files import, apart from Python's own and cardsim."""
    local = {part for name in code for part in Path(name).with_suffix("").parts}
    names = {parts[0] for text in code.values() for level, parts in _imports(text) if not level}
    return names - local - sys.stdlib_module_names - {"cardsim"}


def names_used(code: Iterable[bytes]) -> set[str]:
    """Every name, attribute and string in some code, other than in a `def` itself."""
    fields = (
        getattr(node, field, None)
        for text in code
        for node in _nodes(text)
        for field in ("id", "attr", "value")
    )
    return {value for value in fields if isinstance(value, str)}


def data_files(path: Path, code: bytes) -> list[Path]:
    """The files and folders beside a bot whose names its code quotes."""
    quoted = (node.value for node in _nodes(code) if isinstance(node, ast.Constant))
    tops = {re.split(r"[\\/]", text.removeprefix("./"))[0] for text in quoted if type(text) is str}
    return sorted(entry for entry in path.parent.iterdir() if entry.name in tops)


def _imports(code: bytes) -> Iterator[tuple[int, list[str]]]:
    """How many dots each import starts with, and the parts of its name."""
    for node in _nodes(code):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = node.module.split(".") if node.module else []
            yield from ((node.level, [*package, alias.name]) for alias in node.names)


def _nodes(code: bytes) -> Iterator[ast.AST]:
    try:
        return ast.walk(ast.parse(code))
    except (SyntaxError, ValueError):
        return iter(())  # Importing the file reports this.
