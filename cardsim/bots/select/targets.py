"""What a STRATEGY points to, and whether that is other people's code."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from cardsim.bots.entrant import kebab
from cardsim.bots.python.classes import Entry
from cardsim.bots.remote.protocol import split_command
from cardsim.bots.select.spec import PROGRAM, Spec, is_archive, is_notebook, parse
from cardsim.bots.shipped import shipped_files
from cardsim.commands import command, typed_path
from cardsim.core.game import Game
from cardsim.core.player import Player
from cardsim.errors import UsageError, suggest
from cardsim.games import GAMES
from cardsim.games.custom.files.loading import option_for
from cardsim.usercode.installed import is_installed

type Strategy = str | os.PathLike[str] | type[Player] | Entry


@dataclass(frozen=True)
class HandedIn:
    """A STRATEGY for one bot of somebody else's, who owns all that is in its folder."""

    folder: Path
    source: str  # The bot's file, from that folder.
    class_name: str = ""
    label: str = ""

    def __fspath__(self) -> str:
        return str(self.folder / self.source)

    __str__ = __fspath__


class Target(NamedTuple):
    """A STRATEGY, found."""

    kind: Literal["shipped", "file", "folder", "archive", "submission", "program"]
    spec: Spec
    name: str  # A shipped name or a command.
    paths: list[Path]  # Where it is. For a program, what its command names, the main file first.


def locate(game: Game, strategy: str | os.PathLike[str]) -> Target:
    """The target of a STRATEGY that is not a class."""
    if not isinstance(strategy, str | os.PathLike):
        raise UsageError(
            f"Pass a STRATEGY string or a Player class itself, not a {type(strategy).__name__}. "
            "For a class with parameters, pass cardsim.Entry(Bot, name=value)."
        )
    if isinstance(strategy, HandedIn):
        spec = Spec(strategy.source, strategy.label, strategy.class_name)
        return Target("submission", spec, "", [strategy.folder.resolve()])
    spec = parse(strategy) if isinstance(strategy, str) else Spec(os.fspath(strategy))
    name = kebab(spec.target).replace(" ", "-")
    path = typed_path(spec.target)
    if spec.target.startswith(PROGRAM):
        command = spec.target.removeprefix(PROGRAM).strip()
        return Target("program", spec, command, _named_by(command))
    if name == "default" or name in shipped_files(game):
        return Target("shipped", spec, name, [])
    is_folder = bool(spec.target) and path.is_dir()
    if not (is_folder or path.is_file()):
        raise UsageError(_unknown(game, spec.target, name))
    if is_folder or is_archive(path):
        if spec.class_name:
            raise UsageError(f"{path} is a folder. ::{spec.class_name} needs a file before it.")
        return Target("folder" if is_folder else "archive", spec, "", [path])
    if path.suffix.lower() != ".py" and not is_notebook(path):
        raise UsageError(f'{path} is not a .py file. To run a program, write "exec:COMMAND".')
    return Target("file", spec, "", [path.parent.resolve() / path.name])


def kind_in(game: Game, strategy: Strategy) -> str | None:
    """The kind of a STRATEGY's target in a game. None for a class, or if there is no target."""
    with suppress(UsageError):
        return None if isinstance(strategy, type | Entry) else locate(game, strategy).kind
    return None


def has_others_code(targets: Sequence[Target]) -> bool:
    """Whether there is a folder, an archive, or bots from more than one folder."""
    folders = {path.parent for each in targets for path in each.paths[:1]}
    return len(folders) > 1 or any(t.kind in ("folder", "archive", "submission") for t in targets)


def _named_by(command: str) -> list[Path]:
    """The user's files and folders in a command. `java Bot` and `python -m bot` drop a suffix."""
    try:
        program, *arguments = split_command(command)
    except ValueError:
        raise UsageError(f"exec:{command} needs a command, with its quotes closed.") from None
    words = [word.rpartition("=")[2] or word for word in arguments if word] + [program]
    words += (word + suffix for word in arguments for suffix in (".py", ".js", ".class"))
    found = [Path(os.path.abspath(word)) for word in words if os.path.exists(word)]  # noqa: PTH100, PTH110
    own = [path for path in found if not (is_installed(path) or Path.cwd().is_relative_to(path))]
    return sorted(own, key=Path.is_dir)


def _unknown(game: Game, target: str, name: str) -> str:
    if "/" in target or "\\" in target or target.lower().endswith((".py", ".ipynb", ".zip")):
        return f"There is no file or folder {target}. Check the path."
    listing = command("strategies", *["--game", option_for(game)] * bool(game.key))
    for other in GAMES.values():
        if name in shipped_files(other):
            if game.key:
                return f"{name} plays only the shipped {other.name}. `{listing}` lists your game's."
            return f"{name} plays {other.name}, not {game.name}. Add --game {other.name}."
    known = [*shipped_files(game), "default", *map(str, Path().glob("*.py"))]
    return f"There is no strategy {target!r}.{suggest(name, known)} `{listing}` lists them."
