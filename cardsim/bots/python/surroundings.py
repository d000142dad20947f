"""Makes a process look to each Python bot as if it had been run alone, as a script."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from cardsim.bots.python.current import CURRENT
from cardsim.bots.python.generators import generators_by_seat
from cardsim.bots.python.importing import Submission, forget_aliases
from cardsim.bots.python.local import Use
from cardsim.usercode.importing import finding_first

_FILE_EVENTS = {"open": Use.READS, "os.rename": Use.WRITES, "sqlite3.connect": Use.MAY_WRITE}

# All this belongs to the whole process, so runs in threads take turns.
_turn = threading.RLock()


@contextmanager
def bots_running(
    namespaces: Sequence[dict[str, Any]] = (), watch_files: bool = True
) -> Iterator[None]:
    """While this lasts, the current seat has its own folder, helpers and random numbers.

    `namespaces` are those of users' modules that are imported already.
    """
    if watch_files:
        _hear_of_files()
    with _turn, chdir("."), generators_by_seat(namespaces), ExitStack() as undo:
        undo.enter_context(finding_first(_HelperFinder))
        undo.callback(forget_aliases)
        if "__getattr__" not in (main := vars(sys.modules["__main__"])):
            main["__getattr__"] = _defined_by_the_bot
            undo.callback(main.pop, "__getattr__")
        CURRENT.follow_homes(_change_home)
        undo.callback(CURRENT.leave)
        yield


def _change_home(folder: str) -> None:
    forget_aliases()
    with suppress(OSError):  # If the folder has gone, the bot's code is still in memory.
        os.chdir(folder)


def _submission() -> Submission | None:
    bot = CURRENT.seat.bot
    return bot and bot.submission  # type: ignore[no-any-return]


def _defined_by_the_bot(name: str) -> Any:
    """A model that was pickled by `python bot.py` looks for its class in `__main__`."""
    submission = _submission()
    for module in submission.modules if submission and not name.startswith("__") else ():
        if name in vars(module):
            return vars(module)[name]
    raise AttributeError(f"module '__main__' has no attribute {name!r}")


class _HelperFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        submission = _submission()
        return submission.find_spec(name, path) if submission else None


@cache  # Python cannot remove an audit hook, so there is only ever one.
def _hear_of_files() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FILE_EVENTS and (bot := CURRENT.seat.bot):
            name, use = arguments[event == "os.rename"], _FILE_EVENTS[event]
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
                replaces = arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL)
                use = Use.WRITES if replaces else Use.MAY_WRITE
            if isinstance(name, str | bytes | os.PathLike):
                text = os.fsdecode(name)
                text = text[5:].partition("?")[0] if text.startswith("file:") else text
                path = os.path.normpath(Path(text).absolute())
                bot.opened[path] = max(use, bot.opened.get(path, use))

    sys.addaudithook(hear)
