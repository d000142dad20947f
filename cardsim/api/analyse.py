"""`cardsim.analyse`."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, nullcontext
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from cardsim.api.questions import Question, checked_fit, recorded_question, typed_question
from cardsim.api.weighing import Weighing
from cardsim.bots.entrant import Entrant
from cardsim.bots.select.targets import Strategy
from cardsim.core.account import Moves, card_in
from cardsim.core.layout import bounded_text, read_numbers
from cardsim.core.options import Rule
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.display.choice import Analysis
from cardsim.display.output import log
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GameLike, game_of
from cardsim.runs.entering import open_lineup
from cardsim.runs.job import Job
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    Files,
    Settings,
    checked_settings,
    typed_files,
    within_limits,
)
from cardsim.runs.workers.pool import lone_worker
from cardsim.search.paired import choice_of
from cardsim.usercode.silence import silenced

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.api.load import Run

MOST_EFFORT = 10_000
_TABLE = ("game", "rule", "players", "hand_size", "decks")
_FACTS = (
    "hand",
    "played",
    "turned",
    "seat",
    "passing",
    "given",
    "received",
    "scores",
    "bags",
    "others",
)
_LIMITS = ("seed", "move_time", "load_time", "memory", "isolate", "trust")


def analyse(
    source: View | Position | Run | str | os.PathLike[str] | None = None,
    number: int | str | None = None,
    *,
    move: int | None = None,
    hand: object = None,
    played: object = None,
    turned: object = None,
    seat: int | str | None = None,
    passing: int | str | None = None,
    given: object = None,
    received: object = None,
    scores: object = None,
    bags: object = None,
    others: object = None,
    game: GameLike | None = None,
    rule: Rule = (),
    players: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    against: Iterable[Strategy] | Strategy = (),
    then: Strategy | None = None,
    by: str | None = None,
    margin: float | None = None,
    effort: float = 1.0,
    seed: int = 0,
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
    progress: bool | None = None,
) -> pd.DataFrame:
    """A row for each legal move of one decision, best first, with the verdict in `attrs`.

    The decision is a `hand` and the moves `played` so far; or a `move` of game `number` of the run
    in `source`; or a View or a Position in `source`. Only what its seat can see is used. The other
    arguments are the options of `cardsim analyse`. Raises UsageError for an impossible position,
    and BotFault if a bot fails.
    """
    found = analysis(**locals())
    from cardsim.display.choice_frame import frame_of

    return frame_of(found)


def analysis(**asked: Any) -> Analysis:
    """The same as the terminal needs it. Only `progress` may be left out."""
    effort = asked["effort"]
    if not (isinstance(effort, int | float) and 0 < effort <= MOST_EFFORT):
        raise UsageError(f"--effort must be above 0 and at most {MOST_EFFORT:,}, not {effort}.")
    question = _question(asked)
    settings, view = _as_asked(question.settings, asked), question.view
    margin = None if asked["margin"] is None else settings.with_margin(asked["margin"]).margin
    with silenced() if settings.own_game else nullcontext():
        fit = checked_fit(question)
    made = tuple(sorted(choice_of(view, question.made)))
    with ExitStack() as stack:
        job = Job(settings, _bots(settings, asked["against"], asked["then"], stack))
        worker = stack.enter_context(lone_worker(job, new_games=True))
        weighed = Weighing(worker, view, effort, asked.get("progress")).weigh(made, margin)
    return Analysis(job, view, made, fit, *weighed)


def _question(asked: dict[str, Any]) -> Question:
    source, number = asked["source"], asked["number"]
    is_text = isinstance(source, str) and not os.path.exists(source)  # noqa: PTH110
    if is_text and card_in(Moves(bounded_text("The hand", source)).peek()):
        if number is not None or asked["hand"] is not None:
            raise UsageError('Put quotes round a list of cards, as in --hand "AS KS 4S".')
        source, asked = None, asked | {"hand": source}
    if asked["move"] is not None and number is None:
        raise UsageError("--move is for a recorded game, as in: cardsim analyse RUN 17 --move 5")
    if source is None:
        return _typed(asked)
    if extra := [name for name in _TABLE + _FACTS if asked[name] not in (None, (), [])]:
        option = extra[0].replace("_", "-")
        raise UsageError(f"The position is already given whole. Leave out --{option}.")
    if isinstance(source, Position | View):
        if isinstance(source, Position) and source.over:
            raise UsageError("That game is over, so nothing is left to decide.")
        view = source if isinstance(source, View) else source.view(Rng(0))
        return Question(checked_settings(game_of(view), view.players, 1, 0, rule=view.rules), view)
    if number is None:
        raise UsageError("Say which game of the run, as in: cardsim analyse RUN 17 --move 5")
    return recorded_question(source, number, asked["move"], asked["trust"])


def _typed(asked: dict[str, Any]) -> Question:
    game, players = open_game(asked["game"] or DEFAULT_GAME, asked["load_time"]), asked["players"]
    if players is None and asked["others"] is not None:
        players = len(read_numbers(asked["others"])) + 1
    size = asked["hand_size"], asked["decks"]
    settings = checked_settings(game, players, 1, 0, *size, rule=asked["rule"])
    with silenced() if settings.own_game else nullcontext():
        return typed_question(settings, asked["hand_size"] is not None, asked)


def _as_asked(settings: Settings, asked: dict[str, Any]) -> Settings:
    """A run's own choices, but for its game and its measure, have no bearing on an analysis."""
    fresh = {"on_fault": "stop", "margin": None, "deal": "", "by": asked["by"] or settings.by}
    fresh |= {name: typed_files(name, asked[name]) for name in ("share", "withhold")}
    return within_limits(replace(settings, **fresh, **{name: asked[name] for name in _LIMITS}))


def _bots(settings: Settings, against: Any, then: Any, stack: ExitStack) -> list[Entrant]:
    """Our side's bot and the opponents, or none if the game's own model is to play."""
    if not (against or then):
        return []
    from cardsim.api.launch import listed
    from cardsim.api.notices import warn_of_gaps

    game = settings.rules
    ours = then or ("random" if game.opponent else game.lineup[-1])
    opened = open_lineup(settings, [[ours]], listed(against) or ["default"], forgive=False)
    lineup = stack.enter_context(opened)
    if (count := len(lineup.find(ours))) > 1:
        raise UsageError(f"{ours} holds {count} bots, and --then takes one. Pick one of them.")
    for note in (*lineup.withheld, *lineup.warnings, *lineup.left_out):
        log.warning(note)
    warn_of_gaps(entrants := lineup.entrants())
    return entrants
