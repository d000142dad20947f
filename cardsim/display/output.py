"""Makes the standard streams and the log safe for any text, any encoding and any reader."""

import errno
import io
import logging
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO, cast

from cardsim.errors import plain_text

_PIPEFUL = 65_536  # What a pipe takes, whether or not anyone will read it.
_CLOSED = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def _make_plain(record: logging.LogRecord) -> bool:
    record.msg, record.args = plain_text(record.getMessage()), None
    return True


# Unless a program sets up logging, Python prints these warnings on standard error.
log = logging.getLogger("cardsim")
log.addFilter(_make_plain)


def guard_output() -> None:
    """For the command: whoever prints from now on prints plain text, and a pipe may be closed."""
    if sys.stdout is not None:
        sys.stdout = cast(TextIO, _Plain(_Pipe(tolerant(sys.stdout), _PIPEFUL)))
    if sys.stderr is not None:
        sys.stderr = cast(TextIO, _Plain(_Pipe(sys.stderr, None)))


def for_own_codes(stream: TextIO) -> TextIO:
    """The way to a stream for our own colours and cursor movements."""
    return getattr(stream, "unfiltered", stream)


def tolerant(stream: TextIO) -> TextIO:
    """The stream, set so that a character that its encoding lacks costs only a question mark."""
    if isinstance(stream, io.TextIOWrapper) and stream.errors in ("strict", "surrogateescape"):
        stream.reconfigure(errors="replace")
    return stream


class _Pipe:
    """Discards what is written once the reader has gone, as `head` does when it has enough.

    So a command ends with its own exit status. One that writes over `patience` more ends early.
    """

    def __init__(self, stream: TextIO, patience: int | None) -> None:
        self._stream = stream
        self._patience = patience
        self._unread: int | None = None

    def write(self, text: str) -> int:
        if self._unread is None:
            try:
                return self._stream.write(text)
            except OSError as error:
                self._give_up(error)
        else:
            self._unread += len(text)
            if self._patience is not None and self._unread > self._patience:
                sys.exit(0)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if error.errno not in _CLOSED:
            raise error
        self._unread = 0
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._stream.fileno())  # Python flushes once more at exit.

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Plain:
    def __init__(self, stream: _Pipe) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        self.unfiltered.write(plain_text(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)
