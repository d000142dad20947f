"""From what a user gives as the game to its code: a file, a class or an installed package's."""

import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

from cardsim.commands import typed_path
from cardsim.core.arguments import shown
from cardsim.errors import UsageError, suggest
from cardsim.games import GAMES, plain_name
from cardsim.games.custom.files.loading import checked_class
from cardsim.games.custom.files.source import PICKLE, Source
from cardsim.usercode.pickling import by_value
from cardsim.usercode.reading import with_helpers

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "cardsim.games"


def find_source(given: object) -> Source:
    """The code of a game that is not a shipped one. None of it is run."""
    if isinstance(given, type):
        return _of_class(given)
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"game must be a name, a file or a class, not {shown(given)}.")
    text = os.fsdecode(given)
    file, _, class_name = text.partition("::")
    path = typed_path(file)
    if isinstance(given, str) and path.name == text and path.suffix.lower() != ".py":
        if point := installed_games().get(plain_name(text)):
            return _of_package(point)
        raise _unknown(text)
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise UsageError(f"{path} {cause}. Give --game the Python file that has the game.")
    if path.suffix.lower() != ".py":
        raise UsageError(f"{path} is not a Python file. Put the game in one that ends in .py.")
    return read_source(Source("file", text, str(path.parent.resolve()), path.name, class_name, {}))


def read_source(source: Source) -> Source:
    """The game with its files as they are now."""
    root, top = Path(source.root), source.file.partition("/")[0].removesuffix(".py")
    # Beside an installed package lie all the other libraries.
    follow: Callable[[str], bool] = top.__eq__ if source.kind == "package" else _may_be_a_helper
    starts = (root / folder / "__init__.py" for folder in Path(source.file).parents[:-1])
    try:
        code = with_helpers([source.path, *filter(Path.is_file, starts)], [root], follow)
    except OSError as error:
        cause = f"{error.filename} cannot be read ({error.strerror})"
        raise UsageError(f"{cause}. The game needs it.") from None
    inside = [path for path in code if path.is_relative_to(root)]
    return source._replace(code={p.relative_to(root).as_posix(): code[p] for p in inside})


def installed_games() -> dict[str, EntryPoint]:
    """What installed packages offer, by name. None can take the name of a shipped game."""
    from importlib.metadata import entry_points

    offered = {plain_name(point.name): point for point in entry_points(group=GROUP)}
    return {name: offered[name] for name in sorted(offered.keys() - GAMES.keys())}


def _may_be_a_helper(name: str) -> bool:
    return name != "cardsim" and name not in sys.stdlib_module_names


def _of_class(game: type) -> Source:
    name = checked_class(game).__name__
    try:
        return Source("class", name, "", PICKLE, name, {PICKLE: by_value(game)})
    except Exception as error:
        raise UsageError(
            f"{name} cannot be copied for a run ({error}). Put it in a file and pass the path."
        ) from None


def _of_package(point: EntryPoint) -> Source:
    module, _, class_name = (part.strip() for part in point.value.partition(":"))
    top, *below = module.split(".")
    spec = importlib.util.find_spec(top) if top.isidentifier() else None
    for part in below:  # Not by the full name, which would import the packages above it.
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    if not (spec and spec.origin and spec.origin.endswith(".py")):
        raise UsageError(
            f"The installed game {point.name} is said to be in {module}, which is not a Python "
            "file here. Install its package again."
        )
    path = Path(spec.origin)
    root = path.parents[len(below) + (path.name == "__init__.py")]
    file = path.relative_to(root).as_posix()
    return read_source(Source("package", plain_name(point.name), str(root), file, class_name, {}))


def _unknown(name: str) -> UsageError:
    if Path(f"{name}.py").is_file():
        return UsageError(f"There is no game {name!r}. For the file, write {name}.py.")
    names = [*GAMES, *installed_games()]
    return UsageError(
        f"There is no game {name!r}.{suggest(plain_name(name), names)} "
        f"The games are {', '.join(names)}. For one of your own, give its .py file."
    )
