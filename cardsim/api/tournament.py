"""`cardsim.tournament`."""

import os
from collections.abc import Iterable

from cardsim.api.launch import introduced, launch, listed, new_record, unused
from cardsim.api.load import Run
from cardsim.bots.select.lineup import Strategy
from cardsim.games import DEFAULT_GAME
from cardsim.runs.entering import open_lineup
from cardsim.runs.job import Job
from cardsim.runs.settings import DEFAULT_MOVE_TIME, checked_settings


def tournament(
    strategies: Iterable[Strategy] | Strategy = (),
    *,
    game: str = DEFAULT_GAME,
    players: int = 4,
    games: int = 10_000,
    seed: int | None = None,
    against: Iterable[Strategy] | Strategy = (),
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    on_fault: str = "stop",
    move_time: float = DEFAULT_MOVE_TIME,
    isolate: bool = False,
    cluster: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Plays seeded games between strategies, writes a run folder and returns it.

    A strategy is a STRATEGY string, a path or a Player class. The other arguments are the options
    of `cardsim tournament`; `progress` forces the bar on or off. Raises UsageError before anything
    is written, and BotFault if a bot stops the run.
    """
    settings = checked_settings(
        game, players, games, seed, hand_size, decks, on_fault, move_time, isolate
    )
    folder = unused(out)
    entered, opponents = listed(strategies), listed(against)
    with open_lineup(settings) as lineup:
        lineup.add(entered or ["default"])
        lineup.add(opponents, opponent=True)
    record = new_record(Job(settings, introduced(lineup)), entered, opponents)
    return launch(record, folder, record.job.total_games, workers, cluster, progress)
