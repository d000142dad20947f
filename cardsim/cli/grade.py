"""`cardsim grade`."""

from typing import Annotated

from typer import Argument, Context, Option

import cardsim
from cardsim.cli import options
from cardsim.games import DEFAULT_GAME
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    GRADED_GAMES,
    GRADED_SECONDS,
)


def grade(
    context: Context,
    submissions: Annotated[
        str, Argument(metavar="SUBMISSIONS", help="The export: a zip, a tar or a folder.")
    ],
    out: Annotated[
        str,
        Option(metavar="DIR", help="A new folder, or one of earlier grades to bring up to date."),
    ],
    roster: Annotated[
        str | None, Option(metavar="FILE", help="The class, as a CSV file from the gradebook.")
    ] = None,
    scale: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="What earns points, in lines like `loads: 2`, `no faults: 2`, "
            "`beats STRATEGY: 4`, `matches STRATEGY: 1`, `wins 30%: 1` and `late: -10%`.",
        ),
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(
            metavar="STRATEGY", help="An opponent. Repeatable. By default, the default line-up."
        ),
    ] = None,
    game: options.GameName = DEFAULT_GAME,
    rule: options.Rule = [],  # noqa: B006
    by: options.By = None,
    players: options.Players = None,
    games: Annotated[
        int, Option(metavar="N", help="Games that every student plays.")
    ] = GRADED_GAMES,
    max_games: Annotated[
        int | None,
        Option(
            metavar="N", help="The most for one near a threshold. By default, 16 times --games."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            metavar="N", help="Fixes the graded deals. By default the folder's, or a secret one."
        ),
    ] = None,
    explain: Annotated[
        float,
        Option(metavar="SECONDS", help="The work on finding each bot's mistakes. 0 skips it."),
    ] = GRADED_SECONDS,
    title: Annotated[
        str, Option(metavar="TEXT", help="The assignment's name, for the gradebook and the pages.")
    ] = "cardsim",
    workers: options.Workers = None,
    hand_size: options.HandSize = None,
    decks: options.Decks = None,
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    time_budget: options.TimeBudget = None,
    memory: options.Memory = DEFAULT_MEMORY,
) -> None:
    """Grade a class, from its export to the gradebook."""
    # The library call has the same names. For an option that is left out, it asks the folder.
    arguments = locals().copy()
    sources = {name: context.get_parameter_source(name) for name in context.params}
    given = (name for name, source in sources.items() if source and source.name != "DEFAULT")
    cardsim.grade(**{name: arguments[name] for name in given}).show()
