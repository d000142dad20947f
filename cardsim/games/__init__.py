"""The games, by name."""

from cardsim.core.game import Game
from cardsim.core.view import View
from cardsim.errors import UsageError, suggest
from cardsim.games.eights import EIGHTS
from cardsim.games.euchre import EUCHRE
from cardsim.games.hearts import HEARTS
from cardsim.games.oh_hell import OH_HELL
from cardsim.games.spades import SPADES
from cardsim.games.tricks import TRICKS
from cardsim.games.whist import WHIST

GAMES = {game.name: game for game in (TRICKS, EIGHTS, HEARTS, SPADES, WHIST, OH_HELL, EUCHRE)}
DEFAULT_GAME = TRICKS.name
KNOWN = dict(GAMES)  # Those, and by its key each user's game that this process has loaded.


def find_game(name: str) -> Game:
    """The game of that name, however it is capitalised or hyphenated."""
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in GAMES:
        raise UsageError(
            f"There is no game {name!r}.{suggest(key, GAMES)} The games are {', '.join(GAMES)}."
        )
    return GAMES[key]


def game_of(view: View) -> Game:
    """The game that a view belongs to."""
    return KNOWN[view._key()]


def home_of(player: type) -> Game | None:
    """The game that a bot was written for: the first to have the nearest of its bases."""
    return next(
        (game for base in player.__mro__ for game in GAMES.values() if game.player is base), None
    )
