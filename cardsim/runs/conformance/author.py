"""The code that a game's author wrote, and what it refers to."""

import dis
import linecache
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from inspect import getattr_static, unwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from cardsim.core.game import Game
from cardsim.games.custom.files.loading import class_of, source_of
from cardsim.games.custom.pictures import picture
from cardsim.runs.conformance.flaws import Line
from cardsim.usercode.reading import codes_in

_LOADS = ("LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF")
_DOTS = ("LOAD_ATTR", "LOAD_METHOD")
_authors: dict[str, Author] = {}  # By the game's key.


class Use(NamedTuple):
    """A name from outside a function, such as `ORDER` or `random.shuffle`."""

    name: str
    value: Any
    line: Line


class Author:
    """A shipped game has no class, and then there are no files and no lines."""

    def __init__(self, game: type | None = None, files: frozenset[str] = frozenset()) -> None:
        self.game = game
        bases = game.__mro__[:-1] if game else ()
        self._bases = [base for base in bases if not base.__module__.startswith("cardsim.")]
        self._hooks = {name for base in bases if base not in self._bases for name in vars(base)}
        self.files = files | {each.__code__.co_filename for _, each in _methods(self._bases)}

    def line_of(self, method: str, text: str | None = None) -> Line | None:
        """The first line of a method, or the line in it that has a text such as a dict's key."""
        function = _function(getattr_static(self.game, method, None))
        if function is None or function.__code__.co_filename not in self.files:
            return None
        code = function.__code__
        last = max(number or 0 for *_, number in code.co_lines())
        for number in range(code.co_firstlineno, last + 1) if text else ():
            written = linecache.getline(code.co_filename, number).replace("'", '"')
            if f'"{text}"' in written or f"{text}=" in written:
                return Line(code.co_filename, number)
        return Line(code.co_filename, code.co_firstlineno)

    @cached_property
    def functions(self) -> list[FunctionType]:
        """The methods that cardsim calls, and all of the author's that those may lead to."""
        found: list[FunctionType] = []
        methods, names = list(_methods(self._bases)), {*self._hooks, "__post_init__"}
        while new := [each for name, each in methods if name in names and each not in found]:
            found.append(function := new[0])
            names |= {name for code in codes_in(function.__code__) for name in code.co_names}
            for use in _uses(function):
                reached = _methods([use.value]) if isinstance(use.value, type) else []
                if helper := _function(use.value):
                    reached = [(use.name.rpartition(".")[2], helper)]
                methods += [pair for pair in reached if pair[1].__code__.co_filename in self.files]
        return found

    @cached_property
    def uses(self) -> list[Use]:
        """What those refer to."""
        return [use for function in self.functions for use in _uses(function)]

    def shared(self) -> dict[str, str]:
        """A picture of each thing that all games have in common, by its name."""
        found: dict[str, Any] = {f"the defaults of {f.__name__}()": f for f in self.functions}
        for function in self.functions:
            found |= {use.name: use.value for use in _uses(function)}
        helpers = [each for each in found.values() if isinstance(each, type) and self._wrote(each)]
        for base in (*self._bases, *helpers):
            own = {name: each for name, each in vars(base).items() if not name.startswith("__")}
            found |= {f"{base.__name__}.{name}": each for name, each in own.items()}
        return {name: picture(each) for name, each in found.items()}

    def _wrote(self, other: type) -> bool:
        return any(other.__module__ == base.__module__ for base in self._bases)


def author_of(game: Game) -> Author:
    """The code of a game."""
    if (source := source_of(game)) is None:
        return Author()
    if game.key not in _authors:
        files = frozenset(str(Path(source.root, file)) for file in source.code)
        _authors[game.key] = Author(class_of(game), files)
    return _authors[game.key]


def _methods(classes: list[type]) -> list[tuple[str, FunctionType]]:
    members = (pair for each in classes for pair in vars(each).items())
    return [(name, function) for name, each in members if (function := _function(each))]


def _function(member: Any) -> FunctionType | None:
    if isinstance(member, property):
        member = member.fget
    member = unwrap(member) if callable(member) or isinstance(member, classmethod) else member
    return member if isinstance(member, FunctionType) else None


def _uses(function: FunctionType) -> Iterator[Use]:
    for name, line, is_imported in _names(function.__code__):
        first, *rest = name.split(".")
        known = sys.modules if is_imported else function.__globals__
        if first in known:
            value, path = known[first], first
            for part in rest:
                if isinstance(value, ModuleType):
                    value, path = getattr(value, part, None), f"{path}.{part}"
            yield Use(path, value, line)


@cache
def _names(function: CodeType) -> list[tuple[str, Line, bool]]:
    """Each dotted name that starts with a global, or with a module that the function imports."""
    found: list[tuple[str, Line, bool]] = []
    imported = set()
    for code in codes_in(function):
        goes_on = False
        for each in dis.get_instructions(code):
            if each.opname == "IMPORT_NAME":
                imported.add(each.argval)
            if goes_on and each.opname in _DOTS:
                found[-1] = (f"{found[-1][0]}.{each.argval}", *found[-1][1:])
                continue
            is_local = each.opname != "LOAD_GLOBAL"
            goes_on = each.opname in _LOADS and (not is_local or each.argval in imported)
            if goes_on:
                number = (each.positions and each.positions.lineno) or code.co_firstlineno
                found.append((each.argval, Line(code.co_filename, number), is_local))
    return found
