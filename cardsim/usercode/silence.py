"""Keeps a user's code off the terminal and the keyboard."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TextIO

_lock = threading.Lock()
_threads: list[int] = []  # Those that are silenced, once for each block that they are in.
_streams: list[Any] = []  # What they have replaced. The last to leave puts it back.


@contextmanager
def silenced() -> Iterator[None]:
    """Discards what this thread prints. Other threads print as usual."""
    with _lock:
        if not _threads:
            _streams[:] = sys.stdin, sys.stdout, sys.stderr
            sys.stdin = NoInput()
            sys.stdout, sys.stderr = _Filter(sys.stdout), _Filter(sys.stderr)
        _threads.append(threading.get_ident())
    try:
        yield
    finally:
        with _lock:
            _threads.remove(threading.get_ident())
            if not _threads:
                sys.stdin, sys.stdout, sys.stderr = _streams


class _Filter:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() in _threads else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class NoKeyboard(Exception):
    """Not an EOFError, which the debugger would take as a wish to quit."""


class NoInput(io.TextIOBase):
    """Standard input for bots, which would otherwise wait for a person for ever."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise NoKeyboard(
            "a bot has no standard input here; breakpoint() works under `cardsim replay`"
        )

    readline = read

    @property
    def buffer(self) -> NoInput:
        """The same, for those who ask for bytes."""
        return self
