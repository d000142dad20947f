"""The bots in strategies/. A file's name is its bot's name, so nothing is registered."""

import importlib
from pathlib import Path

from cardsim import strategies
from cardsim.bots.entrant import kebab
from cardsim.core.game import Game


def folder_of(game: Game) -> Path:
    """The folder that holds a game's shipped bots."""
    return Path(strategies.__path__[0], game.name.replace("-", "_"))


def shipped_files(game: Game) -> dict[str, Path]:
    """Each shipped bot's file, by name."""
    return {kebab(path.stem): path for path in sorted(folder_of(game).glob("[!_]*.py"))}


def shipped_class(game: Game, name: str) -> type:
    """The class of a shipped bot."""
    stem = shipped_files(game)[name].stem
    module = importlib.import_module(f"{strategies.__name__}.{folder_of(game).name}.{stem}")
    return next(iter(players_in(module, game.player).values()))


def players_in(module: object, base: type) -> dict[str, type]:
    """The subclasses of `base` that a module defines, leaving out any that are abstract."""
    names = vars(module)
    return {
        name: value
        for name, value in names.items()
        if isinstance(value, type)
        and issubclass(value, base)
        and value.__module__ == names["__name__"]
        and not getattr(value, "__abstractmethods__", None)
    }
