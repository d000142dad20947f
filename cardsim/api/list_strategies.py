"""`cardsim.list_strategies`."""

import inspect
from typing import TYPE_CHECKING, NamedTuple

from cardsim.bots.select.parameters import parameters_of
from cardsim.bots.shipped import shipped_class, shipped_files
from cardsim.games import GAMES, find_game

if TYPE_CHECKING:
    import pandas as pd


class Listing(NamedTuple):
    """One shipped strategy."""

    game: str
    name: str
    parameters: str
    description: str
    default: bool  # Whether it is in the default line-up.


def list_strategies(game: str | None = None) -> "pd.DataFrame":
    """The shipped strategies of one game, or of all."""
    import pandas as pd

    return pd.DataFrame(listings(game))


def listings(game: str | None) -> list[Listing]:
    """The same as plain records, each game's default line-up first."""
    found = []
    for rules in GAMES.values() if game is None else [find_game(game)]:
        for name in dict.fromkeys([*rules.lineup, *shipped_files(rules)]):
            player = shipped_class(rules, name)
            defaults = ",".join(f"{n}={each.default}" for n, each in parameters_of(player).items())
            summary = (inspect.getdoc(player) or "").partition("\n")[0]
            found.append(Listing(rules.name, name, defaults, summary, name in rules.lineup))
    return found
