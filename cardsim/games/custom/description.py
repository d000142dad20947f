"""What every user's game says about itself, and how that becomes the fields of a Game."""

import inspect
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from cardsim.core.arguments import shown, whole
from cardsim.core.card import CARDS, Card, as_card
from cardsim.core.game import Game, Size
from cardsim.core.notation import read_rank
from cardsim.core.options import Option
from cardsim.core.suits import SUITS
from cardsim.games.custom.guard import GUARD, broken, raised

MOST_SEATS = 16
_ANY_NUMBER = range(1_000_001)


class Description:
    """The attributes that Rules and TrickRules share. The docstring tells people how to play.

    On an instance, `players` is the number at this table and `options` has each one's value. Any
    attribute but `players` and `options` may be a property that depends on those.
    """

    players: Any = 4  # A number, or all those that can play: (2, 4) or range(3, 7).
    deck: Any = None  # Ranks, each for four cards, or cards: "A K Q J 10 9 2C". None is all 52.
    teams: Any = False  # True for two sides in alternate seats, or the number of sides.
    lowest_wins: Any = False
    options: Any = {}  # noqa: RUF012 - By name: a default, or the choices with the default first.
    spread: Any = 0  # A large lead. With it, ranking and search go by score and not by wins.
    score_name: Any = "points"

    rules: dict[str, Any]

    @classmethod
    def _game(cls, key: str) -> Game:
        """The Game, which views will find again under `key`."""
        raise NotImplementedError


def title_of(game: type) -> str:
    """`GoFish` as `Go Fish`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_+", " ", game.__name__).strip()


def how_to_play(game: type) -> list[str]:
    """The paragraphs of the game's own docstring, or of that of the game that it changes."""
    own = (base for base in game.__mro__[:-1] if not base.__module__.startswith("cardsim."))
    text = inspect.cleandoc(next((base.__doc__ for base in own if base.__doc__), ""))
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n|\n(?=\s*- )", text) if part]


def common_fields(game: type[Description], key: str) -> dict[str, Any]:
    """The fields of a Game that follow from a Description alone."""
    if not isinstance(game.score_name, str) or not game.score_name.strip():
        raise broken(game, "score_name", "is not a word", 'Write score_name = "points".')
    return {
        "name": title_of(game).lower().replace(" ", "-"),
        "key": key,
        "rules_version": 1,
        "score_name": game.score_name,
        "seats": _seats(game),
        "options": tuple(_options(game)),
    }


@contextmanager
def running(game: type) -> Iterator[None]:
    """Runs some of a game's code outside the inner loop. An exception becomes a GameError."""
    GUARD.enter()
    try:
        yield
    except (Exception, SystemExit) as error:
        raise raised(game, error) from None
    finally:
        GUARD.leave()


def at_table[D: "Description"](game: type[D], players: int, rules: dict[str, Any]) -> D:
    """An instance for that many players and those options. This runs the game's code."""
    table = game.__new__(game)
    table.players = players
    table.rules = table.options = rules  # Or else `self.options` would give the defaults.
    start: Callable[[D], None] = game.__init__
    start(table)
    return table


def shaped(size: Size, table: Description) -> Size:
    """The size, with what the game says of its sides and its goal."""
    game, players = type(table), size.players
    sides = 2 if table.teams is True else whole(table.teams or players)
    if sides is None or sides < 2 or players % sides:
        problem = f"is {shown(table.teams)}, which does not divide {players} players into sides"
        raise broken(game, "teams", problem, "Change it or `players`, or make it a property.")
    if (spread := whole(table.spread)) is None or not 0 <= spread < 2**31:
        raise broken(game, "spread", f"is {shown(table.spread)}", "Give a whole number of points.")
    return size._replace(
        team=players // sides,
        lowest_wins=bool(table.lowest_wins),
        spread=spread,
        by="score" if spread else "wins",
    )


def pack_of(table: Description) -> list[Card]:
    """The game's cards, in order."""
    pack = sorted(CARDS if table.deck is None else named_cards(table, "deck", table.deck))
    if not pack or max(Counter(pack).values()) > 2:
        problem = "has three of a card" if pack else "is empty"
        raise broken(type(table), "deck", problem, "Give each card once or twice.")
    return pack


def named_cards(table: Description, attribute: str, given: Any) -> list[Card]:
    """The cards that an attribute names, in its order. A rank stands for its four cards."""
    try:
        words = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        return [card for word in words for card in _cards_of(word)]
    except (TypeError, ValueError) as error:
        problem = f"cannot be read: {str(error).partition('. ')[0].rstrip('.')}"
        remedy = 'Write ranks or cards, as in "A K Q J 10 9 2C".'
        raise broken(type(table), attribute, problem, remedy) from None


def _cards_of(word: Any) -> list[Card]:
    with suppress(ValueError):
        if (rank := read_rank(word) if isinstance(word, str) else whole(word)) is not None:
            return [Card(rank, suit) for suit in SUITS]
    return [as_card(word)]


def _seats(game: type[Description]) -> tuple[int, ...]:
    given = game.players
    counts = given if isinstance(given, tuple | list | set | range) else [given]
    if not counts or any(whole(count) not in range(2, MOST_SEATS + 1) for count in counts):
        remedy = (
            f"Give the numbers that can play, from 2 to {MOST_SEATS}: 4, (2, 4) or range(3, 7)."
        )
        raise broken(game, "players", f"is {shown(given)}", remedy)
    return tuple(sorted({int(count) for count in counts}))


def _options(game: type[Description]) -> Iterator[Option]:
    remedy = 'Write them like {"wild": False, "target": 100, "draw": ("one", "all")}.'
    if not isinstance(game.options, Mapping):
        raise broken(game, "options", "is not a dict", remedy)
    for name, given in game.options.items():
        values: Any = tuple(given) if isinstance(given, tuple | list | range) else (given,)
        texts = [name, *(value for value in values if not isinstance(value, int))]
        if not values or not all(isinstance(t, str) and re.fullmatch(r"[\w-]+", t) for t in texts):
            problem = f"has {shown(name)}: {shown(given)}, and takes only words, numbers and bools"
            raise broken(game, "options", problem, remedy)
        usual = values[0]
        if isinstance(given, bool):
            values = (given, not given)
        elif isinstance(given, int):
            values = _ANY_NUMBER if given in _ANY_NUMBER else range(-abs(given), abs(given) + 1)
        elif isinstance(given, range) and given.step == 1:
            values = given
        yield Option(name, values, f"The default is {str(usual).lower()}.", usual)
