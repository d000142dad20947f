"""`cardsim analyse`."""

import json
from typing import Annotated, Any

from typer import Argument, Context, Option

from cardsim.cli import options
from cardsim.cli.asking import asking
from cardsim.errors import UsageError
from cardsim.runs.settings import DEFAULT_LOAD_TIME, DEFAULT_MEMORY, DEFAULT_MOVE_TIME


def _text(metavar: str, about: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=about)


def analyse(
    context: Context,
    source: Annotated[
        str | None, Argument(metavar="RUN", help="A run folder, in place of --hand.")
    ] = None,
    number: Annotated[str | None, Argument(metavar="GAME", help="A game of that run.")] = None,
    move: Annotated[int | None, _text("N", "A move of that game, from 1.")] = None,
    hand: Annotated[str | None, _text("CARDS", "The cards that you hold now.")] = None,
    played: Annotated[
        str | None, _text("MOVES", "Everyone's moves so far in this deal, with bids and calls.")
    ] = None,
    turned: Annotated[
        str | None,
        _text("CARDS", "What the deal turned face up.", "--turned", "--top", "--table"),
    ] = None,
    seat: Annotated[
        str | None, _text("N|dealer", "Yours. Seat 0 moves first. By default, the next to move.")
    ] = None,
    passing: Annotated[
        str | None, _text("WAY", "left, right, across or none. By default, the game's first.")
    ] = None,
    given: Annotated[str | None, _text("CARDS", "The cards that you passed.")] = None,
    received: Annotated[str | None, _text("CARDS", "The cards that were passed to you.")] = None,
    scores: Annotated[str | None, _text("N,N...", "A match's scores by side, yours first.")] = None,
    bags: Annotated[str | None, _text("N,N...", "Its bags, in the same way.")] = None,
    others: Annotated[
        str | None, _text("N,N...", "In Crazy Eights, the others' hand sizes, from the next seat.")
    ] = None,
    game: options.GameOrDefault = None,
    rule: options.Rule = [],  # noqa: B006
    players: options.Players = None,
    hand_size: options.HandSize = None,
    decks: options.Decks = None,
    against: Annotated[
        list[str] | None,
        _text("STRATEGY", "An opponent. Repeatable. By default, the champion's model."),
    ] = None,
    then: Annotated[
        str | None, _text("STRATEGY", "Who plays your side afterwards, against bots.")
    ] = None,
    by: options.By = None,
    margin: Annotated[
        float | None, _text("X", "A gap too small to matter. By default 0.01 in chance of winning.")
    ] = None,
    effort: Annotated[float, _text("X", "How many times the usual work it may do.")] = 1.0,
    seed: Annotated[int, _text("N", "Fixes the sampled deals.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    move_time: options.MoveTime = DEFAULT_MOVE_TIME,
    load_time: options.LoadTime = DEFAULT_LOAD_TIME,
    memory: options.Memory = DEFAULT_MEMORY,
    isolate: options.Isolate = False,
    trust: options.Trust = False,
    share: options.Share = [],  # noqa: B006
    withhold: options.Withhold = [],  # noqa: B006
) -> None:
    """Find the best move from a hand, or at a move of a recorded game."""
    asked = locals().copy()  # The library call has the same names.
    if asked.pop("context").args:
        raise UsageError('Too many words. Put quotes round a list, as in --hand "AS KS 4S".')
    from cardsim.api.analyse import analysis
    from cardsim.display.choice import rows, show_analysis, summary

    found = asking(analysis, **asked)
    if as_json:
        print(json.dumps(summary(found) | {"moves": rows(found)}))
    else:
        from cardsim.display.console import out_console

        show_analysis(found, out_console())
