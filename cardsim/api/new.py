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
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.runs.opening import open_game
from cardsim.usercode.silence import silenced


def new(file: str | os.PathLike[str], *, game: GameLike | None = None, rules: bool = False) -> Path:
    """Writes a short working bot for `game`, named after its file, and returns the file's path.

    With `rules` it writes a small game instead.
    """
    if rules and game is not None:
        raise UsageError("--rules writes a game, and --game a bot for one. Use only one of them.")
    path, example = typed_path(file), "mygame.py" if rules else "mybot.py"
    if not path.name or path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, such as {path / example}.")
    if path.suffix.lower() != ".py":
        path = path.with_name(f"{path.name}.py")
    if path.stem in ("cardsim", "random"):
        raise UsageError(f"{path.name} would hide Python's own {path.stem}. Choose another name.")
    if rules:
        code = starter_game(_class_name(path.stem) or "MyGame")
    else:
        opened = open_game(DEFAULT_GAME if game is None else game)
        with silenced():
            code = starter_bot(_class_name(path.stem) or "MyBot", opened)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as output:
            output.write(code)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
    return path


def _class_name(stem: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", stem))
    name = "".join(word[0].upper() + word[1:] for word in words)
    usable = name.isidentifier() and not keyword.iskeyword(name) and name not in cardsim.__all__
    return name if usable else ""
