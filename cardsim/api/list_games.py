"""`cardsim.list_games`."""

import inspect
from typing import TYPE_CHECKING, NamedTuple

from cardsim.core.game import Game, usual_table
from cardsim.core.options import Rule
from cardsim.display.output import log
from cardsim.errors import CardsimError, UsageError
from cardsim.games import GAMES, GameLike
from cardsim.games.custom.files.finding import installed_games
from cardsim.games.custom.files.loading import source_of
from cardsim.runs.opening import open_game

if TYPE_CHECKING:
    import pandas as pd


class Profile(NamedTuple):
    """One game, as it is played under some options."""

    game: str
    title: str
    players: list[int]
    partners: bool
    by: str
    rules: list[str]
    options: dict[str, str]  # What each does, by how it is typed.
    base: str  # The class that its bots subclass.
    decisions: dict[str, str]  # What each method of that class does.


def list_games(game: GameLike | None = None, *, rule: Rule = ()) -> pd.DataFrame:
    """A row for one game, or for each: its table sizes, rules, options and decisions."""
    import pandas as pd

    return pd.DataFrame(profiles(game, rule))


def profiles(game: GameLike | None, rule: Rule) -> list[Profile]:
    """The same as plain records."""
    if game is not None:
        return [_profile(open_game(game), rule)]
    if rule:
        raise UsageError("Each game has its own rules. Name one: cardsim games GAME --rule ...")
    found = [_profile(each, ()) for each in GAMES.values()]
    for name in installed_games():
        try:
            found.append(_profile(open_game(name), ()))
        except CardsimError as error:
            cause = str(error).partition("\n")[0]
            log.warning(f"The installed game {name} is left out. {cause}")
    return found


def _profile(game: Game, rule: Rule) -> Profile:
    tables = game.tables(rule=rule)
    size = game.size(usual_table(tables), rule=rule)
    docs = {name: inspect.getdoc(getattr(game.player, name)) or "" for name in game.decisions}
    source = source_of(game)
    return Profile(
        game=source.given if source and source.kind == "package" else game.name,
        title=game.words.title,
        players=tables,
        partners=size.team > 1,
        by=size.by,
        rules=game.words.rules(size),
        options={option.usage: option.about for option in game.options},
        base=game.player.__name__,
        decisions={name: doc.partition("\n")[0] for name, doc in docs.items()},
    )
