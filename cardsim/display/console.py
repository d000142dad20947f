"""The console that cardsim prints its results to."""

import sys
from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

from cardsim.display.output import for_own_codes, tolerant
from cardsim.errors import plain_text


class _PlainConsole(Console):
    """Sends the terminal its own styles, and none of the escape codes in what it prints."""

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for text, style, control in super().render(renderable, options):
            yield Segment(text if control else plain_text(text), style, control)


def out_console() -> Console:
    """A console for results, on standard output."""
    stream = tolerant(for_own_codes(sys.stdout))
    # Strings are often users' text, so nothing in them has a meaning. Soft wrapping keeps paths
    # and commands in one piece for copying. Rich itself honours NO_COLOR.
    return _PlainConsole(file=stream, markup=False, emoji=False, highlight=False, soft_wrap=True)


def has_symbols(console: Console) -> bool:
    """Whether the console can show characters such as ♥."""
    return console.is_terminal and not console.options.ascii_only and not console.legacy_windows
