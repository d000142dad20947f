"""Finds out who is playing."""

from collections.abc import Sequence

from cardsim.core.game import Game, usual_table
from cardsim.core.notation import plain
from cardsim.display.keyboard.terminal import Terminal
from cardsim.errors import UsageError

LONGEST_NAME = 24
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def room_for_people(game: Game, tables: Sequence[int], bots: int) -> range:
    """How many people can join the bots. Raises UsageError if none can."""
    if bots >= tables[-1]:
        raise UsageError(
            f"This game of {game.name} has {tables[-1]} seats, and a person needs one. "
            f"Use --bot for at most {tables[-1] - 1} bots, not {bots}."
        )
    needs_company = game.seats[0] == 2 and not bots and not game.opponent
    return range(2 if needs_company else 1, tables[-1] - bots + 1)


def table_for(players: int, tables: Sequence[int]) -> int:
    """The table at which so many play. If it is larger, more bots fill it."""
    return players if players in tables else usual_table([n for n in tables if n > players])


def ask_names(terminal: Terminal, room: range, bots: Sequence[str]) -> list[str]:
    """Asks how many people there are, and then for a different name for each."""
    names: list[str] = []
    for number in range(1, _ask_count(terminal, room, room[0] == 1) + 1):
        names.append(_ask_name(terminal, f"Player {number}", [*names, *bots]))
    return names


def _ask_count(terminal: Terminal, room: range, with_bots: bool) -> int:
    spellings = {str(count): count for count in room}
    spellings |= {word: count for count, word in enumerate(_NUMBERS, 1) if count in room}
    span = f"{room[0]} to {room[-1]}" if len(room) > 1 else str(room[0])
    question = f"Number of players{', not counting bots' if with_bots else ''} ({span})"
    while (answer := plain(terminal.ask(question))) not in spellings:
        alone = answer in ("1", "one")
        remedy = " To play alone, quit and add an opponent with --bot default." if alone else ""
        terminal.explain([f"Type {'a number from ' if len(room) > 1 else ''}{span}.{remedy}"])
    return spellings[answer]


def _ask_name(terminal: Terminal, default: str, taken: Sequence[str]) -> str:
    while True:
        name = terminal.ask(f"Name of {default.lower()}") or default
        if len(name) > LONGEST_NAME:
            terminal.explain([f"Use at most {LONGEST_NAME} characters."])
        elif name.casefold() in (other.casefold() for other in taken):
            terminal.explain([f"{name} is already playing. Choose another name."])
        else:
            return name
