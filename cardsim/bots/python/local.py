"""A user's Python bot in this process, and what can be seen of its habits."""

import builtins
import gc
import importlib.util
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec import Struct

from cardsim.bots.entrant import WRITTEN, Entrant
from cardsim.bots.files import known_hash, name_from
from cardsim.bots.python.current import CURRENT, SeatState
from cardsim.bots.python.importing import Submission
from cardsim.bots.python.methods import keeps_its_methods
from cardsim.bots.python.models import LocalModel, repeatable
from cardsim.core.game import Game
from cardsim.games.custom.files.loading import modules_of
from cardsim.usercode.installed import is_installed
from cardsim.usercode.reading import codes_in

_MOST_OBJECTS = 3_000
_NOT_FILES = ("dev", "etc", "proc", "sys")


class Use(IntEnum):
    """How a bot has opened a file."""

    READS = 0
    MAY_WRITE = 1
    WRITES = 2


class Habits(Struct):
    """What a bot has done besides choosing moves."""

    keeps_state: bool = False  # Its globals have changed. That may be harmless, as a cache is.
    data: dict[str, str] = {}  # The hash of each file that it has opened since it was last asked.
    writable: set[str] = set()  # Those of them that it may have changed itself.

    def add(self, newer: Habits) -> None:
        """Takes in what it has done since."""
        self.keeps_state |= newer.keeps_state
        self.data |= newer.data
        self.writable |= newer.writable


class LocalBot:
    """One entrant's code. It must run inside `bots_running`."""

    def __init__(self, entrant: Entrant, game: Game) -> None:
        self.entrant = entrant
        file = entrant.folder / entrant.source
        is_file = entrant.kind == "file"
        modules = modules_of(game)
        self.submission = (
            Submission(entrant.folder, file, entrant.code, modules) if is_file else None
        )
        # Interned, so that the referee can tell by identity that two bots share a folder.
        self.home = sys.intern(str(entrant.home))
        self.opened: dict[str, Use] = {}  # By path.
        self._player: Any = None
        self._model: Any = None
        self._state: object = None
        self._keeps_state = False

    def new_seat(self) -> SeatState:
        """A seat that is this bot's."""
        seat = SeatState()
        seat.assign(self, self.home)
        return seat

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Gives the bot control outside a game. Any random numbers that it draws are fixed."""
        try:
            CURRENT.enter(self.new_seat())
            yield
        finally:
            CURRENT.leave()

    def player_class(self) -> Any:
        """Runs the bot's code, and returns its class."""
        with self.loading():
            if self.submission:
                return getattr(self.submission.load(), self.entrant.class_name)
            return self.entrant.player if self.entrant.live else pickle.loads(self.entrant.player)

    def maker(self) -> Callable[[], Any]:
        """Loads the bot, and returns what gives a new player for one seat in one game.

        For a PolicyPlayer that is always the same LocalModel.
        """
        self._player, parameters = self.player_class(), self.entrant.parameters
        make = partial(self._player, **parameters) if parameters else self._player
        if self.entrant.batch_size:
            with self.loading(), repeatable(0):
                made = self.entrant.model if self.entrant.live else None
                self._model = make() if made is None else made
            model = LocalModel(self, self._model)
            make = lambda: model  # noqa: E731
        self._state = self._state_digest()
        return make

    def settled_class(self, decisions: Collection[str]) -> type | None:
        """The loaded bot's class, if no player can come to have other methods for the decisions."""
        entrant = self.entrant
        is_readable = self.submission and entrant.source in entrant.code and not entrant.batch_size
        is_settled = is_readable and keeps_its_methods(self._player, entrant.code, decisions)
        return self._player if is_settled else None

    def habits(self) -> Habits:
        """What it has done so far. Each of the user's files is told of once for each opening."""
        if self._player and not self._keeps_state:
            self._keeps_state = self._state_digest() != self._state
        opened, self.opened, habits = self.opened, {}, Habits(self._keeps_state)
        for place, use in sorted(opened.items()):
            cached = Path(place).parent.name == "__pycache__" and place.endswith(".pyc")
            path = Path(importlib.util.source_from_cache(place) if cached else place)
            if path.is_file() and (name := self._name(path)) and not is_installed(path):
                if use == Use.WRITES and not cached:
                    habits.data[name] = WRITTEN
                elif os.access(path, os.R_OK):
                    habits.data.setdefault(name, known_hash(path))
                    habits.writable |= {name} if use == Use.MAY_WRITE else set()
        return habits

    def _name(self, path: Path) -> str:
        """The file's name in the entrant, or nothing if it is no business of the run's."""
        entrant = self.entrant
        names = (name_from(root, path) for root in (entrant.folder, Path(entrant.root)))
        name = min(names, key=lambda each: each.count("../"))
        # Hidden folders elsewhere hold libraries' caches and the user's secrets.
        hidden = any(part.startswith(".") and part != ".." for part in Path(name).parts)
        foreign = name.startswith("..") and (hidden or path.parts[1] in _NOT_FILES)
        return "" if foreign or name in entrant.hashes else name

    def _state_digest(self) -> object:
        """Changes when an object that the bot's globals lead to is added, removed or replaced."""
        modules = self.submission.modules if self.submission else []
        own = {self._player.__module__, *(module.__name__ for module in modules)}
        waiting = deque([self._player, self._model, *map(vars, modules)])
        seen = {id(vars(builtins)), id(self.submission and self.submission.builtins)}
        seen |= {id(getattr(module, "__loader__", None)) for module in modules}
        links = 0
        while waiting and len(seen) < _MOST_OBJECTS:
            if id(each := waiting.popleft()) not in seen:
                seen.add(id(each))
                kind = type(each)
                named = issubclass(kind, type | FunctionType)
                if not (kind in (ModuleType, CodeType) or (named and each.__module__ not in own)):
                    links += len(referents := _referents(each))
                    waiting += referents[:300]
        return links, sum(seen)


def _referents(each: object) -> list[Any]:
    """Of its globals, which may be a whole notebook's, a function leads only to those it names."""
    found = gc.get_referents(each)
    if type(each) is not FunctionType:
        return found
    names = each.__globals__
    for code in codes_in(each.__code__):
        found += (names[name] for name in code.co_names if name in names)
    return [other for other in found if other is not names]
