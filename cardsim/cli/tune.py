"""`cardsim tune`."""

import sys
from typing import Annotated

from typer import Argument, Exit, Option

import cardsim
from cardsim.cli import options
from cardsim.cli.asking import asking
from cardsim.commands import quoted
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    DEFAULT_TRIAL_GAMES,
    DEFAULT_TRIALS,
)


def tune(
    strategy: Annotated[
        str,
        Argument(
            metavar="STRATEGY",
            help='A bot and what to search, in quotes: "bot.py:risk=0..1,depth=1..6,style=a|b". '
            "A range may end in :STEP or :log, and a single value is fixed.",
        ),
    ],
    trials: Annotated[int, Option(metavar="N", help="Settings to try.")] = DEFAULT_TRIALS,
    against: options.Opponents = None,
    game: options.GameOrDefault = None,
    rule: options.Rule = [],  # noqa: B006
    by: options.By = None,
    players: options.Players = None,
    games: Annotated[
        int, Option(metavar="N", help="Games for each trial that is not dropped early.")
    ] = DEFAULT_TRIAL_GAMES,
    final_games: Annotated[
        int | None,
        Option(metavar="N", help="Fresh games to measure the winner. By default 4 times --games."),
    ] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: Annotated[
        str | None,
        Option(
            metavar="DIR",
            help="The search's folder, by default a new one in results/. One that holds the same "
            "search goes on with it.",
        ),
    ] = None,
    hand_size: options.HandSize = None,
    decks: options.Decks = None,
    deal: options.Deal = None,
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    time_budget: options.TimeBudget = None,
    memory: options.Memory = DEFAULT_MEMORY,
    isolate: options.Isolate = False,
    trust: options.Trust = False,
    share: options.Share = [],  # noqa: B006
    withhold: options.Withhold = [],  # noqa: B006
) -> None:
    """Search for a bot's best parameters."""
    arguments = locals().copy()  # The library call has the same names.
    from cardsim.api.tune import SearchInterrupted

    try:
        _show(asking(cardsim.tune, **arguments))
    except SearchInterrupted as interruption:
        print(interruption, file=sys.stderr)
        raise Exit(130) from None


def _show(tuning: cardsim.Tuning) -> None:
    from cardsim.display.console import out_console
    from cardsim.display.tuning import edges, show_search
    from cardsim.tuning.journal import CHART_FILE, TRIALS_FILE

    console, record, space, best = out_console(), tuning.run.record, tuning.space, tuning.parameters
    show_search(record, tuning.summary, tuning.history, space, best, console)
    console.print(tuning.verdict, style="bold")
    if at_an_end := edges(space, best):
        console.print(
            f"At an end of its range, so a wider one may do better: {', '.join(at_an_end)}."
        )
    assert tuning.folder is not None
    console.print(f"\nSeed    {tuning.seed}")
    console.print(f"Trials  {tuning.folder / TRIALS_FILE}\nChart   {tuning.folder / CHART_FILE}")
    if record.irreproducible:
        console.print(f"Not reproducible, because of {', '.join(record.irreproducible)}")
    else:
        console.print(f"Repeat  {tuning.command}")
    console.print(f"\n{quoted(tuning.strategy)}", style="bold")
