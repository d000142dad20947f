"""Loads entrants into this process, ready to be seated."""

import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.generators import Seeder, seeders_for
from cardsim.bots.shipped import shipped_class
from cardsim.core.game import Game
from cardsim.core.view import View

if TYPE_CHECKING:
    from cardsim.bots.python.importing import Submission
    from cardsim.bots.remote.program import Program


class Bot(NamedTuple):
    """A loaded entrant."""

    make: Callable[[], Any]  # Gives a new player for one seat in one game.
    seeders: list[Seeder]  # To be called before each game.
    methods: list[Callable[[Any, View], object]]  # By decision. Empty if each must be looked up.


class Loader:
    """Imports each file once, and owns the processes of the programs that it starts."""

    def __init__(self, game: Game, isolate: bool = False, quiet: bool = True) -> None:
        self._game = game
        self._isolate = isolate
        self._quiet = quiet  # Whether to keep programs' standard error off our own.
        self._files: dict[Path, tuple[Submission, ModuleType]] = {}
        self._programs: list[Program] = []

    def is_remote(self, entrant: Entrant) -> bool:
        """Whether the bot runs in a process of its own. It then needs one for each seat."""
        return entrant.kind == "program" or (self._isolate and not entrant.ours)

    def load(self, entrant: Entrant) -> Bot:
        """Imports the bot, or starts a new process for it."""
        if self.is_remote(entrant):
            from cardsim.bots.remote.program import Program

            self._programs.append(program := Program(entrant, self._game, self._quiet))
            program.greet()
            return Bot(program.new_player, [], [])
        player = self.class_of(entrant)
        make = partial(player, **entrant.parameters) if entrant.parameters else player
        has_company = entrant.kind == "file" and (entrant.data or len(entrant.hashes) > 1)
        if has_company and any("__init__" in vars(base) for base in player.__mro__[:-1]):
            make = self._files[entrant.path()][0].at_home()(make)
        return Bot(make, seeders_for(entrant), self._fixed_methods(entrant, player))

    def class_of(self, entrant: Entrant) -> Any:
        """The Player subclass of a Python bot."""
        if entrant.ours:
            return shipped_class(self._game, entrant.source)
        if entrant.kind == "class":
            player = entrant.player
            return pickle.loads(player) if isinstance(player, bytes) else player
        if entrant.path() not in self._files:
            from cardsim.bots.python.importing import Submission

            # A file may draw random numbers while it is imported.
            for seed in seeders_for(entrant):
                seed(0)
            submission = Submission(Path(entrant.root), entrant.path(), entrant.code)
            self._files[entrant.path()] = submission, submission.load()
        return getattr(self._files[entrant.path()][1], entrant.class_name)

    def close(self) -> None:
        """Ends the programs."""
        while self._programs:
            self._programs.pop().close()

    def _fixed_methods(self, entrant: Entrant, player: type) -> list[Any]:
        """The class's decisions, if no instance can replace them. It saves a twelfth of a game."""
        decisions = self._game.decisions
        if not entrant.ours:
            from cardsim.bots.python.sources import may_rebind

            if entrant.kind != "file" or may_rebind(entrant.code, decisions):
                return []
        methods = [
            next(vars(c)[name] for c in player.__mro__ if name in vars(c)) for name in decisions
        ]
        return methods if all(type(method) is FunctionType for method in methods) else []
