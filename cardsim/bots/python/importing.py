"""Imports a user's file so that it gets its own helpers, whatever other bots call theirs.

Each file is loaded inside a private package whose path is the file's folder. Its modules get an
`__import__` that looks there first, so two students can each `import utils`, even inside a method.
"""

import builtins
import importlib.util
import itertools
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cardsim.games.custom.files.modules import GameModules
from cardsim.usercode.importing import importing_as

_numbers = itertools.count()
_aliases: list[str] = []  # The helpers that are in sys.modules under their plain names.


def forget_aliases() -> None:
    """Frees the plain names of helpers for another bot's."""
    while _aliases:
        sys.modules.pop(_aliases.pop(), None)


class Submission:
    """One bot file and its helpers. `code` overrides what is on disk, by path below `root`.

    It can also import the modules of the run's `game`, if that is a user's.
    """

    def __init__(
        self, root: Path, file: Path, code: Mapping[str, bytes], game: GameModules | None
    ) -> None:
        self._game = game
        self.root = root
        self.file = file
        self.code = {root / name: text for name, text in code.items()}
        self.builtins = vars(builtins) | {"__import__": self._import}
        self.modules: list[ModuleType] = []  # The file's own comes first.
        self._package = f"cardsim_bot_{next(_numbers)}"
        # The root is other students' ground, unless the file or its package's top lies there.
        folders = [folder for folder in file.parents if root in folder.parents]
        folders += [root] * (not folders or "__init__.py" in code)
        self.search = list(map(str, folders))
        self._path = list(sys.path)
        self._local: dict[str, bool] = {}

    def load(self) -> ModuleType:
        """Runs the file."""
        spec = ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = self.search
        sys.modules[self._package] = importlib.util.module_from_spec(spec)
        forget_aliases()
        for folder in self.search:  # A listing from before an edit may be cached.
            sys.path_importer_cache.pop(folder, None)
        name = f"{self._package}.{self.file.stem.replace('.', '_')}"
        loader = _Loader(name, str(self.file), self)
        own = importlib.util.spec_from_file_location(name, self.file, loader=loader)
        assert own is not None
        module = sys.modules[name] = importlib.util.module_from_spec(own)
        try:
            with importing_as("bot"):
                loader.exec_module(module)
        finally:
            self._adopt_added_folders()
        return module

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Finds a helper by its private name, or by its plain one as `pickle` asks for it."""
        top = name.partition(".")[0]
        if top == self._package:
            spec = PathFinder.find_spec(name, path)
            if spec and isinstance(spec.loader, SourceFileLoader):
                spec.loader = _Loader(name, spec.loader.path, self)
            return spec
        if top not in sys.stdlib_module_names and (self._is_the_games(top) or self._is_local(top)):
            return ModuleSpec(name, _AliasLoader(lambda: self._import(name, fromlist=["__name__"])))
        return None

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if self._game and not level and self._is_the_games(top):
            return self._game.plain_import(name, globals, locals, fromlist)
        if level or not self._is_local(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", globals, locals, fromlist)
        if fromlist == [] and name not in sys.modules and top not in sys.stdlib_module_names:
            # Only C code passes a list, as for pickle. It then looks for the plain name.
            sys.modules[name] = sys.modules[f"{self._package}.{name}"]
            _aliases.append(name)
        return module if fromlist else sys.modules[f"{self._package}.{top}"]

    def _is_the_games(self, name: str) -> bool:
        """A helper of the bot's own hides the game's module of that name."""
        if self._game is None or name not in self._game.names:
            return False
        if name == self._game.main:
            return not any(Path(folder, f"{name}.py") in self.code for folder in self.search)
        return not self._is_local(name)

    def _is_local(self, name: str) -> bool:
        if name not in self._local:
            self._local[name] = False  # The search below comes back here.
            self._adopt_added_folders()
            spec = None if name == "cardsim" else PathFinder.find_spec(name, self.search)
            # A bare folder does not hide a real module, and nor does a bot saved as random.py.
            if spec and spec.origin:
                self._local[name] = not (name in sys.stdlib_module_names and _is_bot(spec.origin))
            elif spec:
                self._local[name] = not importlib.util.find_spec(name)
        return self._local[name]

    def _adopt_added_folders(self) -> None:
        """Makes private any folder of its own that the bot has put on `sys.path`."""
        for entry in [entry for entry in sys.path if entry not in self._path]:
            if (folder := Path(entry).resolve()).is_relative_to(self.root):
                sys.path.remove(entry)
                self.search.append(str(folder))


def _is_bot(file: str) -> bool:
    from cardsim.bots.python.sources import looks_like_a_bot

    return looks_like_a_bot(Path(file).read_bytes())


class _AliasLoader(Loader):
    def __init__(self, import_helper: Callable[[], ModuleType]) -> None:
        self._import_helper = import_helper

    def exec_module(self, module: ModuleType) -> None:
        # Python returns whatever then stands in this module's place.
        sys.modules[module.__name__] = self._import_helper()
        _aliases.append(module.__name__)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, submission: Submission) -> None:
        super().__init__(name, path)
        self._submission = submission

    def get_code(self, fullname: str | None) -> CodeType:
        # Not through __pycache__, which would litter the folder and can miss a quick edit.
        code, path = self._submission.code, Path(self.path)
        if path not in code:
            code[path] = path.read_bytes()
        return compile(code[path], self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._submission.builtins
        self._submission.modules.append(module)
        super().exec_module(module)
