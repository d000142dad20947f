"""Player classes handed to the library, from a script or a notebook."""

import inspect
import sys
import textwrap
import threading
from contextlib import ExitStack

from cardsim.bots.entrant import Entrant
from cardsim.core.game import Game
from cardsim.errors import UsageError

_registry = threading.Lock()  # cloudpickle's list of modules is shared by all threads.


def class_entrant(game: Game, player: type) -> Entrant:
    """The entrant for a class."""
    if not issubclass(player, game.player):
        raise UsageError(
            f"{player.__name__} is not a subclass of {game.player.__name__}, "
            f"so it cannot play {game.name}. Change its base class or the game."
        )
    entrant = Entrant("class", player.__name__, class_name=player.__name__, player=player)
    try:
        source = textwrap.dedent(inspect.getsource(player))
    except (OSError, TypeError):  # It was typed at a prompt.
        return entrant
    return entrant.with_code({player.__name__: source.encode()})


def portable(entrant: Entrant) -> Entrant:
    """The entrant with its class pickled, code and all, for another process or another day."""
    if not isinstance(entrant.player, type):
        return entrant
    try:
        with _registry:
            return entrant._replace(player=_pickled_whole(entrant.player))
    except Exception as error:
        raise UsageError(
            f"{entrant.label} cannot be sent to another process ({error}). "
            "Put it in a file and pass the path, or play it here with workers=1."
        ) from None


def _pickled_whole(player: type) -> bytes:
    """Left alone, cloudpickle would store only the name of a class that can be imported."""
    import cloudpickle

    names = {base.__module__ for base in player.__mro__}
    names -= {*sys.stdlib_module_names, *cloudpickle.list_registry_pickle_by_value()}
    with ExitStack() as stack:
        for name in names & set(sys.modules):
            if not name.startswith("cardsim."):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        return bytes(cloudpickle.dumps(player))
