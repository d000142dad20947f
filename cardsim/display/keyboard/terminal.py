"""The keyboard and the screen: asks questions, and keeps one player's cards from the next."""

import io
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console

from cardsim.core.notation import plain
from cardsim.core.words import Line
from cardsim.display.lines import say

# What arrow keys and pasting send to a terminal that does no line editing.
_KEY_CODES = re.compile(r"\x1b(\[[0-9;]*[ -~]|O[A-Z])")
_JOINERS = "\u200c\u200d"  # Invisible, but part of the spelling in several scripts.
_QUIET = 0.7  # Seconds. A double press, and the pause before a held key repeats, are shorter.


class Leaving(Exception):
    """Someone typed quit, or the input ended."""


class Terminal:
    """Standard input, and a console to answer on."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.live = console.is_terminal and sys.stdin is not None and sys.stdin.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            # Refused once a calling script has read from the stream, which then stays as it is.
            with suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="surrogateescape")

    def say(self, *lines: Line, style: str = "") -> None:
        """Prints lines."""
        say(self.console, *lines, style=style)

    def explain(self, line: Line) -> None:
        """Explains why an answer will not do."""
        self.say(line, style="yellow")

    def ask(self, question: str, is_move: Callable[[str], bool] = lambda _: False) -> str:
        """The next line typed, tidied. Raises Leaving for `quit` and at the end of the input."""
        self.console.print(f"{question}: ", end="", style="bold", markup=False, soft_wrap=True)
        try:
            answer = _read_line()
        except Leaving, KeyboardInterrupt:
            self.console.line()
            raise
        if not self.live:
            self.say([answer])  # A pipe has no echo, and a transcript needs the answers.
        if command_in(answer, is_move) in ("quit", "exit"):
            raise Leaving
        return answer

    @contextmanager
    def private(self, name: str) -> Iterator[None]:
        """Waits for a player, and gives them a screen that leaves no trace in the scrollback."""
        self.console.line()
        _wait_for_quiet()
        self.ask(f"Pass the keyboard to {name}, then press Enter")
        switched = self.console.set_alt_screen(True) and not self.console.is_dumb_terminal
        try:
            yield
        finally:
            if switched:
                self.console.clear()  # Some terminals ignore the request for a second screen.
                self.console.set_alt_screen(False)
            else:
                self.console.line(self.console.height)


def command_in(typed: str, is_move: Callable[[str], bool]) -> str:
    """The word to take for a command. A move of that name comes first, unless `/` is typed."""
    word = plain(typed)
    return "" if is_move(word) else word.removeprefix("/")


def tidy(text: str) -> str:
    """Text without key codes, invisible characters or extra spaces, and with accents composed."""
    spaced = " ".join(_KEY_CODES.sub("", text).split())
    visible = "".join(each for each in spaced if each.isprintable() or each in _JOINERS)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def _wait_for_quiet() -> None:
    """Discards what has been typed, and what is typed until the keyboard has been left alone."""
    if sys.platform == "win32":
        import msvcrt

        last = time.monotonic()
        while time.monotonic() - last < _QUIET:
            while msvcrt.kbhit():
                msvcrt.getwch()
                last = time.monotonic()
            time.sleep(0.02)
    else:
        import select
        import termios

        with suppress(termios.error):  # The terminal has gone, as the next question will find.
            while select.select([sys.stdin], [], [], _QUIET)[0]:
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # `select` misses an unfinished line.


def _read_line() -> str:
    if sys.stdin is None:
        raise Leaving
    try:
        line = input()
    except EOFError, OSError:
        raise Leaving from None
    # Text piped in is usually UTF-8, even where the system's own encoding is not.
    encoding = sys.stdin.encoding or "utf-8"
    typed = line.encode(encoding, "surrogateescape")
    try:
        return tidy(typed.decode("utf-8"))
    except UnicodeDecodeError:
        return tidy(typed.decode(encoding, "replace"))
