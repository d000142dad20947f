"""One bot in a run: where its code is, and how it is reported."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

Kind = Literal["shipped", "file", "class", "program"]


class Entrant(NamedTuple):
    """Everything needed to load a bot, in any process."""

    kind: Kind
    source: str  # A shipped name, a path below `root`, a class's name or a command.
    root: str = ""  # The folder that was given, or the one that a command runs in.
    class_name: str = ""
    parameters: Mapping[str, Any] = {}
    label: str = ""
    entries: int = 1  # How many times it was entered.
    opponent: bool = False  # It fills the tables of a gauntlet, and is not ranked.
    failure: str = ""  # Why it could not be loaded, if it could not.
    hashes: Mapping[str, str] = {}  # Of its code, by path below `root`.
    data: Mapping[str, str] = {}  # The same for the other files that it opens as it loads.
    # The rest is not saved in run.json.
    code: Mapping[str, bytes] = {}  # Read once, so that editing a file cannot change a run.
    player: Any = None  # A class given to the library, or its pickle.

    @property
    def ours(self) -> bool:
        """Whether this is a shipped bot, which needs no guarding."""
        return self.kind == "shipped"

    @property
    def ranked(self) -> bool:
        """Whether it plays and has a place in the ranking."""
        return not (self.opponent or self.failure)

    def with_code(self, code: Mapping[str, bytes]) -> "Entrant":
        """The entrant with this code and its hashes."""
        hashes = {name: fingerprint(code[name]) for name in sorted(code)}
        return self._replace(code=code, hashes=hashes)

    def path(self) -> Path:
        """The file of a bot that has one."""
        return Path(self.root, self.source)


def fingerprint(code: bytes) -> str:
    """A hash that ignores line ends, which git changes between systems."""
    return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()


def kebab(name: str) -> str:
    """`MyMCTSBot` as `my-mcts-bot`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name)
    return spaced.replace("_", "-").strip("-").lower()
