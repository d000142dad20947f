"""A user's game as a run knows it: enough to report on it without running any of its code."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from cardsim.core.game import Game, Size
from cardsim.core.options import Chosen, Value
from cardsim.games import KNOWN
from cardsim.games.custom.files.loading import load, source_of
from cardsim.games.custom.files.source import Kind, Source
from cardsim.usercode.silence import silenced

RANDOM_GAMES = 200  # Their scores stand in for the least and the most that the rules allow.


class OwnGame(Struct, frozen=True):
    """Where the game came from, and what it said of itself at the run's table."""

    key: str
    title: str
    score_name: str

    kind: Kind  # These are the fields of its Source.
    given: str
    root: str
    file: str
    class_name: str
    hashes: dict[str, str]

    usual: tuple[int, int]  # The hand size and the decks, unless others are asked for.
    options: dict[str, Value]  # These are the fields of its Size.
    team: Annotated[int, Meta(ge=1)]
    lowest_wins: bool
    by: Literal["wins", "score"]
    spread: int
    extremes: tuple[int, int] = (0, 0)  # Of the random games. Only a run by score plays them.

    code: dict[str, bytes] = {}  # This is not saved in run.json.

    @property
    def source(self) -> Source:
        """What loads it."""
        return Source(self.kind, self.given, self.root, self.file, self.class_name, self.code)

    @property
    def rules(self) -> Game:
        """The game, which is loaded if this process does not have it yet."""
        return KNOWN.get(self.key) or load(self.source)

    def size(self, players: int, hand_size: int, decks: int) -> Size:
        """The Size. Only if the game is loaded here is it one that can be dealt."""
        options = tuple(self.options.items())
        if self.code and self.key in KNOWN:
            size = _size(self.key, players, hand_size, decks, options)
        else:
            facts = self.team, self.lowest_wins, self.by, self.spread
            size = Size(players, hand_size, decks, options, *facts)
        return size._replace(extremes=self.extremes)


def described(game: Game, size: Size) -> OwnGame | None:
    """What a run knows of a game at that size, unless it is a shipped one."""
    if (source := source_of(game)) is None:
        return None
    return OwnGame(
        key=game.key,
        title=game.words.title,
        score_name=size.score_name or game.score_name,
        **source._asdict(),
        hashes=source.hashes,
        usual=(game.hand_sizes(size.players, game.decks[0])[0], game.decks[0]),
        options=size.rules,
        team=size.team,
        lowest_wins=size.lowest_wins,
        by=size.by,
        spread=size.spread,
    )


@lru_cache(maxsize=64)  # It runs the game's code.
def _size(key: str, players: int, hand_size: int, decks: int, options: Chosen) -> Size:
    with silenced():
        return KNOWN[key].size(players, hand_size, decks, dict(options))
