"""Notices the data files that a bot opens, so that they count as part of it."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

UNCHECKED = ""  # In place of the hash of a file that the bot writes, such as a log.

_listeners: list[dict[Path, bool]] = []


@contextmanager
def files_opened() -> Iterator[dict[Path, bool]]:
    """Collects each file that is opened, and whether it was for writing."""
    _install_hook()
    opened: dict[Path, bool] = {}
    _listeners.append(opened)
    try:
        yield opened
    finally:
        _listeners.pop()


def data_hashes(opened: dict[Path, bool], root: Path) -> dict[str, str]:
    """The hash of each opened file below `root` that is not code, by its path there."""
    own = (path for path in sorted(opened) if path.is_relative_to(root) and path.is_file())
    return {
        path.relative_to(root).as_posix(): UNCHECKED if opened[path] else file_hash(path)
        for path in own
        # A virtual environment may lie in the bot's folder.
        if path.suffix.lower() not in (".py", ".pyc") and "site-packages" not in path.parts
    }


def file_hash(path: Path) -> str:
    """The SHA-256 of a file of any size."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache  # Python cannot remove an audit hook, so there is only ever one.
def _install_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _listeners and not isinstance(arguments[0], int):
        name, _, flags = arguments
        opened, path = _listeners[-1], Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        opened[path] = opened.get(path, False) or bool(flags & (os.O_WRONLY | os.O_RDWR))
