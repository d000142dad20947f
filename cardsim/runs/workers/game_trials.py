"""Tasks that try a user's game with no bots, in a worker that is ended afterwards."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardsim.core.rng import Rng, Streams
from cardsim.errors import CardsimError
from cardsim.games.custom.files.data import file_read, refuse_data
from cardsim.games.custom.files.loading import load
from cardsim.games.custom.files.source import Source
from cardsim.runs.own_game import RANDOM_GAMES
from cardsim.runs.play.beacon import LAYOUT, NO_GAME
from cardsim.runs.workers.tasks import WorkerState


def try_game(state: WorkerState, source: Source) -> None:
    """Does with a user's game what the caller is about to do in its own process."""
    LAYOUT.pack_into(state.marks, 0, NO_GAME)
    opened = _files_opened()
    game = load(source)
    with suppress(CardsimError):  # The caller may want only a table that works.
        game.deal(game.size(game.tables()[0]), Rng(0))
    for path in opened[:]:
        refuse_data(path, source)


def _files_opened() -> list[Path]:
    """A list that gets each file but code that this process reads from now on."""
    opened: list[Path] = []

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if path := file_read(event, arguments):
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
