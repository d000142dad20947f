"""Plays a game in other processes, where it is imported anew and sets have another order."""

import dis
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

from cardsim.games.custom.files.loading import load, source_of
from cardsim.runs.conformance.author import Author
from cardsim.runs.conformance.chance import parting, trace_of
from cardsim.runs.conformance.flaws import Flaw
from cardsim.runs.conformance.trials import Trial
from cardsim.usercode.reading import codes_in

_HASH_SEEDS = (1, 2, 3)  # In one of these, even two strings are likely to change places.
_SECONDS = 30
_HINTS = {"set", "frozenset", "hash", "keys"}


def _has_sets(author: Author) -> bool:
    """Otherwise one other process is enough, and each takes a while to start."""
    codes = [code for function in author.functions for code in codes_in(function.__code__)]
    values = [use.value for use in author.uses]
    values += [getattr(author.game, name, None) for code in codes for name in code.co_names]
    return (
        any(isinstance(each, set | frozenset) for each in values)
        or any(_HINTS & {*code.co_names} for code in codes)
        or any(op.opname == "BUILD_SET" for code in codes for op in dis.get_instructions(code))
        or any(isinstance(each, frozenset) for code in codes for each in code.co_consts)
    )


def difference_elsewhere(trials: Sequence[Trial]) -> tuple[Trial, Flaw] | None:
    """The first of some games to go differently in another process."""
    for hash_seed in _HASH_SEEDS[: None if _has_sets(trials[0].author) else 1]:
        for trial, course in zip(trials, _elsewhere(hash_seed, trials), strict=False):
            if (step := trial.departure(course)) is not None:
                traces = _elsewhere(hash_seed, [trial], step)
                line = parting(trace_of(trial, step), traces[0]) if traces else None
                problem = "The same deal and moves gave a different game in another process"
                remedy = "A set of strings has a new order in each: use sorted(), or a list."
                remedy += " Leave nothing to chance as the file is imported."
                return trial, Flaw(problem, remedy, line or trial.author.line_of("deal"), step)
    return None


def _elsewhere(hash_seed: int, trials: Sequence[Trial], step: int | None = None) -> list[Any]:
    """Each game's course, or its trace up to a step. Empty if the process fails."""
    tables = [(t.size.players, t.size.rules, t.seed, t.style, t.longest) for t in trials]
    variables = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((source_of(trials[0].game), tables, step)),
            env=os.environ | variables,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except OSError, subprocess.SubprocessError:
        return []
    return list(pickle.loads(done.stdout))


def _answer() -> None:
    source, tables, step = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):
        game = load(source)
        trials = [Trial(game, game.size(n, rule=rule), *rest) for n, rule, *rest in tables]
        answers = [each.course if step is None else trace_of(each, step) for each in trials]
    pickle.dump(answers, sys.stdout.buffer)


if __name__ == "__main__":
    _answer()
