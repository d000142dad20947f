"""`cardsim.compare`."""

from collections.abc import Iterable

from cardsim.api.launch import Out, launch, listed, new_record, unused
from cardsim.api.load import Comparison
from cardsim.bots.select.targets import Strategy
from cardsim.core.options import Rule
from cardsim.errors import UsageError
from cardsim.games import GameLike
from cardsim.runs.entering import open_lineup
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    COMPARE_CAP,
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    Files,
    checked_settings,
)


def compare(
    a: Strategy,
    b: Strategy,
    *,
    against: Iterable[Strategy] | Strategy = (),
    margin: float | None = None,
    game: GameLike | None = None,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    games: int = COMPARE_CAP,
    seed: int | None = None,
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
) -> Comparison:
    """Plays `a` and `b` on the same deals until one is better, or they are equal within `margin`.

    `margin` is a win rate, or by score a number of points. By default it is 0.005, or that share of
    the range of the scores. `games` caps the games of both together. The other arguments are those
    of `tournament`.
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
    settings = settings.with_margin(margin).with_games(games)
    folder, opponents = unused(out), listed(against)
    rivals = opponents or ["default"]
    with open_lineup(settings, [[a], [b]], rivals, forgive=False, defaulted=game is None) as lineup:
        for strategy in (a, b):
            if (count := len(lineup.find(strategy))) > 1:
                raise UsageError(
                    f"{strategy} holds {count} bots, and compare takes one a side. "
                    "Pick one, as in FILE::Class, or rank them all with `cardsim tournament`."
                )
        record = new_record(settings, seed, lineup, [a, b], opponents)
        run = launch(record, folder, workers, cluster, progress)
    assert isinstance(run, Comparison)
    return run
