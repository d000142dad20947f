"""The bots in strategies/. A file's name is its bot's name, so nothing is registered."""

import importlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from cardsim import strategies
from cardsim.bots.entrant import Entrant, kebab
from cardsim.bots.files import name_from
from cardsim.core.card import Card
from cardsim.core.game import Game
from cardsim.core.player import Player
from cardsim.core.view import View
from cardsim.games.custom.rules import RulesPlayer
from cardsim.games.tricks import TRICKS
from cardsim.usercode.reading import with_helpers

COMMON = Path(strategies.__path__[0], "common")
FOR_RULES = COMMON.with_name("rules")
SEARCHERS = "champion", "ismcts", "monte-carlo"
_CARDPLAY = COMMON / "_cardplay.py"  # Imported by its full name, so that a copied bot finds it.

# Files that have been rewritten, and played as today's do.
_FORMER_HASHES = {
    # The search bots of cardsim 1.0 had one for each game.
    "e34b3a8305120cc14b42b85d4ab03a422293d985b6e6969856e68498dd53c123",
    "6c16199f9f15aafb84f194e107fa8c5df3699695f7e8724878db4557887d85e9",
    "155846b836ef9d3913d80726230b4a40839e95241238382528391685ee753dbd",
    "5eb68b1b1b167e1baace11bb98a8b2b0b20b61a273de9f8a1ee1a1d64e6989e2",
    # Slower versions of card-counter, and of blocker and long-suit in Crazy Eights.
    "388a106ec4a38c4611a049f6dae3f9e8be5065f821361fd25cd478babf159c71",
    "a32dae4f236c676281ed55efaa953e2286f1163c589401e193241c056e740b51",
    "3951455b2dc83fdf7018c32ffba27036e14aa9b60dbaf4f47ef26a799d978637",
    "dc40b76264544153a77e61d56129560b599c7f6e641547292025c36bc1405571",
    "56bf141cbe5c3555f1498c646b43325009c3b320bda526a49915da87d06cad99",
}
# The champions before cardsim 2.2 did too, except in the games that today's has learned.
_FORMER_CHAMPIONS = {
    "f5a9417bc5d797d1fda62a1c7b548d6fadf8aee9f7de1d1219b917f3e534434d",
    "bfece0d31b71375d34f38f13868dee09b69c06dfa003811eea42374e27e0a87b",
}


def folder_of(game: Game) -> Path:
    """The folder that holds the bots written for one game, or for its kind."""
    if game.accepts is RulesPlayer:
        return FOR_RULES
    if game.key:  # A user's variant has none of its own, whatever it is called.
        return folder_of(TRICKS)
    return _folder_named(game.name)


@cache
def _folder_named(game: str) -> Path:
    return COMMON.with_name(game.replace("-", "_"))


@cache
def files_in(folder: Path) -> dict[str, Path]:
    """The file of each bot in one folder of strategies/, by name."""
    return {kebab(path.stem): path for path in sorted(folder.glob("[!_]*.py"))}


def shipped_files(game: Game) -> dict[str, Path]:
    """The file of each shipped bot that can play a game, by name. The game's own come first."""
    found = files_in(folder_of(game)).copy()
    for folder in [COMMON, folder_of(TRICKS)] if game.accepts is TRICKS.player else [COMMON]:
        found |= {name: path for name, path in files_in(folder).items() if name not in found}
    return found


def shipped_class(game: Game, name: str) -> type:
    """The class of a shipped bot, with a method for each of the game's decisions."""
    path = shipped_files(game)[name]
    guest = path.parent == folder_of(TRICKS) and game is not TRICKS
    base: type = game.player
    return _fitted(class_in(path), base, tuple(game.decisions), guest)


@cache
def class_in(path: Path) -> type:
    """The bot in a file of strategies/, as it is written."""
    module = importlib.import_module(f"{strategies.__name__}.{path.parent.name}.{path.stem}")
    return next(iter(players_in(module, Player).values()))


def shipped_entrant(game: Game, name: str) -> Entrant:
    """A shipped bot with its code, which is named from the folder of its file."""
    return _entrant_in(shipped_files(game)[name], name)


@cache  # A sweep may enter one bot a thousand times.
def _entrant_in(path: Path, name: str) -> Entrant:
    code = with_helpers([path], [])
    if any(_CARDPLAY.stem.encode() in text for text in code.values()):
        code[_CARDPLAY] = _CARDPLAY.read_bytes()
    return Entrant("shipped", name).with_code({name_from(path.parent, p): code[p] for p in code})


def relocated(game: Game, recorded: Entrant) -> tuple[Entrant, Path]:
    """A run's shipped bot with the files that it has today, and the folder that they start from."""
    if (path := shipped_files(game).get(recorded.source)) is None:
        return recorded, folder_of(game)
    alike = _FORMER_HASHES if game.learn else _FORMER_HASHES | _FORMER_CHAMPIONS
    if alike.intersection(recorded.hashes.values()):
        recorded = recorded.with_code(shipped_entrant(game, recorded.source).code)
    return recorded, path.parent


@cache
def _fitted(bot: Any, base: type, decisions: tuple[str, ...], guest: bool) -> type:
    methods: dict[str, Any] = {"__doc__": bot.__doc__, "__module__": bot.__module__}
    if hasattr(bot, "choose"):
        methods |= dict.fromkeys(decisions, bot.choose)
    elif guest:
        methods |= {name: _kept_legal(getattr(bot, name)) for name in ("lead", "discard")}
    elif issubclass(bot, base):
        return bot  # type: ignore[no-any-return]
    return type(bot.__name__, (bot, base), methods)


def _kept_legal(method: Callable[[Any, View], Card]) -> Callable[[Any, View], Card]:
    """A bot of `tricks` may lead or discard any card. Other games ban some."""

    def play(player: Any, view: View) -> Card:
        card, legal = method(player, view), view.legal
        return card if card in legal else legal.lowest()

    return play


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
