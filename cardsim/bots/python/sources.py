"""Reads code, without running it, to see whether it is a bot and what it uses."""

import ast
from collections.abc import Iterable, Iterator, Sequence

from cardsim.games import GAMES
from cardsim.usercode.reading import imports_in, nodes_of

_BASES = {game.player.__name__ for game in GAMES.values()}
_BASES |= {"Player", "PolicyPlayer", "RulesPlayer"}
_DECISIONS = {name for game in GAMES.values() for name in game.decisions}
_GAME_BASES = {"Rules", "TrickRules"}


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
    return any(parts[0] == "cardsim" and parts[-1] in _BASES for _, parts in imports_in(code))


def subclasses_a_base(code: bytes) -> bool:
    """Whether the code defines a class with a Player class among its bases."""
    return any(_bases(each) & _BASES for each in _classes(code))


def describes_tricks(code: bytes) -> bool:
    """Whether the code defines a trick game."""
    return b"TrickRules" in code and any("TrickRules" in _bases(each) for each in _classes(code))


def looks_like_a_bot(code: bytes) -> bool:
    """Whether the code seems meant as a bot, working or not. Code that does not parse may be."""
    others = (each for each in _classes(code) if not _bases(each) & _GAME_BASES)
    methods = {getattr(member, "name", "") for each in others for member in each.body}
    return not nodes_of(code) or subclasses_a_base(code) or bool(methods & _DECISIONS)


def bot_classes(modules: Sequence[ast.Module]) -> list[ast.ClassDef]:
    """The classes of these modules that derive from a Player or a shipped bot, by their names."""
    classes = [each for module in modules for each in _top_classes(module)]
    own = {each.name for each in classes}
    imported = {
        alias.asname or alias.name
        for module in modules
        for node in module.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if (node.module or "").startswith("cardsim.strategies") or alias.name in _BASES
    }
    bases = {name for each in classes for name in _bases(each)}
    names = imported | {name for name in bases - own if name.endswith("Player")} | _BASES - own
    while more := {each.name for each in classes if _bases(each) & names} - names:
        names |= more
    return [each for each in classes if _bases(each) & names]


def may_be_a_bot(node: ast.ClassDef) -> bool:
    """Whether a class makes a game's decisions, or has a base that might."""
    methods = {getattr(member, "name", "") for member in node.body}
    bases = _bases(node) - {"TestCase", "NamedTuple", "Enum", "Exception", "object"}
    return not bases & _GAME_BASES and bool(bases or methods & _DECISIONS)


def under_main(node: ast.AST) -> bool:
    """Whether a statement is `if __name__ == "__main__":`."""
    test = node.test if isinstance(node, ast.If) else None
    return isinstance(test, ast.Compare) and getattr(test.left, "id", "") == "__name__"


def _top_classes(node: ast.AST) -> Iterator[ast.ClassDef]:
    """The classes that importing a module defines."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            yield child
        elif isinstance(child, ast.If | ast.Try | ast.With) and not under_main(child):
            yield from _top_classes(child)


def _classes(code: bytes) -> list[ast.ClassDef]:
    return [node for node in nodes_of(code) if isinstance(node, ast.ClassDef)]


def _bases(node: ast.ClassDef) -> set[str]:
    return {getattr(base, "attr", getattr(base, "id", "")) for base in node.bases}
