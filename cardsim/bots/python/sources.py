"""Reads a bot's code, without running it, to see which files and libraries it uses."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path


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


def may_rebind(code: Mapping[str, bytes], methods: list[str]) -> bool:
    """Whether the code could swap one of these methods for another, as `self.lead = ...` does."""
    nodes = (node for text in code.values() for node in _nodes(text))
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    assigned = {node.attr for node in attributes if not isinstance(node.ctx, ast.Load)}
    magic = re.search(
        rb"setattr|vars\(|exec\(|patch|__(?!init_|name_|main_|file_|future_)\w+__",
        b" ".join(code.values()),
    )
    return bool(assigned.intersection(methods) or magic or outside_imports(code))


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


@lru_cache(maxsize=32)  # Loading one bot asks several questions of the same few files.
def _nodes(code: bytes) -> tuple[ast.AST, ...]:
    try:
        return tuple(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return ()  # Importing the file reports this.
