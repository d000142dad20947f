"""Reads a bot's code, without running it, to see which files and libraries it uses."""

import ast
import os
import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from cardsim.games import GAMES

PARSING = threading.Lock()  # Python 3.11 fails if two threads parse at once.
_BASES = {game.player.__name__ for game in GAMES.values()} | {"Player"}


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
                    waiting += (option for option in options if os.path.isfile(option))  # noqa: PTH113
    return code


@lru_cache(maxsize=1024)
def imported_names(code: tuple[bytes, ...]) -> set[str]:
    """The packages and modules that some code imports."""
    return {parts[0] for text in code for level, parts in _imports(text) if not level}


def names_used(code: Iterable[bytes]) -> set[str]:
    """Every name, attribute and string in some code, other than in a `def` itself."""
    fields = (
        getattr(node, field, None)
        for text in code
        for node in nodes_of(text)
        for field in ("id", "attr", "value")
    )
    return {value for value in fields if isinstance(value, str)}


def subclasses_something(code: bytes) -> bool:
    """Whether the code defines a class that has a base, and so might define a bot."""
    return any(isinstance(node, ast.ClassDef) and node.bases for node in nodes_of(code))


def imports_a_base(code: bytes) -> bool:
    """Whether the code imports a Player class by name."""
    return any(parts[0] == "cardsim" and parts[-1] in _BASES for _, parts in _imports(code))


def looks_like_a_bot(code: bytes) -> bool:
    """Whether the code seems meant as a bot, working or not. Code that does not parse may be."""
    decisions = {name for game in GAMES.values() for name in game.decisions}
    classes = [node for node in nodes_of(code) if isinstance(node, ast.ClassDef)]
    return not nodes_of(code) or any(
        not _BASES.isdisjoint(getattr(base, "attr", getattr(base, "id", "")) for base in each.bases)
        or not decisions.isdisjoint(getattr(member, "name", "") for member in each.body)
        for each in classes
    )


def _imports(code: bytes) -> Iterator[tuple[int, list[str]]]:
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
        with PARSING:
            return tuple(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()  # Importing the file reports this.
