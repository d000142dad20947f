"""The choices that decide a run's results, and their limits."""

import math
import operator
import random
from typing import Any, Literal, SupportsFloat

from msgspec import Struct
from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.core.game import Game, Size
from cardsim.core.options import Rule, Value
from cardsim.errors import UsageError
from cardsim.games import find_game

MOST_GAMES = 10_000_000_000
MOST_WORKERS = 256
DEFAULT_MOVE_TIME = 10.0
DEFAULT_LOAD_TIME = 30.0
DEFAULT_MEMORY = 1024
DEFAULT_MARGIN = 0.005
ISOLATED_TIME_BUDGET = 0.25
COMPARE_CAP = 2_000_000

MeasureName = Literal["wins", "score", "margin"]


class Settings(Struct, frozen=True):
    """With the bots, these fix every byte of a run's CSVs."""

    game: str
    players: int
    hand_size: int
    decks: int
    games: int  # In a gauntlet, for each entrant.
    seed: int
    on_fault: Literal["stop", "forfeit"] = "stop"
    move_time: float = DEFAULT_MOVE_TIME
    load_time: float = DEFAULT_LOAD_TIME
    time_budget: float | None = None
    memory: int = DEFAULT_MEMORY
    isolate: bool = False  # This and the next are as asked. Each entrant has what came of them.
    trust: bool = False
    margin: float | None = None  # Only a comparison has one.
    rule: dict[str, Value] = {}  # The options that differ from the game's defaults.
    by: Literal["wins", "score"] = "wins"
    relative_margin: bool = False  # Whether `margin` is a share of the range of the run's scores.

    @property
    def rules(self) -> Game:
        """The game."""
        return find_game(self.game)

    @property
    def size(self) -> Size:
        """The shape of its deal."""
        return self.rules.size(self.players, self.hand_size, self.decks, self.rule)

    @property
    def measure(self) -> MeasureName:
        """What ranks the entrants. Partners' scores count as a margin over the other side."""
        return "margin" if self.by == "score" and self.size.team > 1 else self.by

    def with_margin(self, margin: float | None) -> "Settings":
        """The settings of a comparison. Scores have no usual size, so their default is a share."""
        if margin is None:
            return replace(self, margin=DEFAULT_MARGIN, relative_margin=self.by == "score")
        return replace(self, margin=_margin(margin, self.by), relative_margin=False)

    def budget_of(self, entrant: Entrant) -> float:
        """The seconds that an entrant may think in an average game."""
        usual = ISOLATED_TIME_BUDGET if entrant.isolated else math.inf
        return math.inf if entrant.ours else self.time_budget or usual

    def with_games(self, games: int) -> "Settings":
        """The settings for a --games. A comparison splits it between its bots, in whole deals."""
        if self.margin is None:
            return replace(self, games=bounded("games", games, 1, MOST_GAMES))
        sides = self.size.sides
        deals = bounded("games", games, 2 * sides, MOST_GAMES) // (2 * sides)
        return replace(self, games=deals * sides)


def checked_settings(
    game: str,
    players: int,
    games: int,
    seed: int | None,
    hand_size: int | None = None,
    decks: int | None = None,
    on_fault: str = "stop",
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    time_budget: float | None = None,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    margin: float | None = None,
    rule: Rule = (),
    by: str | None = None,
    relative_margin: bool = False,
) -> Settings:
    """Settings with the defaults filled in. Raises UsageError for any that cannot be used."""
    rules = find_game(str(game))
    size = rules.size(
        whole("players", players),
        None if hand_size is None else whole("hand-size", hand_size),
        None if decks is None else whole("decks", decks),
        rule,
    )
    policy: Any = str(on_fault).lower()
    if policy not in ("stop", "forfeit"):
        raise UsageError(f"--on-fault must be stop or forfeit, not {on_fault!r}.")
    if isolate and trust:
        raise UsageError("--isolate and --trust are opposites. Choose one.")
    measure: Any = size.by if by is None else str(by).lower()
    if measure not in ("wins", "score"):
        raise UsageError(f"--by must be wins or score, not {by!r}.")
    return Settings(
        rules.name,
        *size[:3],
        games=bounded("games", games, 1, MOST_GAMES),
        seed=fresh_seed() if seed is None else bounded("seed", seed, 0, 2**128 - 1),
        on_fault=policy,
        move_time=_seconds("move-time", move_time),
        load_time=_seconds("load-time", load_time),
        time_budget=None if time_budget is None else _seconds("time-budget", time_budget),
        memory=bounded("memory", memory, 64, 10**7),
        isolate=bool(isolate),
        trust=bool(trust),
        margin=None if margin is None else _margin(margin, measure),
        rule={o.name: v for o in rules.options if (v := size.rules[o.name]) != o.default},
        by=measure,
        relative_margin=relative_margin,
    )


def fresh_seed(secret: bool = False) -> int:
    """A seed that is short enough to type, or else too long for a bot to search for."""
    return random.SystemRandom().randrange(*(2**127, 2**128) if secret else (10**9,))


def whole(option: str, value: Any) -> int:
    """The value as an int. It may be a NumPy integer, or a float such as 1e6."""
    try:
        return operator.index(int(value) if isinstance(value, float) and value % 1 == 0 else value)
    except TypeError:
        raise UsageError(f"--{option} must be a whole number, not {value!r}.") from None


def bounded(option: str, value: Any, least: int, most: int) -> int:
    """The value as an int within limits."""
    if not least <= (number := whole(option, value)) <= most:
        raise UsageError(f"--{option} must be from {least:,} to {most:,}, not {number:,}.")
    return number


def _margin(value: Any, by: str) -> float:
    if by == "score":
        if not (isinstance(value, int | float) and 0 <= value < 2**32):
            raise UsageError(f"--margin must be a difference in score, 0 or more, not {value}.")
    elif not (isinstance(value, int | float) and 0 <= value < 1):
        raise UsageError(f"--margin must be from 0 to below 1, not {value}. One point is 0.01.")
    return float(value)


def _seconds(option: str, value: Any) -> float:
    if not (isinstance(value, SupportsFloat) and 0 < float(value) < math.inf):
        raise UsageError(f"--{option} must be a number of seconds above 0, not {value}.")
    return float(value)
