"""The choices that decide a run's results, and their limits."""

import math
import operator
import random
from typing import Any, NamedTuple, SupportsFloat

from cardsim.core.game import Game, Size
from cardsim.errors import UsageError
from cardsim.games import find_game

MOST_GAMES = 10_000_000_000
MOST_WORKERS = 256
DEFAULT_MOVE_TIME = 10.0
DEFAULT_MARGIN = 0.005
COMPARE_CAP = 2_000_000


class Settings(NamedTuple):
    """With the bots, these fix every byte of a run's CSVs."""

    game: str
    players: int
    hand_size: int
    decks: int
    games: int  # In a gauntlet, for each entrant.
    seed: int
    on_fault: str = "stop"
    move_time: float = DEFAULT_MOVE_TIME
    isolate: bool = False
    margin: float | None = None  # Only a comparison has one.

    @property
    def rules(self) -> Game:
        """The game."""
        return find_game(self.game)

    @property
    def size(self) -> Size:
        """The shape of its deal."""
        return self.rules.size(self.players, self.hand_size, self.decks)

    def with_games(self, games: int) -> "Settings":
        """The settings for a --games. A comparison splits it between its bots, in whole deals."""
        if self.margin is None:
            return self._replace(games=bounded("games", games, 1, MOST_GAMES))
        deals = bounded("games", games, 2 * self.players, MOST_GAMES) // (2 * self.players)
        return self._replace(games=deals * self.players)


def checked_settings(
    game: str,
    players: int,
    games: int,
    seed: int | None,
    hand_size: int | None = None,
    decks: int | None = None,
    on_fault: str = "stop",
    move_time: float = DEFAULT_MOVE_TIME,
    isolate: bool = False,
) -> Settings:
    """Settings with the defaults filled in. Raises UsageError for any that cannot be used."""
    rules = find_game(str(game))
    size = rules.size(
        whole("players", players),
        None if hand_size is None else whole("hand-size", hand_size),
        None if decks is None else whole("decks", decks),
    )
    if (policy := str(on_fault).lower()) not in ("stop", "forfeit"):
        raise UsageError(f"--on-fault must be stop or forfeit, not {on_fault!r}.")
    if not (isinstance(move_time, SupportsFloat) and 0 < float(move_time) < math.inf):
        raise UsageError(f"--move-time must be a number of seconds above 0, not {move_time}.")
    seed = fresh_seed() if seed is None else bounded("seed", seed, 0, 2**128 - 1)
    games = bounded("games", games, 1, MOST_GAMES)
    return Settings(rules.name, *size, games, seed, policy, float(move_time), bool(isolate))


def fresh_seed() -> int:
    """A seed that is short enough to type."""
    return random.SystemRandom().randrange(10**9)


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
