"""Spots likely mistakes in a bot that break no rule."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import lru_cache

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.sources import names_used
from cardsim.core.game import Game
from cardsim.errors import suggest
from cardsim.games import home_of
from cardsim.usercode.reading import nodes_of

_SPELLINGS = {"rank": '14 for "A", and so on', "suit": 'Suit.HEARTS for "H", and so on'}


def likely_mistakes(game: Game, entrant: Entrant, player: type) -> Iterator[str]:
    """A sentence on each, with its remedy."""
    if entrant.ours:
        return
    if _reseeds(entrant):
        yield "it seeds the global generator by chance or by the clock. Remove that call to seed()."
    for name, code in entrant.code.items():
        yield from _lookups_in(name, code)
    home = home_of(player)
    if home and not issubclass(game.player, home.player):
        yield f"it is a {home.player.__name__}, and is playing {game.name}. Add --game {home.name}."
        return
    missing = [
        n for n in game.decisions if getattr(player, n, None) in (None, getattr(game.player, n))
    ]
    own_code = entrant.code.get(entrant.source, b"")
    used = names_used(entrant.code.values()) if missing else set()
    for name in missing:
        if name not in used and re.search(rb"^def %s\(" % name.encode(), own_code, re.MULTILINE):
            yield f"{name}() is outside the class, so it is never called. Indent it."
    for name in _own_methods(player, game.player) if missing else ():
        hint = suggest(name.lower(), missing)
        # Without the source, only a near miss tells a slip from a helper.
        if name not in (*used, *game.decisions) and (hint or entrant.code):
            hint = hint or f" The decisions are {', '.join(game.decisions)}."
            yield f"{name}() is never called, and {' and '.join(missing)} will be random.{hint}"


def _reseeds(entrant: Entrant) -> bool:
    call = re.compile(rb"^[^#\n]*\brandom\.seed\(\s*(\)|None|.*time)", re.MULTILINE)
    return any(map(call.search, entrant.code.values()))


@lru_cache(maxsize=32)  # A loop of runs in memory enters the same class again and again.
def _lookups_in(file: str, code: bytes) -> tuple[str, ...]:
    return tuple(_text_lookups(file, nodes_of(code)))


def _text_lookups(file: str, nodes: tuple[ast.AST, ...]) -> Iterator[str]:
    """Finds `card.suit in {"H", "D"}`. A lookup by hash compares nothing, so it cannot raise."""

    def has_text_keys(node: ast.expr | None) -> bool:
        keys = node.elts if isinstance(node, ast.Set) else getattr(node, "keys", [])
        return bool(keys) and all(isinstance(getattr(key, "value", None), str) for key in keys)

    bound = [(t, n.value) for n in nodes if isinstance(n, ast.Assign) for t in n.targets]
    names = {ast.unparse(target) for target, value in bound if has_text_keys(value)}
    # A class of the bot's own may well keep its suit or rank as text.
    own = {target.attr for target, _ in bound if isinstance(target, ast.Attribute)}
    own |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}
    parts = _SPELLINGS.keys() - own
    for node in nodes:
        match node:
            case ast.Compare(
                ast.Attribute(_, part) as key, [ast.In() | ast.NotIn()], [table]
            ) | ast.Call(ast.Attribute(table, "get"), [ast.Attribute(_, part) as key, *_]) if (
                part in parts and (has_text_keys(table) or ast.unparse(table) in names)
            ):
                yield (
                    f"{ast.unparse(key)} is not text, so it is never found on line {node.lineno} "
                    f"of {file}. Write {_SPELLINGS[part]}."
                )


def _own_methods(player: type, base: type) -> Iterator[str]:
    for ancestor in (each for each in player.__mro__ if each not in base.__mro__):
        for name, value in vars(ancestor).items():
            if inspect.isfunction(value) and not name.startswith("_"):
                yield name
