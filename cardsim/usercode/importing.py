"""Keeps a file from starting a run as it is imported, since each import would start another."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cardsim.errors import UsageError

_importing: ContextVar[str] = ContextVar("importing", default="")


@contextmanager
def importing_as(role: str) -> Iterator[None]:
    """Notes that the file of a "bot" or a "game" is being run."""
    before = _importing.set(role)
    try:
        yield
    finally:
        _importing.reset(before)


def refuse_while_importing() -> None:
    """Raises UsageError if one is."""
    if role := _importing.get():
        raise UsageError(
            f'A {role}\'s file must start runs only under `if __name__ == "__main__":`.'
        )
