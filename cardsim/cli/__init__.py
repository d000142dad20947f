"""The `cardsim` command. Each command imports its work when it runs, so that --help is quick."""

import atexit
import gc
import os
import signal
import sys
from types import FrameType
from typing import Annotated

import typer

from cardsim.about import COMPILED, VERSION, WHY_SLOW
from cardsim.cli import analyse, bots, games, grade, matches, play, runs, tune
from cardsim.display.output import guard_output
from cardsim.errors import CardsimError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for function in (
    *(matches.tournament, matches.compare, play.play, analyse.analyse),
    *(games.games, bots.strategies, bots.new, tune.tune, bots.train, bots.check),
    *(runs.replay, runs.explain, runs.report, runs.reproduce, runs.resume),
    grade.grade,
):
    # `analyse` has its own answer to extra words, which are as a rule cards without their quotes.
    app.command(context_settings={"allow_extra_args": function is analyse.analyse})(function)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cardsim {VERSION} ({'compiled' if COMPILED else 'not compiled'})")
        if not COMPILED:
            print(WHY_SLOW, file=sys.stderr)
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether the core is compiled.",
        ),
    ] = False,
) -> None:
    """Find out which card-game strategy is better, and how sure you can be."""


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Does what Ctrl-C would do now. Raising SIGINT would not, as a script's `&` has it ignored."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler):
        raise KeyboardInterrupt
    handler(signal.SIGINT, frame)


def main() -> None:
    """Runs a command, and reports our own errors without a traceback."""
    # Libraries load many objects and no garbage. Searching them takes a tenth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for name in ("SIGTERM", "SIGHUP"):  # `kill` and a closed terminal are as gentle as Ctrl-C.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    guard_output()
    try:
        app(prog_name="cardsim")
    except CardsimError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        print(
            f"Error: {where}{error.strerror or error}. Put that right, and try again.",
            file=sys.stderr,
        )
        sys.exit(2)
