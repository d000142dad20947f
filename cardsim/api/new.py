"""`cardsim.new`."""

import keyword
import os
import re
import unicodedata
from pathlib import Path

import cardsim
from cardsim.bots.starters import starter_bot, starter_game
from cardsim.commands import typed_path
from cardsim.errors import UsageError
from cardsim.games import GameLike
from cardsim.runs.opening import open_game
from cardsim.usercode.silence import silenced


def new(file: str | os.PathLike[str], *, game: GameLike | None = None, rules: bool = False) -> Path:
    """Writes a short working bot for `game`, named after its file, and returns the file's path.

    With `rules` it writes a small game instead.
    """
    if rules and game is not None:
        raise UsageError("--rules writes a game, and --game a bot for one. Use only one of them.")
    path = free_path(file, "mygame.py" if rules else "mybot.py")
    if rules:
        return write_new(path, starter_game(class_name(path) or "MyGame"))
    opened = open_game(game)
    with silenced():
        code = starter_bot(class_name(path) or "MyBot", opened)
    return write_new(path, code)


def free_path(file: str | os.PathLike[str], example: str) -> Path:
    """The path of a Python file that is still to be written."""
    path = typed_path(file)
    if not path.name or path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, such as {path / example}.")
    if path.suffix.lower() != ".py":
        path = path.with_name(f"{path.name}.py")
    if path.stem in ("cardsim", "random"):
        raise UsageError(f"{path.name} would hide Python's own {path.stem}. Choose another name.")
    return path


def write_new(path: Path, code: str) -> Path:
    """Writes a file, unless there is one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as output:
            output.write(code)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
    return path


def class_name(path: Path) -> str:
    """The name for the class in a file, or nothing if the file's own would not do."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", path.stem))
    name = "".join(word[0].upper() + word[1:] for word in words)
    usable = name.isidentifier() and not keyword.iskeyword(name) and name not in cardsim.__all__
    return name if usable else ""
