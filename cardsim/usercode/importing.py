"""What it takes to import users' files safely."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from cardsim.errors import UsageError

_importing: ContextVar[str] = ContextVar("importing", default="")


@contextmanager
def importing_as(role: str) -> Iterator[None]:
    """Notes that the file of a "bot" or a "game" is being run."""
    with _importing.set(role):
        yield


@contextmanager
def finding_first(finder: Any) -> Iterator[None]:
    """Has a finder asked before all others for a while."""
    sys.meta_path = [finder, *sys.meta_path]
    try:
        yield
    finally:
        # In a new list, or an import that another thread is in the middle of would skip a finder.
        finders = list(sys.meta_path)
        finders.remove(finder)
        sys.meta_path = finders


def refuse_while_importing() -> None:
    """Raises UsageError if such a file is being run, since each import would start another run."""
    if role := _importing.get():
        raise UsageError(
            f'A {role}\'s file must start runs only under `if __name__ == "__main__":`.'
        )
