"""The choices that decide a run's results, and their limits."""

import math
import operator
import os
import random
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from functools import lru_cache
from typing import Any, Literal, SupportsFloat

from msgspec import Struct
from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.core.cards import Cards
from cardsim.core.game import Deal, Game, Size, span, usual_table
from cardsim.core.layout import read_layout
from cardsim.core.options import Rule, Value, typed
from cardsim.core.rng import Rng
from cardsim.errors import UsageError
from cardsim.games import GameLike, find_game
from cardsim.runs.own_game import OwnGame, described
from cardsim.usercode.silence import silenced

MOST_GAMES = 10_000_000_000
MOST_WORKERS = 256
DEFAULT_MOVE_TIME = 10.0
DEFAULT_LOAD_TIME = 30.0
DEFAULT_MEMORY = 1024
DEFAULT_MARGIN = 0.005
ISOLATED_TIME_BUDGET = 0.25
COMPARE_CAP = 2_000_000
DEFAULT_TRIALS = 60
DEFAULT_TRIAL_GAMES = 4_000
GRADED_GAMES = 1_000
GRADED_SECONDS = 0.5  # Those of `explain`, for each student.

MeasureName = Literal["wins", "score", "margin"]
Files = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


@lru_cache(maxsize=64)  # A run asks some twenty times.
def _size(game: str, players: int, hand_size: int, decks: int, *rule: tuple[str, Value]) -> Size:
    return find_game(game).size(players, hand_size, decks, dict(rule))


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
    own_game: OwnGame | None = None
    deal: str = ""  # What is fixed in every deal, as `read_layout` reads it.
    share: list[str] = []  # This and the next are as typed. Each entrant has what came of them.
    withhold: list[str] = []

    @property
    def rules(self) -> Game:
        """The game."""
        return self.own_game.rules if self.own_game else find_game(self.game)

    @property
    def size(self) -> Size:
        """The shape of its deal."""
        if self.own_game:
            return self.own_game.size(self.players, self.hand_size, self.decks)
        return _size(self.game, self.players, self.hand_size, self.decks, *self.rule.items())

    @property
    def dealing(self) -> Deal:
        """What deals the games."""
        return (
            self.rules.arrange(self.size, read_layout(self.deal)) if self.deal else self.rules.deal
        )

    @property
    def table(self) -> str:
        """The game in a few words: `hearts (to=100), 4 players`."""
        rules = ", ".join(f"{name}={typed(value)}" for name, value in self.rule.items())
        return f"{self.game}{f' ({rules})' * bool(rules)}, {self.players} players"

    @property
    def score_name(self) -> str:
        """What a score counts."""
        return self.size.score_name or (self.own_game or self.rules).score_name

    @property
    def game_option(self) -> str | None:
        """What follows --game in a command. No command can name a class."""
        if own := self.own_game:
            return None if own.kind == "class" else own.given
        return self.game

    @property
    def measure(self) -> MeasureName:
        """What ranks the entrants. Partners' scores count as a margin over the other side."""
        return "margin" if self.by == "score" and self.size.team > 1 else self.by

    def with_size(self, game: Game, size: Size) -> Settings:
        """The settings at another table, or for another version of a user's game."""
        shape = {"players": size.players, "hand_size": size.hand_size, "decks": size.decks}
        return replace(self, **shape, own_game=described(game, size))

    def with_margin(self, margin: float | None) -> Settings:
        """The settings of a comparison. Scores have no usual size, so their default is a share."""
        if margin is None:
            return replace(self, margin=DEFAULT_MARGIN, relative_margin=self.by == "score")
        return replace(self, margin=_margin(margin, self.by), relative_margin=False)

    def budget_of(self, entrant: Entrant) -> float:
        """The seconds that an entrant may think in an average game."""
        usual = ISOLATED_TIME_BUDGET if entrant.isolated else math.inf
        return math.inf if entrant.ours else self.time_budget or usual

    def with_games(self, games: int) -> Settings:
        """The settings for a --games. A comparison splits it between its bots, in whole deals."""
        if self.margin is None:
            return replace(self, games=bounded("games", games, 1, MOST_GAMES))
        sides = self.size.sides
        deals = bounded("games", games, 2 * sides, MOST_GAMES) // (2 * sides)
        return replace(self, games=deals * sides)


