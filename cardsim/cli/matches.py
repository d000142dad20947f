"""`cardsim tournament` and `cardsim compare`."""

from typing import Annotated

from typer import Argument, Option

import cardsim
from cardsim.cli import options
from cardsim.cli.asking import asking
from cardsim.cli.outcome import show_outcome
from cardsim.runs.settings import (
    COMPARE_CAP,
    DEFAULT_LOAD_TIME,
    DEFAULT_MARGIN,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
)


def tournament(
    strategies: Annotated[
        list[str] | None, Argument(metavar="STRATEGY", help=options.STRATEGY_FORMS)
    ] = None,
    game: options.GameOrDefault = None,
    rule: options.Rule = [],  # noqa: B006
    by: options.By = None,
    players: options.Players = None,
    games: Annotated[
        int, Option(metavar="N", help="Games to play. With --against, for each entrant.")
    ] = 10_000,
    seed: options.Seed = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="STRATEGY", help="Seat each entrant alone among these. Repeatable."),
    ] = None,
    workers: options.Workers = None,
    out: options.Out = None,
    hand_size: options.HandSize = None,
    decks: options.Decks = None,
    deal: options.Deal = None,
    on_fault: options.OnFault = "stop",
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    time_budget: options.TimeBudget = None,
    memory: options.Memory = DEFAULT_MEMORY,
    isolate: options.Isolate = False,
    trust: options.Trust = False,
    share: options.Share = [],  # noqa: B006
    withhold: options.Withhold = [],  # noqa: B006
    cluster: options.Cluster = None,
) -> None:
    """Rank strategies by playing seeded games."""
    arguments = locals().copy()  # The library call has the same names.
    show_outcome(lambda: asking(cardsim.tournament, **arguments))


def compare(
    a: Annotated[str, Argument(metavar="A", help=options.STRATEGY_FORMS)],
    b: Annotated[str, Argument(metavar="B", help="The strategy to measure A by.")],
    against: options.Opponents = None,
    margin: Annotated[
        float | None,
        Option(
            metavar="X",
            help=f"A difference too small to matter. By default {DEFAULT_MARGIN} in win rate, "
            f"or {DEFAULT_MARGIN:.1%} of the range of the scores.",
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    game: options.GameOrDefault = None,
    rule: options.Rule = [],  # noqa: B006
    by: options.By = None,
    players: options.Players = None,
    games: Annotated[int, Option(metavar="N", help="Give up after this many.")] = COMPARE_CAP,
    seed: options.Seed = None,
    workers: options.Workers = None,
    out: options.Out = None,
    hand_size: options.HandSize = None,
    decks: options.Decks = None,
    deal: options.Deal = None,
    on_fault: options.OnFault = "stop",
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    time_budget: options.TimeBudget = None,
    memory: options.Memory = DEFAULT_MEMORY,
    isolate: options.Isolate = False,
    trust: options.Trust = False,
    share: options.Share = [],  # noqa: B006
    withhold: options.Withhold = [],  # noqa: B006
    cluster: options.Cluster = None,
) -> None:
    """Play until it is clear whether A is better than B."""
    arguments = {name: value for name, value in locals().items() if name != "as_json"}
    show_outcome(lambda: asking(cardsim.compare, **arguments), as_json)
