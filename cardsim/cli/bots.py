"""The commands for people who write bots."""

import textwrap
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import Annotated

from typer import Argument, Exit, Option

import cardsim
from cardsim.cli import options
from cardsim.cli.asking import asking
from cardsim.commands import command
from cardsim.games import DEFAULT_GAME, known_game
from cardsim.runs.settings import DEFAULT_LOAD_TIME, DEFAULT_MEMORY, DEFAULT_MOVE_TIME

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


def strategies(game: options.AnyGame = None) -> None:
    """List the shipped strategies."""
    from cardsim.api.list_strategies import listings
    from cardsim.display.console import out_console

    console = out_console()
    for name, group in groupby(listings(game), lambda listing: listing.game):
        console.print(name, style="bold")
        for each in group:
            console.print(f"  {each.name + '*' * each.default:17}{each.description}")
            if each.parameters:
                console.print(f"  {'':17}{each.name}:{each.parameters}", style="dim")
    console.print("* is in the default line-up. The bots of tricks play any trick game.")


def new(
    file: Annotated[str, Argument(metavar="FILE", help="The file to write, such as mybot.py.")],
    game: options.GameOrDefault = None,
    rules: Annotated[bool, Option("--rules", help="Write a game of your own, not a bot.")] = False,
) -> None:
    """Write a working starter bot, or a starter game."""
    from cardsim.display.console import out_console

    path = cardsim.new(file, game=game, rules=rules)
    if rules:
        steps = [command(verb, "--game", path) for verb in ("check", "tournament", "play")]
    else:
        shipped = known_game(game or DEFAULT_GAME)
        name = shipped.name if shipped else game
        which = [] if name == DEFAULT_GAME else ["--game", name]
        steps = [command("check", path, *which), command("tournament", path, "default", *which)]
    out_console().print("\n  ".join([f"Wrote {path}. Edit it, then:", *steps]))


def train(
    file: Annotated[str, Argument(metavar="FILE", help="The bot to write, such as expert.py.")],
    game: options.GameName = DEFAULT_GAME,
    rule: options.Rule = [],  # noqa: B006
    players: options.Players = None,
    hand_size: options.HandSize = None,
    deals: Annotated[int, Option(metavar="N", help="Deals to learn from.")] = 100_000,
    seed: Annotated[int, Option(metavar="N", help="Fixes those deals.")] = 1,
) -> None:
    """Teach the champion a trick game by self-play, and write it as a bot."""
    from cardsim.display.console import out_console

    table = {"game": game, "rule": rule, "players": players, "hand_size": hand_size}
    path = cardsim.train(file, deals=deals, seed=seed, **table)  # type: ignore[arg-type]
    words = ["--game", game, *(word for each in rule for word in ("--rule", each))]
    words += ["--players", str(players)] * bool(players)
    words += ["--hand-size", str(hand_size)] * bool(hand_size)
    trial = command("tournament", path, "champion", *words, "--games", 400)
    out_console().print(f"Wrote {path}. To see what it has gained:\n  {trial}")


def check(
    strategy: Annotated[
        str | None, Argument(metavar="STRATEGY", help=options.STRATEGY_FORMS)
    ] = None,
    game: options.AnyGame = None,
    rule: options.Rule = [],  # noqa: B006
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    memory: options.Memory = DEFAULT_MEMORY,
    isolate: options.Isolate = False,
    trust: options.Trust = False,
    share: options.Share = [],  # noqa: B006
    withhold: options.Withhold = [],  # noqa: B006
) -> None:
    """Test whether a bot is legal, reproducible and fast, or with only --game, a game."""
    from cardsim.api.check import Remark, remarks
    from cardsim.display.console import out_console

    console, failed = out_console(), False
    limits = {"move_time": move_time, "load_time": load_time, "memory": memory}

    def begun(**files: list[str]) -> Iterator[Remark]:
        """The remarks. Any question comes before the first."""
        made = remarks(strategy, game, rule, **limits, isolate=isolate, trust=trust, **files)
        return chain(list(islice(made, 1)), made)

    made = asking(begun, share=share, withhold=withhold)
    for label, group in groupby(made, lambda each: each.strategy):
        console.print(label, style="bold")
        for remark in group:
            failed |= remark.status == "failed"
            console.print(f"  {remark.status:8}", style=_COLOURS[remark.status], end="")
            text = f"{remark.check}: {remark.detail}\n{remark.remedy}"
            console.print(textwrap.indent(text, " " * 10).strip())
    raise Exit(failed)
