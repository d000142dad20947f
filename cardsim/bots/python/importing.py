"""Imports a user's file so that it gets its own helpers, whatever other bots call theirs.

Each file is loaded inside a private package whose path is the file's folder. Its modules get an
`__import__` that looks there first, so two students can each `import utils`, even inside a method.
"""

import builtins
import importlib.util
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cardsim.bots.python.sources import with_helpers

_numbers = itertools.count()
importing: ContextVar[bool] = ContextVar("importing", default=False)


class Submission:
    """One bot file and its helpers. `code` overrides what is on disk, by path below `root`."""

    def __init__(self, root: Path, file: Path, code: Mapping[str, bytes]) -> None:
        self.root = root
        self.file = file
        self.code = {root / name: text for name, text in code.items()}
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._package = f"cardsim_bot_{next(_numbers)}"
        # The root is other students' ground, unless the file itself lies there.
        folders = [folder for folder in file.parents if root in folder.parents] or [root]
        self._search = list(map(str, folders))
        self._aliases: list[str] | None = None
        self._path = list(sys.path)
        self._local: dict[str, bool] = {}

    def load(self) -> ModuleType:
        """Runs the file."""
        spec = ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = self._search
        sys.modules[self._package] = importlib.util.module_from_spec(spec)
        sys.meta_path.insert(0, self)
        importlib.invalidate_caches()
        name = f"{self._package}.{self.file.stem.replace('.', '_')}"
        loader = _Loader(name, str(self.file), self)
        own = importlib.util.spec_from_file_location(name, self.file, loader=loader)
        assert own is not None
        module = sys.modules[name] = importlib.util.module_from_spec(own)
        before = importing.set(True)
        try:
            with self.at_home():
                loader.exec_module(module)
        finally:
            importing.reset(before)
            self._adopt_added_folders()
        return module

    @contextmanager
    def at_home(self) -> Iterator[None]:
        """For a while, things are as if the file had been run in its own folder.

        Relative paths lead there, and `pickle` and `importlib` find its helpers by their own names.
        """
        aliases: list[str] = []
        self._aliases = aliases
        try:
            with chdir(self.file.parent):
                yield
        finally:
            self._aliases = None
            for name in aliases:
                sys.modules.pop(name, None)

    def all_code(self) -> dict[str, bytes]:
        """What was run and what it may yet import, by path below the root."""
        code = with_helpers(self.code, [Path(folder) for folder in self._search]) | self.code
        inside = (path for path in code if path.is_relative_to(self.root))
        return {path.relative_to(self.root).as_posix(): code[path] for path in inside}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Python's hook for finding a module. It answers for this submission's helpers only."""
        if self._may_alias(name) and self._is_local(name.partition(".")[0]):
            return ModuleSpec(name, _AliasLoader(lambda: self._import(name)))
        if not name.startswith(f"{self._package}."):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._is_local(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", globals, locals, fromlist)
        for alias in (top, name):
            if self._aliases is not None and self._may_alias(alias) and alias not in sys.modules:
                self._aliases.append(alias)
                sys.modules[alias] = sys.modules[f"{self._package}.{alias}"]
        return module if fromlist else sys.modules[f"{self._package}.{top}"]

    def _may_alias(self, name: str) -> bool:
        return self._aliases is not None and name.partition(".")[0] not in sys.stdlib_module_names

    def _is_local(self, name: str) -> bool:
        if name not in self._local:
            self._local[name] = False  # The search below comes back here.
            self._adopt_added_folders()
            spec = None if name == "cardsim" else PathFinder.find_spec(name, self._search)
            # A bare folder does not hide a real module, and nor does a bot saved as random.py.
            if spec and spec.origin:
                is_bot = (
                    name in sys.stdlib_module_names and b"Player" in Path(spec.origin).read_bytes()
                )
                self._local[name] = not is_bot
            elif spec:
                self._local[name] = not importlib.util.find_spec(name)
        return self._local[name]

    def _adopt_added_folders(self) -> None:
        """Makes private any folder of its own that the bot has put on `sys.path`."""
        for entry in [entry for entry in sys.path if entry not in self._path]:
            if (folder := Path(entry).resolve()).is_relative_to(self.root):
                sys.path.remove(entry)
                self._search.append(str(folder))


class _AliasLoader(Loader):
    def __init__(self, import_helper: Callable[[], object]) -> None:
        self._import_helper = import_helper

    def exec_module(self, module: ModuleType) -> None:
        # Importing the helper puts it in this module's place, and Python returns what is there.
        del sys.modules[module.__name__]
        self._import_helper()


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
        super().exec_module(module)
