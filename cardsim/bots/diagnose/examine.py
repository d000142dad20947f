"""Finds the bots that a file or a class holds, and tries each one. This runs users' code."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.diagnose.lint import likely_mistakes
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.local import LocalBot
from cardsim.bots.python.models import flaw_in, repeatable
from cardsim.bots.select.parameters import Constructor, constructor_of, read_parameters
from cardsim.bots.shipped import players_in
from cardsim.core.game import Game
from cardsim.core.player import Player, PolicyPlayer
from cardsim.core.tracebacks import describe_error, describe_import_error
from cardsim.errors import UsageError, suggest
from cardsim.games import home_of
from cardsim.games.custom.description import Description
from cardsim.games.custom.rules import RulesPlayer

IS_A_GAME = "is a game, not a bot; give it with --game"


class Finding(NamedTuple):
    """One bot, or with `entrant.failure` one that does not work."""

    entrant: Entrant
    detail: str = ""  # The traceback of a failure.
    empty: bool = False  # The file is sound, and merely holds no bot.
    homes: tuple[tuple[str, str], ...] = ()  # Each bot in the file, with the name of its own game.
    mistakes: tuple[str, ...] = ()  # Likely mistakes that are not faults.
    takes: Constructor | None = None  # Only if no parameters were typed.


def failed(entrant: Entrant, cause: str, detail: str = "") -> Finding:
    """A finding that a bot does not work."""
    return Finding(replace(entrant, failure=cause, entries=0), detail)


def examine(game: Game, bot: LocalBot, grid: Sequence[dict[str, str]]) -> list[Finding]:
    """A finding for each of the bot's classes with each set of parameters."""
    entrant = bot.entrant
    try:
        with bot.loading():
            module = bot.submission and bot.submission.load()
            players = (
                players_in(module, Player) if module else {entrant.class_name: bot.player_class()}
            )
    except BaseException as error:
        return [failed(entrant, *describe_import_error(error))]
    homes = tuple(
        (name, home.name)
        for name, player in players.items()
        if (name == entrant.class_name if entrant.class_name else not name.startswith("_"))
        and (home := home_of(player))
    )
    if not (chosen := _chosen(game, entrant, players)):
        is_a_game = module and not players and players_in(module, Description)
        finding = failed(entrant, IS_A_GAME if is_a_game else _why_empty(game, players))
        return [finding._replace(empty=not players, homes=homes)]
    with bot.loading():
        found = [
            tried(game, replace(entrant, class_name=name), player, given)
            for name, player in chosen.items()
            for given in grid
        ]
    return [each._replace(homes=tuple(dict.fromkeys(homes + each.homes))) for each in found]


def tried(game: Game, entrant: Entrant, player: type, given: dict[str, str]) -> Finding:
    """What comes of creating one player with these parameters."""
    entrant = replace(entrant, parameters=entrant.parameters | read_parameters(player, given))
    takes = None
    try:
        takes = None if given else constructor_of(player)
        with repeatable(0) if issubclass(player, PolicyPlayer) else nullcontext():
            made = player(**entrant.parameters)
    except (Exception, SystemExit) as error:
        if entrant.parameters and isinstance(error, ValueError):
            raise UsageError(f"{player.__name__} refuses those parameters: {error}") from None
        cause, detail = describe_error(error)
        if issubclass(player, PolicyPlayer):  # `tune` may yet give it what it lacks.
            entrant = entrant.as_policy(PolicyPlayer.batch_size)
        return failed(entrant, f"could not be created: it {cause}", detail)._replace(takes=takes)
    if isinstance(made, PolicyPlayer):
        if flaw := flaw_in(made, game.name):
            return failed(entrant, flaw)
        for value in entrant.parameters.values():
            if isinstance(value, str) and os.path.isfile(value):  # noqa: PTH113
                Path(value).open("rb").close()  # We cannot see a library such as ONNX's open it.
        entrant = replace(entrant, model=made if entrant.live else None)
        homes = ((entrant.class_name, game.name),) * (made.trained_on is not None)
        return Finding(entrant.as_policy(int(made.batch_size)), homes=homes, takes=takes)
    return Finding(entrant, mistakes=tuple(likely_mistakes(game, entrant, player)), takes=takes)


def _chosen(game: Game, entrant: Entrant, players: dict[str, type]) -> dict[str, type]:
    suitable = {name: each for name, each in players.items() if game.takes(each)}
    if not (name := entrant.class_name):
        public = {name: each for name, each in suitable.items() if not name.startswith("_")}
        # `Alias = Bot` is not another bot.
        return {
            n: each
            for n, each in public.items()
            if n == next(m for m in public if public[m] is each)
        }
    if name not in players:
        has = f" It has {', '.join(suitable)}." if suitable else ""
        raise UsageError(f"{entrant.source} has no bot {name!r}.{suggest(name, suitable)}{has}")
    return {name: suitable[name]} if name in suitable else {}


def _why_empty(game: Game, players: dict[str, type]) -> str:
    cause = f"defines no subclass of {game.accepts.__name__}"
    if any(issubclass(each, RulesPlayer) for each in players.values()):
        return f"{cause}; for its RulesPlayer, add --game FILE with the game's file"
    for other in filter(None, map(home_of, players.values())):
        if other is not game:
            return f"{cause}; for its {other.player.__name__}, add --game {other.name}"
    return f"{cause}; `cardsim new FILE` writes an example"
