"""Spots likely mistakes in a bot that break no rule."""

import inspect
import re
from collections.abc import Iterator

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.sources import names_used
from cardsim.core.game import Game
from cardsim.errors import suggest


def likely_mistakes(game: Game, entrant: Entrant, player: type) -> Iterator[str]:
    """A sentence on each, with its remedy."""
    if entrant.ours:
        return
    if _reseeds(entrant):
        yield "it seeds the global generator by chance or by the clock. Remove that call to seed()."
    missing = [n for n in game.decisions if getattr(player, n) is getattr(game.player, n)]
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


def _own_methods(player: type, base: type) -> Iterator[str]:
    for ancestor in (each for each in player.__mro__ if each not in base.__mro__):
        for name, value in vars(ancestor).items():
            if inspect.isfunction(value) and not name.startswith("_"):
                yield name
