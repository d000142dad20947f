"""Follows the shell's rules: in commands for people to copy, and in paths that they type."""

import os
import re
import shlex
from pathlib import Path

from cardsim.errors import UsageError


def command(*words: object) -> str:
    """A cardsim command line, quoted so that the shell reads each word as text."""
    return quoted("cardsim", *words)


def quoted(*words: object) -> str:
    """Part of such a line."""
    return " ".join(_quoted(str(word)) for word in words)


def typed_path(path: str | os.PathLike[str]) -> Path:
    """The path with `~` expanded. As in a shell, `~name` stays if there is no such user."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise UsageError(f"{path!r:.100} is not a path. Give the name of a file or a folder.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for that.


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + word.replace('"', '""') + '"'
