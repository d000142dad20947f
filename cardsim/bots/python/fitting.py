"""Which game a model is for, as far as its table and its errors can tell."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from cardsim.bots.python.sources import describes_tricks
from cardsim.core.encoding import Encoding
from cardsim.core.game import Game, Size
from cardsim.core.options import typed
from cardsim.errors import UsageError
from cardsim.games import GAMES, KNOWN

_MOST_PLAYERS = 13
_IN_GENERAL = "give it the game, players and rules that it was trained with"


def wrong_signature(own: str, given: str) -> str:
    """What follows the name of a model that was made for another encoding."""
    fits = [options for options, each in _tables().items() if each.signature == own]
    remedy = f"it fits {fits[0]}" if fits else f"{_IN_GENERAL}, or train it again"
    return f"was made for the encoding {own}, and this table has {given}; {remedy}"


def wrong_width(error: Exception, width: int) -> str:
    """The same for a model whose error sets the width of its rows against a shipped game's.

    NumPy, PyTorch and ONNX Runtime all give both. Any other error that has the width gets a note.
    """
    if str(width) not in (numbers := re.findall(r"\d+", str(error)[:2000])):
        return ""
    for number in (each for each in numbers if each != str(width)):
        for options in (options for options, each in _tables().items() if str(each.size) == number):
            return f"takes {number} numbers a row, and this table has {width}; it fits {options}"
    error.add_note(f"This table's rows have {width} numbers. If the model's do not, {_IN_GENERAL}.")
    return ""


@cache
def _tables() -> dict[str, Encoding]:
    """By its options, each shipped game at each table, and then with each house rule."""
    rules = [(game, "") for game in GAMES.values()] + [
        (game, f"{option.name}={typed(value)}")
        for game in GAMES.values()
        for option in game.options
        if not isinstance(option.values, range)
        for value in option.values[1:]
    ]
    tables = {}
    for game, rule in rules:
        for players in (each for each in game.seats if each <= _MOST_PLAYERS):
            with suppress(UsageError):
                options = f"--game {game.name} --players {players}" + f" --rule {rule}" * bool(rule)
                tables[options] = game.encoding(game.size(players, rule=rule or ()))
    return tables


def lookalikes(game: Game, size: Size, folders: list[Path]) -> Iterator[str]:
    """The other games whose models might play at this table without an error.

    Those are the ones of its shape in this process, and any trick game in a file of the folders.
    """
    ours = game.encoding(size)
    for other in KNOWN.values():
        if other is not game and other.accepts is game.accepts and size.players in other.seats:
            with suppress(UsageError):
                theirs = other.encoding(other.size(size.players))
                if (theirs.size, theirs.actions) == (ours.size, ours.actions):
                    yield other.name
    for path in (path for folder in dict.fromkeys(folders) for path in sorted(folder.glob("*.py"))):
        with suppress(OSError):
            if path.is_file() and describes_tricks(path.read_bytes()):
                yield path.name
