"""The options that a grading folder remembers, so that leaving one out changes no grade."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cardsim.commands import typed_path
from cardsim.errors import UsageError

_NAMING_FILES = ("roster", "scale", "against", "game")


def with_earlier(
    given: Mapping[str, Any], earlier: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The options that were given, and `earlier` ones for the rest. The list names the latter."""
    options = {name: found for name in given if (found := _unrolled(given[name])) is not None}
    left_out = [name for name in earlier if name not in options]
    if lost := [name for name in left_out if earlier[name] is None]:
        raise UsageError(
            f"The last run into this folder had a Python object as `{lost[0]}`, which cannot be "
            "remembered. Give it again."
        )
    return {**earlier, **options}, [f"--{name.replace('_', '-')}" for name in left_out]


def to_remember(options: Mapping[str, Any]) -> dict[str, Any]:
    """As JSON that means the same from any folder. An object, such as a class, becomes None."""
    return {name: _plain(value, name in _NAMING_FILES) for name, value in options.items()}


def _unrolled(value: object) -> object:
    """An iterator can be read only once. An empty list is an option that was not given."""
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return list(value) or None
    return value


def _plain(value: object, names_files: bool) -> object:
    match value:
        case os.PathLike():
            return str(typed_path(value).absolute())
        case str() if names_files and _starts_with_a_file(value):
            return str(Path.cwd() / typed_path(value))
        case str() | int() | float():
            return value
        case list():
            items = [_plain(each, names_files) for each in value]
            return None if None in items else items
        case Mapping():
            values = _plain([*value.values()], names_files=False)
            return dict(zip(value, values, strict=True)) if isinstance(values, list) else None
    return None


def _starts_with_a_file(text: str) -> bool:
    """As `bot.py:depth=2` does."""
    return typed_path(text.partition(":")[0]).is_file()