def checked_settings(
    game: GameLike,
    players: int | None,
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
    deal: str | None = None,
    share: Files = (),
    withhold: Files = (),
) -> Settings:
    """Settings with the defaults filled in. Raises UsageError for any that cannot be used."""
    rules = find_game(game)
    rule = list(rule) if isinstance(rule, Iterator) else rule
    layout = None if deal is None else read_layout(deal)
    with silenced() if rules.key else nullcontext():
        if layout and len(layout.hands) > 1:
            players = _players_for(rules, len(layout.hands), players)
        size = rules.size(
            _usual_players(rules, rule) if players is None else whole("players", players),
            None if hand_size is None else whole("hand-size", hand_size),
            None if decks is None else whole("decks", decks),
            rule,
        )
        if layout:
            size = size if hand_size is not None else with_hand_size(rules, size, layout.hand_size)
            others = (Cards(),) * (size.players - len(layout.hands))
            layout = layout._replace(hands=layout.hands + others)
            rules.arrange(size, layout)(size, Rng(0))
    asked: dict[str, Any] = {"on_fault": on_fault, "by": size.by if by is None else by}
    settings = Settings(
        rules.name,
        *size[:3],
        games=games,
        seed=fresh_seed() if seed is None else seed,
        move_time=move_time,
        load_time=load_time,
        time_budget=time_budget,
        memory=memory,
        isolate=bool(isolate),
        trust=bool(trust),
        margin=margin,
        rule={o.name: v for o in rules.options if (v := size.rules[o.name]) != o.default},
        own_game=described(rules, size),
        deal=layout.text(size.hand_size) if layout else "",
        share=typed_files("share", share),
        withhold=typed_files("withhold", withhold),
        **asked,
    )
    return within_limits(settings)


def _usual_players(game: Game, rule: Rule) -> int:
    with suppress(UsageError):  # Trying every table takes longer than a short run.
        return game.size(usual_table(list(game.seats)), rule=rule).players
    return usual_table(game.tables(rule=rule))


def _players_for(game: Game, hands: int, players: int | None) -> int:
    if players not in (None, hands):
        problem = f"--players is {players}"
    elif hands not in game.seats:
        problem = f"{game.name} is for {span(game.seats)} players"
    else:
        return hands
    raise UsageError(f"The deal has {hands} hands, and {problem}. Write ? for a hand that is free.")


def with_hand_size(game: Game, size: Size, hand_size: int | None) -> Size:
    """The size with hands of so many cards, if the game can be played so."""
    with suppress(UsageError):
        return game.size(size.players, hand_size or size.hand_size, size.decks, size.rules)
    return size


def within_limits(asked: Settings) -> Settings:
    """Checks and tidies the settings that do not depend on the game."""
    policy: Any = str(asked.on_fault).lower()
    if policy not in ("stop", "forfeit"):
        raise UsageError(f"--on-fault must be stop or forfeit, not {asked.on_fault!r}.")
    if asked.isolate and asked.trust:
        raise UsageError("--isolate and --trust are opposites. Choose one.")
    measure: Any = str(asked.by).lower()
    if measure not in ("wins", "score"):
        raise UsageError(f"--by must be wins or score, not {asked.by!r}.")
    budget, margin = asked.time_budget, asked.margin
    return replace(
        asked,
        games=bounded("games", asked.games, 1, MOST_GAMES),
        seed=bounded("seed", asked.seed, 0, 2**128 - 1),
        on_fault=policy,
        move_time=_seconds("move-time", asked.move_time),
        load_time=_seconds("load-time", asked.load_time),
        time_budget=None if budget is None else _seconds("time-budget", budget),
        memory=bounded("memory", asked.memory, 64, 10**7),
        margin=None if margin is None else _margin(margin, measure),
        by=measure,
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


def typed_files(option: str, given: Files) -> list[str]:
    """What --share or --withhold was given, as text."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    files: list[Any] = list(given) if several else [given]  # type: ignore[arg-type]
    if not all(isinstance(each, str | os.PathLike) and "\0" not in str(each) for each in files):
        raise UsageError(f"--{option} takes files, folders or patterns, not {given!r}.")
    return list(map(os.fspath, files))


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
