"""Keeps bots that play in the caller's process away from its streams and its random numbers."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from cardsim.entrants.generators import generators_restored
from cardsim.entrants.processes import NoInput

# The streams and the generators belong to the whole process, so runs in threads take turns.
_turn = threading.RLock()


@contextmanager
def hushed(is_bot: Callable[[threading.Thread], bool]) -> Iterator[None]:
    """Discards what the bots' thread prints. Other threads print as usual."""
    with _turn, generators_restored():
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin = NoInput()
        sys.stdout, sys.stderr = _Filter(sys.stdout, is_bot), _Filter(sys.stderr, is_bot)
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams


class _Filter:
    def __init__(self, stream: TextIO, is_bot: Callable[[threading.Thread], bool]) -> None:
        self._stream = stream
        self._is_bot = is_bot

    def write(self, text: str) -> int:
        return len(text) if self._is_bot(threading.current_thread()) else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
