"""Keeps bots that play in the caller's process away from its streams and its random numbers."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from cardsim.bots.python.generators import generators_restored
from cardsim.bots.remote.processes import NoInput

BOTS_THREAD = "cardsim bots"

# The streams and the generators belong to the whole process, so runs in threads take turns.
_turn = threading.RLock()


@contextmanager
def bots_silenced() -> Iterator[None]:
    """Discards what the bots' thread prints. Other threads print as usual."""
    with _turn, generators_restored():
        streams = sys.stdin, sys.stdout, sys.stderr
        sys.stdin = NoInput()
        sys.stdout, sys.stderr = _Filter(sys.stdout), _Filter(sys.stderr)
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams


class _Filter:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        from_bot = threading.current_thread().name == BOTS_THREAD
        return len(text) if from_bot else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
