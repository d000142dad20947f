"""The checks that a run makes of a user's game, so that a faulty one gives no results."""

from time import monotonic

from cardsim.errors import GameError
from cardsim.runs.conformance.suite import QUICK, REPEATABLE, Suite
from cardsim.runs.conformance.trials import STYLES, Trial
from cardsim.runs.faults import blamed_on_the_game
from cardsim.runs.settings import Settings

_MOVES = 60  # In each game before a run.
_SECONDS = 2.0  # For the games after a run.
_ELSEWHERE = 30  # How many of those are played in other processes too.

_passed: set[object] = set()


def check_before_a_run(settings: Settings) -> None:
    """Raises a GameError for a sure failure in the opening of a few games at the run's table."""
    if settings.own_game is None:
        return
    game, size = settings.rules, settings.size
    if (table := (game.key, size.players, size.hand_size, size.options)) not in _passed:
        suite = Suite(game)
        with suite.guarded(settings.move_time):
            for seed, style in enumerate(STYLES):
                suite.run(QUICK, Trial(game, size, seed, style, _MOVES))
        _refuse(suite, settings, "The run did not start")
        _passed.add(table)


def check_for_chance(settings: Settings, event: str) -> None:
    """Raises a GameError if it is the game, and no bot, that does not play the same twice."""
    if settings.own_game is None:
        return
    suite, deadline = Suite(settings.rules), monotonic() + _SECONDS
    trials: list[Trial] = []
    with suite.guarded(settings.move_time):
        while len(trials) < len(STYLES) or monotonic() < deadline:
            style = STYLES[len(trials) % len(STYLES)]
            trials.append(Trial(settings.rules, settings.size, len(trials), style))
            suite.run(REPEATABLE, trials[-1])
        suite.run_elsewhere(trials[:_ELSEWHERE])
    _refuse(suite, settings, event)


def _refuse(suite: Suite, settings: Settings, event: str) -> None:
    for error, where in suite.failures:
        detail = f"{error.detail.rstrip()}\n{where}".strip("\n")
        raise blamed_on_the_game(GameError(error.problem, error.remedy, detail), settings, event)
