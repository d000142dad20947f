"""Tells what a user wrote from what came installed."""

import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from cardsim import strategies

# The last answer of `users_modules`, after the modules that it was for.
_sorted_out: tuple[dict[str, ModuleType], list[ModuleType]] = {}, []


@cache
def installed_folders() -> list[Path]:
    """The folders of the system's programs, Python, its libraries and cardsim."""
    tops = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    folders = [Path(top, name) for top in tops for name in ("bin", "lib", "lib64", "libexec")]
    folders += map(Path, ("/usr/share", "/usr/local/share", "/nix/store", *strategies.__path__))
    folders += (Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))
    folders += (p for p in map(Path, sys.path) if p.name in ("site-packages", "dist-packages"))
    folders.append(Path(__file__).parents[1])
    found = {folder.resolve() for folder in folders if folder.is_dir()}
    return sorted(folder for folder in found if found.isdisjoint(folder.parents))


def is_installed(path: Path) -> bool:
    """Whether a file is one of theirs, and so no part of a bot or a game."""
    return any(map(path.resolve().is_relative_to, installed_folders()))


def users_modules() -> list[ModuleType]:
    """The imported modules that the user wrote, as opposed to installed."""
    global _sorted_out
    if (modules := sys.modules.copy()) != _sorted_out[0]:
        _sorted_out = modules, _users_among(modules)
    return list(_sorted_out[1])


def _users_among(modules: dict[str, ModuleType]) -> list[ModuleType]:
    installed = {top for top, each in modules.items() if "." not in top and _came_installed(each)}
    return [
        module
        for name, module in modules.items()
        if name.partition(".")[0] not in installed
        and isinstance(module, ModuleType)
        and (name == "__main__" or (vars(module).get("__file__") and not _came_installed(module)))
    ]


def _came_installed(module: Any) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and module.__name__ != "__main__" and _is_installed(file)


@cache
def _is_installed(file: str) -> bool:
    return is_installed(Path(file))
