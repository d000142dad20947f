"""Tasks that try a user's game with no bots, in a worker that is ended afterwards."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardsim.core.rng import Rng, Streams
from cardsim.errors import CardsimError, GameError
from cardsim.games.custom.files.loading import load
from cardsim.games.custom.files.source import Source
from cardsim.runs.own_game import RANDOM_GAMES
from cardsim.runs.play.beacon import LAYOUT, NO_GAME
from cardsim.runs.workers.tasks import WorkerState
from cardsim.usercode.installed import is_installed


def try_game(state: WorkerState, source: Source) -> None:
    """Does with a user's game what the caller is about to do in its own process."""
    LAYOUT.pack_into(state.marks, 0, NO_GAME)
    opened = _files_opened()
    game = load(source)
    with suppress(CardsimError):  # The caller may want only a table that works.
        game.deal(game.size(game.tables()[0]), Rng(0))
    for path in opened[:] if source.kind != "package" else []:
        is_near = any(path.resolve().is_relative_to(top) for top in (source.root, str(Path.cwd())))
        if is_near and path.is_file() and not is_installed(path):
            raise GameError(
                f"The game reads {path.name}, which a run could not keep or send to its workers.",
                "Put that data in the game's file, or in a .py file that it imports.",
            )


def _files_opened() -> list[Path]:
    """A list that gets each file but code that this process reads from now on."""
    opened: list[Path] = []

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            path, is_read = Path(arguments[0]), not arguments[2] & os.O_WRONLY
            is_hidden = any(part.startswith(".") and part != ".." for part in path.parts)
            if is_read and not is_hidden and path.suffix.lower() not in (".py", ".pyc"):
                opened.append(path)

    sys.addaudithook(hear)
    return opened


def play_at_random(state: WorkerState) -> list[int]:
    """The scores in games with no bots. They are the same for every run at this table."""
    game, size = state.job.settings.rules, state.job.settings.size
    streams, scores = Streams(0, "trial"), []
    for number in range(RANDOM_GAMES):
        position = game.deal(size, rng := streams.stream(number))
        while not position.over:
            position._record(position._random_move(rng))
        scores += position.scores
    return scores
