"""What both kinds of environment need: their spaces, and a game as text."""

import numpy as np
from gymnasium.spaces import Box

from cardsim.core.encoding import Encoding
from cardsim.core.words import Line, by_name, how_it_ended, seat_names, who_won
from cardsim.display.lines import plain
from cardsim.errors import UsageError
from cardsim.runs.training.room import NO_GAME, Room


def observation_box(encoding: Encoding) -> Box:
    """The space of one observation."""
    return Box(-1, 1, (encoding.size,), np.float32)


def checked_render_mode(mode: str | None, modes: list[str]) -> str | None:
    """The mode, which must be None or one of those."""
    if mode is not None and mode not in modes:
        raise UsageError(f"render_mode must be {' or '.join(map(repr, modes))}, not {mode!r}.")
    return mode


def rendered(room: Room, place: int) -> str:
    """What the seat to move at a table can see, or how its game ended."""
    if not room.tables:
        raise UsageError(NO_GAME)
    table, settings = room.tables[place], room.settings
    words, names, end = settings.rules.words, seat_names(settings.players), table.position
    lines: list[Line]
    if (view := table.view()) is None:
        scores = [f"Scores: {by_name(names, end.scores)}."]
        lines = [*how_it_ended(words, end, names), scores]
        lines.append(who_won(end, settings.size, names, end.winners))
    else:
        encoding = room.encoding
        legal = np.flatnonzero(encoding.encode(view)[1])
        lines = [[f"Seat {view.seat} to move, holding ", view.hand or "no cards", "."]]
        lines += words.situation(view, names)
        lines.append(["Actions: ", ", ".join(f"{n} ({encoding.action_names[n]})" for n in legal)])
    return "\n".join(map(plain, lines))
