"""The games, a package each."""

from cardsim.core.game import Game
from cardsim.core.view import View
from cardsim.errors import UsageError, suggest
from cardsim.games.eights import EIGHTS
from cardsim.games.tricks import TRICKS

GAMES = {game.name: game for game in (TRICKS, EIGHTS)}
DEFAULT_GAME = TRICKS.name


def find_game(name: str) -> Game:
    """The game of that name, however it is capitalised or hyphenated."""
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in GAMES:
        raise UsageError(
            f"There is no game {name!r}.{suggest(key, GAMES)} The games are {' and '.join(GAMES)}."
        )
    return GAMES[key]


def game_of(view: View) -> Game:
    """The game that a view belongs to."""
    return next(game for game in GAMES.values() if isinstance(view, game.view))
