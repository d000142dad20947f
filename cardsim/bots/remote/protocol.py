"""What is said to a bot's process, and what comes back. docs/protocol.md describes the JSON.

A Python bot's host is sent each view as a few numbers, and answers with the number of a move.
Whatever else it has to say is a line of JSON, since nothing that it sends can be trusted.
"""

import os
import pickle
import shlex
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.local import Habits
from cardsim.bots.remote.processes import ONE_THREAD
from cardsim.bots.select.parameters import Constructor
from cardsim.core.game import Game
from cardsim.core.player import MOST_ROWS
from cardsim.core.view import View
from cardsim.games.custom.files.source import Source

VERSION = 1
LONGEST_LINE = 65_536
LONGEST_REPORT = 20_000_000
LENGTH = 8  # The bytes that give the length of a Launch or a Question.

Kind = Literal["exception", "illegal", "timeout", "overtime", "memory", "crash", "protocol"]


class RemoteFault(Exception):
    """A bot in another process failed. An incident counts toward its retirement."""

    def __init__(self, kind: Kind, cause: str, detail: str = "", incident: bool = False) -> None:
        super().__init__(cause)
        self.kind = kind
        self.detail = detail
        self.incident = incident

    def __reduce__(self) -> tuple[object, ...]:
        return RemoteFault, (self.kind, str(self), self.detail, self.incident)


class Launch(NamedTuple):
    """The first message to a new process: which bot it is to be, and within what bounds."""

    game: str | Source
    entrant: Entrant
    home: str  # The folder that it starts in.
    words: list[str]  # The command of a program.
    grid: list[dict[str, str]] | None  # If it is only to be examined, the parameters to try.
    trail: str  # The file for that of its search, if it is a Python bot in a user's game.
    scratch: str  # This and the rest are for an isolated bot.
    readable: list[str]
    megabytes: int

    def variables(self) -> dict[str, str]:
        """What to add to its environment."""
        names = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")
        folders = dict.fromkeys(names, self.scratch) if self.scratch else {}
        return folders | ONE_THREAD if self.entrant.batch_size else folders


class Examined(Struct):
    """One bot that a host has tried out."""

    class_name: str
    parameters: dict[str, bool | int | float | str | None]
    failure: str
    detail: str
    empty: bool
    homes: tuple[tuple[str, str], ...]
    mistakes: tuple[str, ...]
    takes: Constructor | None
    batch_size: Annotated[int, Meta(ge=0, le=MOST_ROWS)]


class Report(Struct, omit_defaults=True):
    """A host's answer, when a move alone will not do."""

    chosen: Annotated[int, Meta(ge=0)] = 0  # The moves' numbers, as a mask.
    kind: Literal["exception", "illegal", "memory", "usage", "game"] | None = None
    cause: str = ""
    detail: str = ""
    habits: Habits | None = None
    examined: list[Examined] = []
    actions: list[int | float] = []  # This and the next are a PolicyPlayer's answer.
    drew: bool = False


def framed(message: object) -> bytes:
    """A Launch or a Question with its length, so that the next message is left in the pipe."""
    pickled = pickle.dumps(message)
    return len(pickled).to_bytes(LENGTH) + pickled


def split_command(command: str, windows: bool = os.name == "nt") -> list[str]:
    """A command's words. No shell is involved. On Windows only double quotes are special."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.quotes, words.escape = '"', ""
    return list(words)


def greeting(game: Game) -> dict[str, Any]:
    """The first message to a program."""
    return {"type": "hello", "protocol": VERSION, "game": game.name}


def question(game: Game, view: View, new_game: bool) -> dict[str, Any]:
    """The message that asks a program for a move."""
    return {
        "type": "decide",
        "decision": view.decision,
        "new_game": new_game,
        "seed": view.rng.state >> 32,
        "stream": f"{view.rng.state:016x}",
        "seat": view.seat,
        "players": view.players,
        "hand": str(view.hand).split(),
        "rules": view.rules,
        "legal": game.words.legal_text(view),
        "history": game.words.history_text(view.history, None),
        **game.describe(view),
    }
