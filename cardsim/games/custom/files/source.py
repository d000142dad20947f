"""The code of a user's game, in a form that can be sent anywhere and kept."""

import hashlib
from pathlib import Path
from typing import Literal, NamedTuple

from cardsim.usercode.reading import fingerprint

Kind = Literal["file", "package", "class"]

PICKLE = "game.pickle"


class Source(NamedTuple):
    """All that is needed to load a game, in any process. It is read once and never changes."""

    kind: Kind
    given: str  # What follows --game. For a class, its name.
    root: str  # The folder that the files were read from.
    file: str  # The game's own file, by its path from there.
    class_name: str  # Empty for the only game in the file.
    code: dict[str, bytes]  # That file and those that it imports, or else the class's pickle.

    @property
    def hashes(self) -> dict[str, str]:
        """Of each file."""
        return {name: fingerprint(self.code[name]) for name in sorted(self.code)}

    @property
    def package(self) -> str:
        """The name under which its modules are loaded, which follows from their contents."""
        return f"cardsim_game_{hashlib.sha256(repr(self.hashes).encode()).hexdigest()[:16]}"

    @property
    def path(self) -> Path:
        """Where the game's own file was."""
        return Path(self.root, self.file)


def module_of(file: str) -> str:
    """`games/briscola.py` as `games.briscola`."""
    stem = file.removesuffix(".py").removesuffix("/__init__")
    return stem.replace(".", "_").replace("/", ".")
