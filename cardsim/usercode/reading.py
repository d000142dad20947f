"""Reads a user's code, without running it, to see which files and libraries it uses."""

import ast
import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType


def with_helpers(
    files: Iterable[Path], search: list[Path], follow: Callable[[str], bool] = bool
) -> dict[Path, bytes]:
    """The code of these files and of all that they import from the `search` folders.

    `follow` says which top-level names to look for there.
    """
    code: dict[Path, bytes] = {}
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        if path in code:
            continue
        code[path] = path.read_bytes()
        for level, parts in imports_in(code[path]):
            if not (level or follow(parts[0])):
                continue
            for folder in path.parents[level - 1 : level] if level else search:
                for depth in range(1, len(parts) + 1):
                    stem = folder.joinpath(*parts[:depth])
                    options = (stem.with_suffix(".py"), stem / "__init__.py")
                    waiting += (option for option in options if option.is_file())
    return code


@lru_cache(maxsize=1024)
def imported_names(code: tuple[bytes, ...]) -> set[str]:
    """The packages and modules that some code imports."""
    return {parts[0] for text in code for level, parts in imports_in(text) if not level}


def imports_in(code: bytes) -> Iterator[tuple[int, list[str]]]:
    """How many dots each import starts with, and the parts of its name."""
    for node in nodes_of(code):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = node.module.split(".") if node.module else []
            yield from ((node.level, [*package, alias.name]) for alias in node.names)


@lru_cache(maxsize=32)  # Loading one bot asks several questions of the same few files.
def nodes_of(code: bytes) -> tuple[ast.AST, ...]:
    """All of the code's syntax tree."""
    try:
        return tuple(ast.walk(ast.parse(code)))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ()  # Importing the file reports this.


def fingerprint(code: bytes) -> str:
    """A hash that ignores line ends, which git changes between systems."""
    return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from codes_in(inner)
