"""Checks that a game can be played to its end."""

import re

from cardsim.errors import GameError
from cardsim.runs.conformance.flaws import Line
from cardsim.runs.conformance.tracing import traced
from cardsim.runs.conformance.trials import Trial

# The engine knows only which method returned something wrong, and names its first line.
_RETURNED = re.compile(r"\.(legal|visible|public|score)\(\) .*\((.*, line \d+)\)\.$")


def plays_to_the_end(trial: Trial) -> None:
    """No exception, no seat without a move, and an end."""
    _plays(trial, to_the_end=True)


def plays_for_a_while(trial: Trial) -> None:
    """The same, without waiting for the end of a long game."""
    _plays(trial, to_the_end=False)


def _plays(trial: Trial, to_the_end: bool) -> None:
    try:
        for _ in trial.walk(to_the_end=to_the_end):
            pass
    except GameError as error:
        step = trial.step
        if (found := _RETURNED.search(error.problem)) and step <= trial.longest:
            if line := _last_line(trial, step, found[1]):
                error.problem = error.problem.replace(found[2], str(line))
            trial.step = step
        raise


def _last_line(trial: Trial, step: int, method: str) -> Line | None:
    lines = traced(trial.author, trial.redo(step), lambda _, frame: frame.f_code.co_name)
    return next((line for line, name in reversed(lines) if name == method), None)
