"""What an isolated bot may import from outside the installed folders.

A folder on the import path may also hold grades, rivals and runs. So a bot is never given the
folder, but only the libraries in it.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.machinery import all_suffixes
from pathlib import Path

from cardsim.bots.files import RECORDS
from cardsim.bots.python.sources import looks_like_a_bot
from cardsim.usercode.installed import is_installed

_METADATA = (".dist-info", ".egg-info")
_OF_CARDS = re.compile(rb"\b(cardsim|view|legal)\b")  # Any library may have a method `discard`.


def import_path() -> list[str]:
    """Our import path, less the folder of the user's script."""
    package = Path(__file__).parents[3]
    own = [] if sys.flags.safe_path else sys.path[:1]
    return [entry for entry in sys.path if entry and (entry not in own or Path(entry) == package)]


class Libraries:
    """Those that there are when the first bot asks."""

    def for_bot(self, root: Path, program: str | None) -> list[Path]:
        """What a bot that was entered from `root` must read: libraries, and its interpreter."""
        declared, plain = self._found
        paths = declared + [path for path in plain if not root.is_relative_to(path.parent)]
        if found := program and shutil.which(program):
            for path in (Path(found).absolute(), Path(found).resolve()):
                in_a_prefix = path.parent.name in ("bin", "shims") and not is_installed(path.parent)
                prefix = path.parents[1] if in_a_prefix else path
                paths += [prefix] * (not _is_private(prefix))
        return [path for path in paths if not root.is_relative_to(path)]

    @cached_property
    def _found(self) -> tuple[list[Path], list[Path]]:
        """The libraries that an installer has declared, and those that only look like one."""
        declared, plain = list(_redirected()), []
        folders = dict.fromkeys(Path(entry).resolve() for entry in import_path())
        others = [folder for folder in folders if not is_installed(folder)]
        editable = {name for folder in folders for name in _editable(folder)} if others else set()
        for folder in others:
            with suppress(OSError):
                if folder.is_file():  # A zipped library.
                    declared.append(folder)
                    continue
                paths = sorted(folder.iterdir())
                names = {name for path in paths if path.suffix in _METADATA for name in _tops(path)}
                listed = [p for p in paths if p.name in names or _module(p) in names | editable]
                declared += listed
                plain += _plain_libraries(folder, [path for path in paths if path not in listed])
        return list(filter(_is_safe, declared)), list(filter(_is_safe, plain))


def link_into(shelf: Path, readable: list[str]) -> None:
    """Swaps each folder of the import path, which a bot cannot list, for one of links."""
    linked = []
    for place, entry in enumerate(sys.path):
        folder = os.path.realpath(entry)
        if paths := {Path(path) for path in readable if path.rpartition(os.sep)[0] == folder}:
            (links := shelf / str(place)).mkdir(parents=True)
            for path in paths:
                (links / path.name).symlink_to(path)
            sys.path[place] = str(links)
            linked.append(str(links))
    if linked:
        os.environ["PYTHONPATH"] = os.pathsep.join(linked)


def _redirected() -> Iterator[Path]:
    """The editable installs that setuptools finds without the import path."""
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            for path in getattr(module, "MAPPING", {}).values():
                yield from filter(Path.exists, (Path(path), Path(f"{path}.py")))


def _editable(folder: Path) -> Iterator[str]:
    """The names that the editable installs of a folder provide."""
    for origin in folder.glob("*.dist-info/direct_url.json"):
        with suppress(OSError):
            if b'"editable"' in origin.read_bytes():
                yield origin.parent.name.partition("-")[0].lower()
                yield from _tops(origin.parent)


def _tops(metadata: Path) -> Iterator[str]:
    """The names of what a distribution has put beside its metadata, and of that too."""
    yield metadata.name
    for listing in ("top_level.txt", "RECORD"):
        with suppress(OSError):
            for line in (metadata / listing).read_text("utf-8", "replace").splitlines():
                if (name := line.partition(",")[0].partition("/")[0]) != "__pycache__":
                    yield name


def _module(path: Path) -> str | None:
    """The name by which a file or a folder would be imported."""
    name, dot, ending = path.name.partition(".")
    return name if dot + ending in all_suffixes() or (not dot and path.is_dir()) else None


def _plain_libraries(folder: Path, paths: list[Path]) -> list[Path]:
    """Modules and packages, unless they may be the user's own work or the helpers of a bot."""
    if _is_private(folder) or any(map(_is_a_bot, paths)):
        return []
    modules = [path for path in paths if _module(path) and not RECORDS.search(path.name.lower())]
    return [
        path
        for path in modules
        if path.is_file()
        or ((path / "__init__.py").is_file() and not any(map(_is_a_bot, path.rglob("*.py"))))
    ]


def _is_a_bot(path: Path) -> bool:
    """Whether a file holds a Python bot, or speaks the line protocol."""
    with suppress(OSError):
        code = path.read_bytes() if path.suffix.lower() == ".py" and path.is_file() else b""
        if _OF_CARDS.search(code):
            is_a_program = b"protocol" in code and b"legal" in code and b"stdin" in code
            return is_a_program or b"cardsim.strategies" in code or looks_like_a_bot(code)
    return False


def _is_private(folder: Path) -> bool:
    private = Path.cwd(), Path.home().resolve() / ".local" / "share", Path(__file__), Path("/proc")
    return any(each.is_relative_to(folder.resolve()) for each in private)


def _is_safe(path: Path) -> bool:
    """Whether a library has neither the user's folders nor a run in it."""
    return is_installed(path) or not (_is_private(path) or any(path.rglob("run.json")))
