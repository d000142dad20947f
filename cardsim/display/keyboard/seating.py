"""Finds out who is playing."""

from collections.abc import Sequence

from cardsim.core.game import Game
from cardsim.display.keyboard.answers import plain
from cardsim.display.keyboard.terminal import Terminal
from cardsim.errors import UsageError

LONGEST_NAME = 24
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def room_for_people(game: Game, bots: int, hand_size: int | None, decks: int | None) -> range:
    """How many people can join the bots. Raises UsageError if none can."""
    if bots >= game.most_players:
        raise UsageError(
            f"{game.name} has {game.most_players} seats, and a person needs one. "
            f"Use --bot for at most {game.most_players - 1} bots, not {bots}."
        )
    fewest = max(1, 2 - bots)
    game.size(bots + fewest, hand_size, decks)
    most = fewest
    while _fits(game, bots + most + 1, hand_size, decks):
        most += 1
    return range(fewest, most + 1)


def ask_names(terminal: Terminal, room: range, bots: Sequence[str]) -> list[str]:
    """Asks how many people there are, and then for a different name for each."""
    names: list[str] = []
    for number in range(1, _ask_count(terminal, room, bool(bots)) + 1):
        names.append(_ask_name(terminal, f"Player {number}", [*names, *bots]))
    return names


def _fits(game: Game, players: int, hand_size: int | None, decks: int | None) -> bool:
    try:
        game.size(players, hand_size, decks)
    except UsageError:
        return False
    return True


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
