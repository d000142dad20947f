"""A whole sitting: who is playing, the game, and the seed to take away."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cardsim.core.game import Game, Size
from cardsim.core.moves import Turn
from cardsim.core.words import joined
from cardsim.display.console import out_console
from cardsim.display.keyboard.opponent import Opponent
from cardsim.display.keyboard.pages import show_instructions
from cardsim.display.keyboard.seating import ask_names, room_for_people, table_for
from cardsim.display.keyboard.table import Table
from cardsim.display.keyboard.terminal import Leaving, Terminal
from cardsim.runs.entering import Decide


class Sitting(NamedTuple):
    """How a keyboard game went. It has no winners if the players left before the end."""

    seed: int
    names: Sequence[str] = ()
    history: Sequence[Turn] = ()
    scores: Sequence[int] = ()
    winners: Sequence[int] = ()


def sit_down(
    game: Game,
    sizes: Mapping[int, Size],
    bots: Sequence[tuple[str, Callable[[], Decide]]],
    invited: int,
    seed: int,
) -> Sitting:
    """Seats the people beside the bots and plays. However that ends, the seed is shown.

    `sizes` are by the number of players. The first bots are `invited`, and the rest fill seats
    that would be empty.
    """
    room = room_for_people(game, list(sizes), invited)
    bot_names = [label for label, _ in bots]
    terminal = Terminal(out_console())
    table = None
    try:
        opponents = [Opponent(*bot) for bot in bots[:invited]]
        against = f" against {', '.join(bot_names[:invited])}" if invited else ""
        terminal.say([game.words.title, against], style="bold")
        people = ask_names(terminal, room, bot_names)
        size = sizes[table_for(len(people) + invited, list(sizes))]
        if extras := [Opponent(*bot) for bot in bots[invited : size.players - len(people)]]:
            opponents += extras
            terminal.say([f"The table is made up with {joined(bot.name for bot in extras)}."])
        show_instructions(terminal.console, game, size)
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
