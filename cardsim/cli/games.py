"""`cardsim games`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from cardsim.cli import options
from cardsim.commands import command
from cardsim.core.game import span
from cardsim.games import known_game

if TYPE_CHECKING:
    from rich.console import Console

    from cardsim.api.list_games import Profile


def games(
    game: Annotated[str | None, Argument(metavar="GAME", help=options.GAME_NAMES)] = None,
    rule: options.Rule = [],  # noqa: B006
) -> None:
    """List the games, or show one's rules, options and decisions."""
    from cardsim.api.list_games import profiles
    from cardsim.display.console import out_console

    console, found = out_console(), profiles(game, rule)
    if game is not None:
        _show(console, found[0], found[0].game if known_game(game) else game)
        return
    console.print(f"{'game':14}{'players':19}{'ranked by':11}options", style="bold")
    for each in found:
        names = " ".join(usage.partition("=")[0] for usage in each.options)
        console.print(f"{each.game:13} {_players(each):18} {each.by:11}{names}")
    console.print("\nFor the rules, options and decisions of one: cardsim games GAME")


def _show(console: Console, game: Profile, option: str) -> None:
    console.print(game.title, style="bold")
    console.print("\n".join(game.rules), soft_wrap=not console.is_terminal)
    console.print(f"\nPlayers: {_players(game)}. Strategies are ranked by {game.by}.")
    decisions = {f"{name}(view)": about for name, about in game.decisions.items()}
    for title, entries in (
        ("Options, for --rule. The first of a list is the default.", game.options),
        (f"Decisions, as methods of cardsim.{game.base}.", decisions),
    ):
        if entries:
            console.print(f"\n{title}", style="bold")
        for name, about in entries.items():
            console.print(f"  {name:24}{about}" if len(name) < 23 else f"  {name}\n{'':26}{about}")
    which = ["--game", option]
    console.print(f"\nPlay it:     {command('play', *which)}")
    console.print(f"Write a bot: {command('new', 'mybot.py', *which)}")


def _players(game: Profile) -> str:
    first, last = game.players[0], game.players[-1]
    numbers = f"{first} to {last}" if first < last else str(first)
    if len(game.players) <= last - first:
        is_regular = game.players == list(range(first, last + 1, game.players[1] - first))
        is_long = is_regular and len(game.players) > 3
        numbers = f"{first}, {game.players[1]} ... {last}" if is_long else span(game.players)
    return numbers + ", in two sides" * game.partners
