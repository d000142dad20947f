"""Refuses a game that reads a data file. A run keeps and sends only its code."""

import inspect
import os
import sys
from functools import cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from cardsim.errors import GameError
from cardsim.games.custom.files.source import Source
from cardsim.usercode.installed import is_installed

# By the file and the name of each method of a game. Code objects are equal across files.
_sources: dict[tuple[str, str], Source] = {}


def file_read(event: str, arguments: tuple[Any, ...]) -> Path | None:
    """The file that an audit event opens for reading, unless that is code or is hidden."""
    if event != "open" or not isinstance(arguments[0], str | os.PathLike):
        return None
    path, is_read = Path(arguments[0]), not arguments[2] & os.O_WRONLY
    is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
    is_code = path.suffix.lower() in (".py", ".pyc")
    return path if is_read and not (is_hidden or is_code) else None


def refuse_data(path: Path, source: Source) -> None:
    """Raises a GameError if a file that the game reads is one of the user's."""
    is_near = any(path.resolve().is_relative_to(top) for top in (source.root, str(Path.cwd())))
    if source.kind != "package" and is_near and path.is_file() and not is_installed(path):
        raise GameError(
            f"The game reads {path.name}, which a run could not keep or send to its workers.",
            "Put that data in the game's file, or in a .py file that it imports.",
        )


def watch_reading(game: type, source: Source) -> None:
    """From now on, that is checked for each file that a method of the game has opened."""
    for base in (each for each in game.__mro__ if not each.__module__.startswith("cardsim.")):
        for member in vars(base).values():
            method = member.fget if type(member) is property else member
            if inspect.isfunction(method) and inspect.isfunction(own := inspect.unwrap(method)):
                _sources[_name(own.__code__)] = source
    _listen()


def _name(code: CodeType) -> tuple[str, str]:
    return code.co_filename, code.co_qualname


@cache  # Python cannot remove an audit hook, so there is only ever one.
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (path := file_read(event, arguments)):
            frame: FrameType | None = sys._getframe()
            while frame and _name(frame.f_code) not in _sources:
                frame = frame.f_back
            if frame:
                refuse_data(path, _sources[_name(frame.f_code)])

    sys.addaudithook(hear)
