"""A whole sitting: who is playing, the game, and the seed to take away."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.core.game import Game
from cardsim.core.moves import Turn
from cardsim.core.player import Player
from cardsim.display.console import out_console
from cardsim.display.keyboard.opponent import Opponent
from cardsim.display.keyboard.pages import show_instructions
from cardsim.display.keyboard.seating import ask_names, room_for_people
from cardsim.display.keyboard.table import Table
from cardsim.display.keyboard.terminal import Leaving, Terminal


class Sitting(NamedTuple):
    """How a keyboard game went. It has no winners if the players left before the end."""

    seed: int
    names: Sequence[str] = ()
    history: Sequence[Turn] = ()
    scores: Sequence[int] = ()
    winners: Sequence[int] = ()


def sit_down(
    game: Game,
    bots: Sequence[tuple[str, Callable[[], Player]]],
    seed: int,
    hand_size: int | None,
    decks: int | None,
) -> Sitting:
    """Seats the people beside the bots and plays. However that ends, the seed is shown."""
    room = room_for_people(game, len(bots), hand_size, decks)
    bot_names = [label for label, _ in bots]
    terminal = Terminal(out_console())
    table = None
    try:
        opponents = [Opponent(name, make) for name, make in bots]
        against = f" against {', '.join(bot_names)}" if bots else ""
        terminal.say([game.words.title, against], style="bold")
        people = ask_names(terminal, room, bot_names)
        size = game.size(len(people) + len(bots), hand_size, decks)
        show_instructions(terminal.console, game.words, size)
        table = Table(terminal, game, size, seed, people, opponents)
        table.play()
    except Leaving:
        terminal.say(["Goodbye."])
    finally:
        terminal.say([f"The seed was {seed}. For the same deal, use --seed {seed}."])
    if table is None:
        return Sitting(seed)
    end = table.position
    return Sitting(seed, table.names, end.history, end.scores, end.winners if end.over else [])
