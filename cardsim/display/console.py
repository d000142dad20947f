"""The console that cardsim prints its results to."""

import io
import sys

from rich.console import Console


def out_console() -> Console:
    """A console for results, on standard output."""
    stream = sys.stdout
    if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
        # A name that the encoding lacks should cost a question mark, not the whole command.
        stream.reconfigure(errors="replace")
    # Strings are often users' text, so nothing in them has a meaning. Soft wrapping keeps paths
    # and commands in one piece for copying. Rich itself honours NO_COLOR.
    return Console(file=stream, markup=False, emoji=False, highlight=False, soft_wrap=True)


def has_symbols(console: Console) -> bool:
    """Whether the console can show characters such as ♥."""
    return console.is_terminal and not console.options.ascii_only and not console.legacy_windows
