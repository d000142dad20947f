"""Tells from a bot's code whether it could ever replace one of its own methods.

If it cannot, the referee need not look them up before each call. Any doubt counts as "it could".
"""

import ast
import inspect
from collections.abc import Collection, Mapping
from pathlib import PurePath
from types import FunctionType

from cardsim.usercode.reading import imported_names, nodes_of

# None of these sets an attribute on an object that it is handed.
_HARMLESS_LIBRARIES = {
    *("__future__", "bisect", "cardsim", "collections", "heapq", "itertools", "math"),
    *("operator", "random", "statistics", "typing"),
}
_HARMLESS_DUNDERS = {"__file__", "__init__", "__main__", "__name__"}
_SETTERS = {"delattr", "eval", "exec", "globals", "locals", "setattr", "vars"}


def keeps_its_methods(player: type, code: Mapping[str, bytes], names: Collection[str]) -> bool:
    """Whether `instance.name` is always the function that the class has now, for those names.

    `code` is that of the class's file and of its helpers, by path.
    """
    helpers = {PurePath(path.removesuffix("/__init__.py")).stem for path in code}
    trees = [nodes_of(text) for text in code.values()]
    return (
        type(player) is type
        and all(_is_plain_method(player, name) for name in names)
        and imported_names(tuple(code.values())) <= _HARMLESS_LIBRARIES | helpers
        and all(nodes and not any(_may_set(node, names) for node in nodes) for nodes in trees)
    )


def _is_plain_method(player: type, name: str) -> bool:
    """One that is left out will do, as the game's own takes its place."""
    return isinstance(inspect.getattr_static(player, name, _is_plain_method), FunctionType)


def _may_set(node: ast.AST, names: Collection[str]) -> bool:
    match node:
        case ast.Attribute(attr=word, ctx=ast.Store() | ast.Del()) if word in names:
            return True
        case (
            ast.Attribute(attr=word)
            | ast.Name(id=word)
            | ast.FunctionDef(name=word)
            | ast.Constant(value=str(word))
        ):
            return word in _SETTERS or (word.startswith("__") and word not in _HARMLESS_DUNDERS)
    return False
