"""Runs the code of a user's game, once in a process, and makes a Game of it."""

import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from cardsim.core.game import Game
from cardsim.core.player import Player
from cardsim.core.tracebacks import describe_import_error
from cardsim.core.words import joined
from cardsim.errors import GameError, UsageError, suggest
from cardsim.games import KNOWN
from cardsim.games.custom.description import Description
from cardsim.games.custom.files.data import watch_reading
from cardsim.games.custom.files.modules import GameModules
from cardsim.games.custom.files.source import PICKLE, Source, module_of
from cardsim.games.custom.guard import GUARD
from cardsim.usercode.importing import importing_as

_BASES = "cardsim.Rules or cardsim.TrickRules"
_turn = threading.RLock()
_modules: dict[str, GameModules] = {}  # By package.
_classes: dict[str, type[Description]] = {}  # By key, as is the next.
_sources: dict[str, Source] = {}


def load(source: Source) -> Game:
    """The game. From now on, views and positions that name its key can be used here."""
    with _turn:
        if (key := _key(source)) not in KNOWN:
            game, name = _class_in(source)
            if (key := _key(source := source._replace(class_name=name))) not in KNOWN:
                KNOWN[key], _classes[key] = game._game(key), game
                watch_reading(game, source)
        _sources[key] = source
        return KNOWN[key]


def source_of(game: Game) -> Source | None:
    """The code of a user's game, and where it was last found. A shipped game has none."""
    return _sources.get(game.key)


def class_of(game: Game) -> type[Description]:
    """The class that a user's game was made from."""
    return _classes[game.key]


def modules_of(game: Game) -> GameModules | None:
    """The modules of a game that came from files."""
    return _modules.get(game.key.partition(".")[0])


def option_for(game: Game) -> str:
    """What follows --game in a command. For a class, which no command can name, its name."""
    return source.given if (source := source_of(game)) else game.name


def checked_class(given: object) -> type[Description]:
    """The class, if it is a game."""
    name = getattr(given, "__name__", repr(given))
    if isinstance(given, type) and issubclass(given, Player):
        raise UsageError(f"{name} is a bot, not a game. Give it as a strategy.")
    if not (isinstance(given, type) and issubclass(given, Description)) or _is_ours(given):
        raise UsageError(f"{name} is not a game. Write a subclass of {_BASES}.")
    return given


def _key(source: Source) -> str:
    return f"{source.package}.{module_of(source.file)}.{source.class_name}"


def _is_ours(cls: type) -> bool:
    return cls.__module__.startswith("cardsim.")


def _class_in(source: Source) -> tuple[type[Description], str]:
    if source.kind == "class":
        with _importing(source.class_name):
            return pickle.loads(source.code[PICKLE]), source.class_name
    if source.package not in _modules:
        _modules[source.package] = GameModules(source)
    with _importing(source.path.name):
        module = _modules[source.package].module(module_of(source.file))
    name = source.class_name or _only_game(module, source)
    if name not in vars(module):
        games = _defined(module, Description)
        raise UsageError(
            f"{source.path.name} has no class {name}.{suggest(name, games)} "
            f"Its games are: {', '.join(games) or 'none'}."
        )
    return checked_class(vars(module)[name]), name


def _only_game(module: ModuleType, source: Source) -> str:
    file, games = source.given.removesuffix("::"), _defined(module, Description)
    if len(games) > 1:
        raise UsageError(
            f"{file} has the games {joined(games, ' and ')}. Choose one, as in {file}::{games[-1]}."
        )
    if games:
        return games[0]
    if _defined(module, Player):
        raise UsageError(f"{file} has a bot and no game. Give it as a strategy, without --game.")
    raise UsageError(f"{file} has no game. Write a subclass of {_BASES} in it.")


def _defined(module: ModuleType, base: type) -> list[str]:
    return [
        name
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, base)
        and (value.__module__, value.__name__) == (module.__name__, name)
        and not name.startswith("_")
    ]


@contextmanager
def _importing(name: str) -> Iterator[None]:
    with importing_as("game"):
        GUARD.enter()
        try:
            yield
        except (Exception, SystemExit) as error:
            cause, detail = describe_import_error(error)
            raise GameError(
                f"The game {name} {cause}.", "Fix that line." * bool(detail), detail
            ) from None
        finally:
            GUARD.leave()
