"""The checks that a run makes of a user's game, so that a faulty one gives no results."""

from time import monotonic

from cardsim.errors import GameError
from cardsim.games.custom.state import MOST_MOVES
from cardsim.runs.conformance.suite import QUICK, REPEATABLE, Suite
from cardsim.runs.conformance.trials import STYLES, Trial
from cardsim.runs.faults import blamed_on_the_game
from cardsim.runs.settings import Settings

_MOVES = (48, 12, 12)  # In the game of each style before a run.
_SECONDS = 1.0  # For the games after a run.
_ELSEWHERE = 200  # How many of those are played in other processes too.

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
                suite.run(QUICK, Trial(game, size, seed, style, _MOVES[seed]))
        if failure := _first_failure(suite):
            raise blamed_on_the_game(failure, settings, "The run did not start")
        _passed.add(table)


def chance_in_the_game(settings: Settings) -> GameError | None:
    """Looks harder, here and in other processes, for why it might not play the same twice."""
    suite, deadline = Suite(settings.rules), monotonic() + _SECONDS
    trials: list[Trial] = []
    with suite.guarded(settings.move_time):
        while len(trials) < len(STYLES) or monotonic() < deadline:
            style = STYLES[len(trials) % len(STYLES)]
            trials.append(Trial(settings.rules, settings.size, len(trials), style, MOST_MOVES))
            suite.run(REPEATABLE, trials[-1])
        suite.run_elsewhere(trials[:_ELSEWHERE])
    return _first_failure(suite)


def _first_failure(suite: Suite) -> GameError | None:
    for error, where in suite.failures:
        return GameError(
            error.problem, error.remedy, f"{error.detail.rstrip()}\n{where}".strip("\n")
        )
    return None
