"""Player classes handed to the library, from a script or a notebook."""

import inspect
import sys
import textwrap
from collections.abc import Mapping
from functools import wraps
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.bots.select.parameters import constructor_of, is_plain
from cardsim.bots.select.spec import checked_label
from cardsim.core.game import Game
from cardsim.errors import UsageError
from cardsim.games.custom.description import Description
from cardsim.games.custom.rules import RulesPlayer
from cardsim.usercode.pickling import by_value

_sources: WeakKeyDictionary[type, dict[str, bytes]] = WeakKeyDictionary()


class Entry:
    """A Player class with its constructor's arguments, to give wherever a class can be given.

    The arguments are keywords or a mapping: `Entry(Bot, risk=0.3, label="bold")`, or
    `Entry(Bot, trial.params)`. They reach the constructor as they are.
    """

    def __init__(
        self,
        player: type,
        parameters: Mapping[str, Any] | None = None,
        /,
        *,
        label: str = "",
        **more: Any,
    ) -> None:
        if not isinstance(player, type):
            raise UsageError(
                f"Entry takes a Player class, not a {type(player).__name__}. "
                'A file or a shipped bot takes its own as text: "NAME=bot.py:risk=0.3".'
            )
        parameters = {} if parameters is None else parameters
        if not (isinstance(parameters, Mapping) and all(isinstance(n, str) for n in parameters)):
            raise UsageError('Give Entry its arguments by name: Entry(Bot, risk=0.3, label="x").')
        self.player = player
        self.parameters = {n: _unboxed(v) for n, v in {**parameters, **more}.items()}
        self.label = label and checked_label(str(label).strip(), f"Entry({player.__name__})")
        if self.parameters:
            constructor_of(player).check(self.parameters)
        self.plain = {name: value for name, value in self.parameters.items() if is_plain(value)}
        # What run.json cannot hold, such as an array or a model, is pickled with the class.
        objects = {name: value for name, value in self.parameters.items() if name not in self.plain}
        self._bound = _with_arguments(player, objects) if objects else player

    def made(self, entrant: Entrant) -> bool:
        """Whether the entrant came from this. One that was read from a folder cannot tell."""
        return entrant.player is self._bound and entrant.parameters == self.plain

    def __repr__(self) -> str:
        named = self.parameters | ({"label": self.label} if self.label else {})
        words = (f"{name}={value!r}" for name, value in named.items())
        return f"Entry({', '.join([self.player.__name__, *words])})"


def class_of(strategy: object) -> type | None:
    """The class, if a strategy is one or an Entry."""
    found = strategy.player if isinstance(strategy, Entry) else strategy
    return found if isinstance(found, type) else None


def class_entrant(game: Game, given: type | Entry) -> Entrant:
    """The entrant for a class."""
    entry = given if isinstance(given, Entry) else Entry(given)
    player, name = entry.player, entry.player.__name__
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
    entrant = Entrant(
        "class", name, str(Path.cwd()), name, entry.plain, entry.label, player=entry._bound
    )
    return entrant.with_code(_source_of(player))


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


def _source_of(player: type) -> dict[str, bytes]:
    if player not in _sources:
        try:
            _sources[player] = {
                player.__name__: textwrap.dedent(inspect.getsource(player)).encode()
            }
        except OSError, TypeError:  # It was typed at a prompt.
            _sources[player] = {}
    return _sources[player]


def _unboxed(value: Any) -> Any:
    """One of NumPy's numbers, bools or strings as Python's."""
    numpy = sys.modules.get("numpy")
    is_boxed = numpy and isinstance(value, numpy.number | numpy.bool_ | numpy.str_)
    return value.item() if is_boxed else value


def _with_arguments(player: Any, arguments: Mapping[str, Any]) -> type:
    @wraps(player.__init__)
    def start(self: object, **plain: Any) -> None:
        player.__init__(self, **{**arguments, **plain})

    return type(player.__name__, (player,), {"__init__": start, "__module__": player.__module__})
