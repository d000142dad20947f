"""`cardsim.env` and `cardsim.vector_env`."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from cardsim.api.launch import listed
from cardsim.api.notices import require, warn_of_gaps, warn_of_lineup
from cardsim.bots.select.targets import Strategy
from cardsim.core.options import Rule
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.runs.conformance.preflight import check_before_a_run
from cardsim.runs.entering import open_lineup
from cardsim.runs.job import Job
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    Files,
    checked_settings,
    whole,
)

if TYPE_CHECKING:
    from cardsim.api.environments.aec import CardEnv
    from cardsim.api.environments.vector import CardVectorEnv

MOST_ENVIRONMENTS = 65_536


def env(
    game: GameLike = DEFAULT_GAME,
    *,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    deal: str | None = None,
    render_mode: str | None = None,
) -> CardEnv:
    """A PettingZoo AEC environment, with an agent for each seat and an action mask.

    `render_mode` is "ansi" or "human". The other arguments are those of `tournament`.
    """
    require("pettingzoo", "env", "env needs PettingZoo")
    from cardsim.api.environments.aec import CardEnv

    settings = checked_settings(
        open_game(game), players, 1, 0, hand_size, decks, rule=rule, by=by, deal=deal
    )
    check_before_a_run(settings)
    return CardEnv(settings, render_mode)


def vector_env(
    n: int,
    game: GameLike | None = None,
    *,
    against: Iterable[Strategy] | Strategy | None = None,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    deal: str | None = None,
    autoreset_mode: object = "NextStep",
    render_mode: str | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
) -> CardVectorEnv:
    """`n` games as a Gymnasium vector environment.

    The learner plays one side `against` some strategies, or without any every seat.
    `autoreset_mode` is one of Gymnasium's, and `render_mode` may be "ansi". The other arguments are
    those of `tournament`. An opponent that breaks a rule, raises or hangs is a BotFault.
    """
    require("gymnasium", "env", "vector_env needs Gymnasium")
    from cardsim.api.environments.vector import CardVectorEnv
    from cardsim.runs.training.sharing import safely_shared

    if isinstance(n, str | bool) or not 1 <= (count := whole("n", n)) <= MOST_ENVIRONMENTS:
        raise UsageError(
            f"The first argument is the number of games at once, from 1 to {MOST_ENVIRONMENTS:,}, "
            f"not {n!r}."
        )
    limits = "stop", move_time, load_time, None, memory, isolate, trust
    settings = checked_settings(
        open_game(game, load_time),
        players,
        1,
        0,
        hand_size,
        decks,
        *limits,
        rule=rule,
        by=by,
        deal=deal,
        share=share,
        withhold=withhold,
    )
    check_before_a_run(settings)
    with ExitStack() as files:
        job = Job(settings, [])
        if opponents := listed(against):
            entering = open_lineup(settings, [], opponents, defaulted=game is None)
            lineup = files.enter_context(entering)
            job = Job(settings, lineup.entrants())
            warn_of_lineup(lineup, job.entrants)
            warn_of_gaps(job.entrants)
        made = CardVectorEnv(safely_shared(job, count), count, autoreset_mode, render_mode)
        made.at_close.push(files.pop_all())
        return made
