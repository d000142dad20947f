"""`cardsim.tournament`."""

from collections.abc import Iterable

from cardsim.api.launch import Out, launch, listed, new_record, unused
from cardsim.api.load import Run
from cardsim.bots.select.targets import Strategy
from cardsim.core.options import Rule
from cardsim.games import GameLike
from cardsim.runs.entering import open_lineup
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    Files,
    checked_settings,
)


def tournament(
    strategies: Iterable[Strategy] | Strategy = (),
    *,
    game: GameLike | None = None,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    games: int = 10_000,
    seed: int | None = None,
    against: Iterable[Strategy] | Strategy = (),
    workers: int | None = None,
    out: Out = None,
    hand_size: int | None = None,
    decks: int | None = None,
    deal: str | None = None,
    on_fault: str = "stop",
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    time_budget: float | None = None,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
    cluster: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Plays seeded games between strategies, writes a run folder and returns it.

    A strategy is a STRATEGY string, a path, a Player class or an Entry. The game is a name, a path
    or a class, and by default tricks. `out=False` keeps the run in memory, and `progress` forces
    the bar on or off. The other arguments are the options of `cardsim tournament`. Raises
    UsageError before anything is written, BotFault if a bot stops the run, and GameError if a
    user's game does.
    """
    limits = on_fault, move_time, load_time, time_budget, memory, isolate, trust
    settings = checked_settings(
        open_game(game, load_time),
        players,
        games,
        seed,
        hand_size,
        decks,
        *limits,
        rule=rule,
        by=by,
        deal=deal,
        share=share,
        withhold=withhold,
    )
    folder = unused(out)
    entered, opponents = listed(strategies), listed(against)
    with open_lineup(
        settings, [entered or ["default"]], opponents, defaulted=game is None
    ) as lineup:
        record = new_record(settings, seed, lineup, entered, opponents)
        return launch(record, folder, workers, cluster, progress)
