"""Imports a game's files from memory, inside a package that no other code shares."""

import builtins
import importlib.util
import linecache
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cardsim.games.custom.files.source import Source, module_of


class GameModules:
    """The game's own module and its helpers. They import each other by their plain names."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._package = source.package
        self._files = {f"{self._package}.{module_of(file)}": file for file in source.code}
        self._builtins = vars(builtins) | {"__import__": self.plain_import}
        tops = {module_of(file).partition(".")[0] for file in source.code}
        self.names = tops - sys.stdlib_module_names - {"cardsim"}  # What `import` finds here.
        self.main = module_of(source.file).partition(".")[0]  # The one of those with the game.
        sys.meta_path.insert(0, self)

    def module(self, name: str) -> ModuleType:
        """One of the modules. Its code runs the first time."""
        # Unlike importlib's function, this leaves no frames of its own in a traceback.
        return __import__(f"{self._package}.{name}", fromlist=["__name__"])

    def plain_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """An `__import__` that looks among these modules first."""
        top = name.partition(".")[0]
        if level or top not in self.names:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self._package}.{top}"]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        """Finds a module by its private name."""
        if name in self._files:
            place = Path(self._source.root, file := self._files[name])
            loader = _Loader(name, str(place), self._source.code[file], self._builtins)
            return importlib.util.spec_from_file_location(name, place, loader=loader)
        if name.startswith(self._package) and any(n.startswith(f"{name}.") for n in self._files):
            return ModuleSpec(name, None, is_package=True)
        return None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, text: bytes, names: dict[str, Any]) -> None:
        super().__init__(name, path)
        self._text = text
        self._builtins = names

    def get_code(self, fullname: str | None) -> CodeType:
        code = compile(self._text, self.path, "exec", dont_inherit=True)
        # A traceback must quote these lines, whatever has become of the file.
        lines = [line.decode(errors="replace") + "\n" for line in self._text.splitlines()]
        linecache.cache[self.path] = len(self._text), None, lines, self.path
        return code

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)
