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

    @property
    def rules(self) -> Game:
        """The game."""
        return find_game(self.game)

    @property
    def size(self) -> Size:
        """The shape of its deal."""
        return self.rules.size(self.players, self.hand_size, self.decks, self.rule)

    def budget_of(self, entrant: Entrant) -> float:
        """The seconds that an entrant may think in an average game."""
        usual = ISOLATED_TIME_BUDGET if entrant.isolated else math.inf
        return math.inf if entrant.ours else self.time_budget or usual

    def with_games(self, games: int) -> "Settings":
        """The settings for a --games. A comparison splits it between its bots, in whole deals."""
        if self.margin is None:
            return replace(self, games=bounded("games", games, 1, MOST_GAMES))
        deals = bounded("games", games, 2 * self.players, MOST_GAMES) // (2 * self.players)
        return replace(self, games=deals * self.players)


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
    if not (margin is None or (isinstance(margin, int | float) and 0 <= margin < 1)):
        raise UsageError(f"--margin must be from 0 to below 1, not {margin}. One point is 0.01.")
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
        margin=None if margin is None else float(margin),
        rule={o.name: v for o in rules.options if (v := size.rules[o.name]) != o.default},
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


def _seconds(option: str, value: Any) -> float:
    if not (isinstance(value, SupportsFloat) and 0 < float(value) < math.inf):
        raise UsageError(f"--{option} must be a number of seconds above 0, not {value}.")
    return float(value)
