"""Player classes handed to the library, from a script or a notebook."""

import inspect
import io
import sys
import textwrap
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, MethodType, ModuleType
from typing import Any

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.bots.files import is_installed
from cardsim.bots.python.generators import is_global_function
from cardsim.bots.python.sources import PARSING
from cardsim.core.game import Game
from cardsim.errors import UsageError

_registry = threading.Lock()  # cloudpickle's list of modules is shared by all threads.


def class_entrant(game: Game, player: type) -> Entrant:
    """The entrant for a class."""
    name = player.__name__
    if not issubclass(player, game.accepts):
        raise UsageError(
            f"{name} is not a subclass of {game.accepts.__name__}, "
            f"so it cannot play {game.name}. Change its base class or the game."
        )
    entrant = Entrant("class", name, str(Path.cwd()), name, player=player)
    try:
        with PARSING:
            source = textwrap.dedent(inspect.getsource(player))
    except (OSError, TypeError):  # It was typed at a prompt.
        return entrant
    return entrant.with_code({name: source.encode()})


def users_modules() -> list[ModuleType]:
    """The imported modules that the user wrote, as opposed to installed."""
    installed = {
        top
        for top, module in list(sys.modules.items())
        if "." not in top and _came_installed(module)
    }
    return [
        module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] not in installed
        and isinstance(module, ModuleType)
        and (name == "__main__" or (vars(module).get("__file__") and not _came_installed(module)))
    ]


def portable(entrant: Entrant) -> Entrant:
    """The entrant with its class pickled, code and all, for another process or another day."""
    if not isinstance(player := entrant.player, type):
        return entrant
    names = {base.__module__ for base in player.__mro__} - sys.stdlib_module_names
    bases = [sys.modules[n] for n in names & set(sys.modules) if not n.startswith("cardsim.")]
    with suppress(Exception):  # A helper may hold what only an import can make, such as a lock.
        return replace(entrant, player=_pickled(player, {*bases, *users_modules()}))
    try:
        return replace(entrant, player=_pickled(player, bases))
    except Exception as error:
        raise UsageError(
            f"{entrant.label or entrant.source} cannot be sent to another process ({error}). "
            "Put it in a file and pass the path, or play it here with workers=1."
        ) from None


def _came_installed(module: Any) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and module.__name__ != "__main__" and _is_installed(file)


@cache
def _is_installed(file: str) -> bool:
    return is_installed(Path(file))


def _pickled(player: type, modules: Iterable[ModuleType]) -> bytes:
    """Left alone, cloudpickle would store only the names of what these modules define."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, each: Any) -> Any:
            # By value, `from random import choice` would take a generator of its own along.
            is_method = isinstance(each, MethodType | BuiltinFunctionType)
            if is_method and (module := is_global_function(each)):
                return getattr, (module, each.__name__)
            return super().reducer_override(each)

    with _registry, ExitStack() as stack:
        for module in modules:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        Pickler(pickled := io.BytesIO()).dump(player)
        return pickled.getvalue()
