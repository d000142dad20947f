"""`cardsim.train`."""

import os
from pathlib import Path

from cardsim.api.new import class_name, free_path, write_new
from cardsim.bots.starters import trained_bot
from cardsim.core.options import Rule
from cardsim.display.progress import Progress
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.runs.opening import open_game
from cardsim.runs.settings import checked_settings
from cardsim.search.tree import quick_ismcts
from cardsim.usercode.silence import silenced


def train(
    file: str | os.PathLike[str],
    *,
    game: GameLike = DEFAULT_GAME,
    rule: Rule = (),
    players: int | None = None,
    hand_size: int | None = None,
    deals: int = 100_000,
    seed: int = 1,
    progress: bool | None = None,
) -> Path:
    """Teaches the champion a trick game by self-play, writes it as a bot, and returns the path."""
    path, opened = free_path(file, "expert.py"), open_game(game)
    if opened.learn is None:
        raise UsageError(
            f"Only trick games can be learned, and {opened.name} is not one. "
            "Enter `champion` as it is."
        )
    if type(deals) is not int or deals < 1:
        raise UsageError(f"--deals must be a whole number from 1 up, not {deals!r}.")
    size = checked_settings(opened, players, 1, seed, hand_size=hand_size, rule=rule).size
    write_new(path, "").unlink()  # A file that cannot be written is refused now, not in minutes.
    with Progress(0, deals, progress) as bar, silenced():
        weights = opened.learn([size], deals, seed, quick_ismcts, bar.reach)
    rules = "".join(f", {name}={value}" for name, value in size.options if value is not None)
    about = [
        f"A champion of {opened.words.title}.",
        "",
        f"It learned from {deals:,} deals of seed {seed}, with {size.players} players{rules}.",
    ]
    return write_new(path, trained_bot(class_name(path) or "Expert", opened, weights, about))
