"""The games, by name."""

import os

from cardsim.core.game import Game
from cardsim.core.player import PolicyPlayer
from cardsim.core.view import View
from cardsim.games.eights import EIGHTS
from cardsim.games.euchre import EUCHRE
from cardsim.games.hearts import HEARTS
from cardsim.games.oh_hell import OH_HELL
from cardsim.games.spades import SPADES
from cardsim.games.tricks import TRICKS
from cardsim.games.whist import WHIST

type GameLike = str | os.PathLike[str] | type | Game

GAMES = {game.name: game for game in (TRICKS, EIGHTS, HEARTS, SPADES, WHIST, OH_HELL, EUCHRE)}
DEFAULT_GAME = TRICKS.name
KNOWN = dict(GAMES)  # Those, and by its key each user's game that this process has loaded.


def find_game(given: GameLike) -> Game:
    """The game that a name, a file, `FILE::Class` or a class stands for."""
    if known := known_game(given):
        return known
    from cardsim.games.custom.files.finding import find_source
    from cardsim.games.custom.files.loading import load

    return load(find_source(given))


def known_game(given: GameLike) -> Game | None:
    """The game, if no code has to be loaded: a shipped one however it is spelt, or one by key."""
    if isinstance(given, str):
        return KNOWN.get(given) or GAMES.get(plain_name(given))
    return given if isinstance(given, Game) else None


def plain_name(name: str) -> str:
    """`Oh Hell` or `oh_hell` as `oh-hell`."""
    return "-".join(name.lower().replace("_", " ").split())


def game_of(view: View) -> Game:
    """The game that a view belongs to."""
    return KNOWN[view._key()]


def home_of(player: type) -> Game | None:
    """The game that a bot was written for: the first to have the nearest of its bases."""
    if issubclass(player, PolicyPlayer):
        return GAMES.get(plain_name(str(player.trained_on)))
    return next(
        (game for base in player.__mro__ for game in GAMES.values() if game.player is base), None
    )
