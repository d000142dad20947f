"""`cardsim.compare`."""

import os
from collections.abc import Iterable

from cardsim.api.launch import introduced, launch, listed, new_record, unused
from cardsim.api.load import Comparison
from cardsim.bots.select.lineup import Strategy
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME
from cardsim.runs.entering import open_lineup
from cardsim.runs.job import Job
from cardsim.runs.settings import (
    COMPARE_CAP,
    DEFAULT_MARGIN,
    DEFAULT_MOVE_TIME,
    checked_settings,
)


def compare(
    a: Strategy,
    b: Strategy,
    *,
    against: Iterable[Strategy] | Strategy = (),
    margin: float = DEFAULT_MARGIN,
    game: str = DEFAULT_GAME,
    players: int = 4,
    games: int = COMPARE_CAP,
    seed: int | None = None,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    on_fault: str = "stop",
    move_time: float = DEFAULT_MOVE_TIME,
    isolate: bool = False,
    cluster: str | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Plays `a` and `b` on the same deals until one is better, or they are equal within `margin`.

    `games` caps the games of both together. The other arguments are those of `tournament`.
    """
    settings = checked_settings(
        game, players, games, seed, hand_size, decks, on_fault, move_time, isolate
    )
    if not (isinstance(margin, int | float) and 0 <= margin < 1):
        raise UsageError(f"--margin must be from 0 to below 1, not {margin}. One point is 0.01.")
    settings = settings._replace(margin=float(margin)).with_games(games)
    folder, opponents = unused(out), listed(against)
    with open_lineup(settings, forgive=False) as lineup:
        for side, strategy in enumerate((a, b)):
            lineup.add([strategy], side=side)
            if (count := len(lineup.find(strategy))) > 1:
                raise UsageError(
                    f"{strategy} holds {count} bots, and compare takes one a side. "
                    "Pick one, as in FILE::Class, or rank them all with `cardsim tournament`."
                )
        lineup.add(opponents or ["default"], opponent=True)
    record = new_record(Job(settings, introduced(lineup)), [a, b], opponents)
    run = launch(record, folder, record.job.total_games, workers, cluster, progress)
    assert isinstance(run, Comparison)
    return run
