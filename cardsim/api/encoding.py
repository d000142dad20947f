"""`cardsim.encoding`. Bots call it too, so it imports little."""

from cardsim.core.encoding import Encoding
from cardsim.core.options import Rule
from cardsim.core.view import View
from cardsim.games import DEFAULT_GAME, GameLike, game_of


def encoding(
    game: GameLike | View = DEFAULT_GAME,
    *,
    rule: Rule = (),
    players: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
) -> Encoding:
    """How a game's views and moves become numbers, in environments, data sets and policies.

    A bot can give its view, which settles the game and all the options.
    """
    if isinstance(game, View):
        return game_of(game).encoding(game)
    from cardsim.runs.opening import open_game
    from cardsim.runs.settings import checked_settings

    settings = checked_settings(open_game(game), players, 1, 0, hand_size, decks, rule=rule)
    return settings.rules.encoding(settings.size)
