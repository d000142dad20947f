"""`cardsim.list_strategies`."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cardsim.bots.select.parameters import parameters_of
from cardsim.bots.shipped import COMMON, FOR_RULES, class_in, files_in, folder_of
from cardsim.games import GAMES, GameLike
from cardsim.runs.opening import open_game

if TYPE_CHECKING:
    import pandas as pd

EVERY_GAME = "every game"
RULES_GAMES = "your own Rules"


class Listing(NamedTuple):
    """One shipped strategy."""

    game: str
    name: str
    parameters: str
    description: str
    default: bool  # Whether it is in the default line-up.


def list_strategies(game: GameLike | None = None) -> pd.DataFrame:
    """The shipped strategies of one game, or of all with the shared ones under "every game"."""
    import pandas as pd

    return pd.DataFrame(listings(game))


def listings(game: GameLike | None) -> list[Listing]:
    """The same as plain records: each game's own, its default line-up first, and then the rest."""
    found = []
    for rules in GAMES.values() if game is None else [open_game(game)]:
        own = files_in(folder_of(rules))
        files = own if game is None else own | files_in(COMMON) | own
        for name in sorted(files, key=lambda name: [*rules.lineup, name].index(name)):
            found.append(_listing(rules.name, name, files[name], name in rules.lineup))
    if game is None:
        found += (_listing(EVERY_GAME, *each, False) for each in files_in(COMMON).items())
        found += (_listing(RULES_GAMES, *each, True) for each in files_in(FOR_RULES).items())
    return found


def _listing(game: str, name: str, path: Path, default: bool) -> Listing:
    player = class_in(path)
    defaults = ",".join(f"{n}={each.default}" for n, each in parameters_of(player).items())
    return Listing(game, name, defaults, (inspect.getdoc(player) or "").partition("\n")[0], default)
