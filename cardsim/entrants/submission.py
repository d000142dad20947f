"""Imports a user's file so that it gets its own helpers, whatever other bots call theirs.

Each file is loaded inside a private package whose path is the file's folder. Its modules get an
`__import__` that looks there first, so two students can each `import utils`, even inside a method.
"""

import builtins
import importlib.util
import itertools
import sys
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cardsim.entrants.sources import with_helpers

# A student's random.py must not replace the module for those whose files lie beside it.
_NEVER_LOCAL = {"cardsim", "random", "__future__"}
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
        self._search = [str(folder) for folder in file.parents if folder.is_relative_to(root)]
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
        self._path = list(sys.path)
        before = importing.set(True)
        try:
            loader.exec_module(module)
        finally:
            importing.reset(before)
            self._adopt_added_folders()
        return module

    def all_code(self) -> dict[str, bytes]:
        """What was run and what it may yet import, by path below the root."""
        code = with_helpers(self.code, [Path(folder) for folder in self._search]) | self.code
        inside = (path for path in code if path.is_relative_to(self.root))
        return {path.relative_to(self.root).as_posix(): code[path] for path in inside}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Python's hook for finding a module. It answers for this submission's helpers only."""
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
        return module if fromlist else sys.modules[f"{self._package}.{top}"]

    def _is_local(self, name: str) -> bool:
        if name not in self._local:
            self._adopt_added_folders()
            spec = None if name in _NEVER_LOCAL else PathFinder.find_spec(name, self._search)
            # As in Python itself, a bare folder does not hide a real module.
            self._local[name] = bool(spec and (spec.origin or not importlib.util.find_spec(name)))
        return self._local[name]

    def _adopt_added_folders(self) -> None:
        """Makes private any folder of its own that the bot has put on `sys.path`."""
        for entry in [entry for entry in sys.path if entry not in self._path]:
            if (folder := Path(entry).resolve()).is_relative_to(self.root):
                sys.path.remove(entry)
                self._search.append(str(folder))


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
