"""Asks the person at the terminal whose the loose files are, and goes on with the answers."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from typer import Abort

from cardsim.bots.select.doubts import FilesInDoubt
from cardsim.commands import quoted
from cardsim.core.words import some_of

MOST_QUESTIONS = 20  # For more, a pattern is quicker.


def asking[T](call: Callable[..., T], **arguments: Any) -> T:
    """Calls the library. The answers become its `share` and `withhold`, so a run records them."""
    try:
        return call(**arguments)
    except FilesInDoubt as error:
        attended = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
        if not attended or len(error.doubts) > MOST_QUESTIONS:
            raise
        print(error.listing(), file=sys.stderr)
        answers = [pair for file, bots in error.doubts.items() for pair in _ask(file, bots)]
    flags = quoted(*(word for option, value in answers for word in (f"--{option}", value)))
    print(f"To skip these questions, add: {flags}", file=sys.stderr)
    for option, value in answers:
        arguments[option] = [*arguments[option], value]
    return call(**arguments)


def _ask(file: str, bots: Sequence[str]) -> list[tuple[str, str]]:
    choices = "y/N" if len(bots) == 1 else "y/N, or the name of one"
    while True:
        print(f"Give {file} to {some_of(bots)}? [{choices}] ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise Abort
        answer = line.strip().casefold()
        if answer in ("", "n", "no"):
            return [("withhold", file)]
        if answer in ("y", "yes"):
            return [("share", file)]
        for bot in bots:
            if answer in (bot.casefold(), bot.casefold().rpartition(".")[0]):
                return [("share", f"{bot}={file}")]
