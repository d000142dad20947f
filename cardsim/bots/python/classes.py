"""Player classes handed to the library, from a script or a notebook."""

import inspect
import textwrap
from pathlib import Path

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.core.game import Game
from cardsim.errors import UsageError
from cardsim.games.custom.description import Description
from cardsim.games.custom.rules import RulesPlayer
from cardsim.usercode.pickling import by_value


def class_entrant(game: Game, player: type) -> Entrant:
    """The entrant for a class."""
    name = player.__name__
    if issubclass(player, Description):
        raise UsageError(f"{name} is a game, not a bot. Pass it as game={name}.")
    if issubclass(player, RulesPlayer) and game.accepts is not RulesPlayer:
        raise UsageError(
            f"{name} is a RulesPlayer, so it cannot play {game.name}. "
            "Pass its game's file or class as game=."
        )
    if not game.takes(player):
        raise UsageError(
            f"{name} is not a subclass of {game.accepts.__name__}, "
            f"so it cannot play {game.name}. Change its base class or the game."
        )
    entrant = Entrant("class", name, str(Path.cwd()), name, player=player)
    try:
        source = textwrap.dedent(inspect.getsource(player))
    except OSError, TypeError:  # It was typed at a prompt.
        return entrant
    return entrant.with_code({name: source.encode()})


def portable(entrant: Entrant) -> Entrant:
    """The entrant with its class pickled, code and all, for another process or another day."""
    if not isinstance(player := entrant.player, type):
        return replace(entrant, model=None)
    try:
        return replace(entrant, player=by_value(player), model=None)
    except Exception as error:
        raise UsageError(
            f"{entrant.label or entrant.source} cannot be sent to another process ({error}). "
            "Put it in a file and pass the path, or play it here with workers=1."
        ) from None
