"""One bot in a run: where its code is, and how it is reported."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from cardsim.core.encoding import VERSION
from cardsim.core.player import MOST_ROWS
from cardsim.usercode.reading import fingerprint

Kind = Literal["shipped", "file", "class", "program"]
Count = Annotated[int, Meta(ge=0)]

MOST_ENTRANTS = 1_000
WRITTEN = ""  # In place of the hash of a file that the bot writes, such as a log.


class Entrant(Struct, frozen=True):
    """Everything needed to load a bot, in any process."""

    kind: Kind
    source: str  # A shipped name, a path below `root`, a class's name or a command.
    root: str = ""  # The folder or archive that was given, or else the folder that it runs in.
    class_name: str = ""  # For a program, the first file that its command names.
    parameters: dict[str, Any] = {}
    label: str = ""
    entries: Annotated[int, Meta(ge=0, le=MOST_ENTRANTS)] = 1  # How many times it was entered.
    opponent: bool = False  # It fills the tables of a gauntlet, and is not ranked.
    failure: str = ""  # Why it could not be loaded, if it could not.
    isolated: bool = False  # It is confined, in processes of its own.
    apart: bool = False  # It is trusted, but has processes of its own all the same.
    hashes: dict[str, str] = {}  # Of its code, by path from `root`.
    data: dict[str, str] = {}  # The same for its other files.
    copy: str = ""  # Where the run folder keeps those files.
    batch_size: Annotated[int, Meta(ge=0, le=MOST_ROWS)] = 0  # Only a PolicyPlayer has one.
    encoding: Count = 0  # The version that a PolicyPlayer was shown.
    flights: bool = False  # Whether it plays in flights. In a run of cardsim 3.0, it did not.
    # The rest is not saved in run.json.
    was_isolated: bool = False  # In the run, though it is trusted in this replay.
    code: dict[str, bytes] = {}  # Read once, so that editing a file cannot change a run.
    player: Any = None  # A class given to the library, or its pickle.
    model: Any = None  # The instance of a live PolicyPlayer, so that it is made only once.
    snapshot: str = ""  # A temporary folder that stands in for `root`.

    @property
    def ours(self) -> bool:
        """Whether this is a shipped bot, which needs no guarding."""
        return self.kind == "shipped"

    @property
    def ranked(self) -> bool:
        """Whether it plays and has a place in the ranking."""
        return not (self.opponent or self.failure)

    @property
    def remote(self) -> bool:
        """Whether it plays in processes of its own."""
        return (self.kind == "program" or self.isolated or self.apart) and not self.failure

    @property
    def is_kept_to_a_seat(self) -> bool:
        """Whether a model's seats at one table must not share batches."""
        return self.isolated or self.was_isolated

    @property
    def shares_a_process(self) -> bool:
        """Whether it is a user's bot that plays in the process of the engine."""
        return not (self.ours or self.remote or self.failure)

    @property
    def live(self) -> bool:
        """Whether it is a class of the caller's, and not a pickled copy of one."""
        return isinstance(self.player, type)

    @property
    def folder(self) -> Path:
        """Where its files are read from."""
        return Path(self.snapshot or self.root)

    @property
    def home(self) -> Path:
        """The current directory when it plays."""
        return (self.folder / self.source).parent if self.kind == "file" else self.folder

    def with_code(self, code: Mapping[str, bytes]) -> Entrant:
        """The entrant with this code and its hashes."""
        hashes = {name: fingerprint(code[name]) for name in sorted(code)}
        return replace(self, code=dict(code), hashes=hashes)

    def as_policy(self, batch_size: int) -> Entrant:
        """The entrant as a PolicyPlayer with that many rows, unless there are none."""
        is_one = batch_size > 0
        return replace(self, batch_size=batch_size, encoding=VERSION * is_one, flights=is_one)

    def path(self) -> Path:
        """The original file of a bot that has one."""
        return Path(self.root, self.source)


UNSAVED = ("was_isolated", "code", "player", "model", "snapshot")


def kebab(name: str) -> str:
    """`MyMCTSBot` as `my-mcts-bot`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name)
    return spaced.replace("_", "-").strip("-").lower()
