"""`cardsim.new`."""

import keyword
import os
import re
import string
import unicodedata
from importlib import resources
from pathlib import Path

import cardsim
from cardsim.commands import typed_path
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, find_game


def new(file: str | os.PathLike[str], *, game: str = DEFAULT_GAME) -> Path:
    """Writes a short working bot, named after its file, and returns the file's path."""
    starter = resources.files("cardsim.bots.starters") / f"{find_game(game).name}.txt"
    template = starter.read_text("utf-8")
    path = typed_path(file)
    if not path.name or path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, such as {path / 'mybot.py'}.")
    if path.suffix.lower() != ".py":
        path = path.with_name(f"{path.name}.py")
    if path.stem in ("cardsim", "random"):
        raise UsageError(f"{path.name} would hide Python's own {path.stem}. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as output:
            output.write(string.Template(template).substitute(name=_class_name(path.stem)))
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another name.") from None
    return path


def _class_name(stem: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", stem))
    name = "".join(word[0].upper() + word[1:] for word in words)
    usable = name.isidentifier() and not keyword.iskeyword(name) and name not in cardsim.__all__
    return name if usable else "MyBot"
