"""Checks that a game follows from its stream and its moves, and from nothing else."""

import random
from types import FrameType, ModuleType
from typing import Any
from zlib import crc32

from cardsim.games.custom.pictures import picture
from cardsim.runs.conformance.flaws import Flaw, Line
from cardsim.runs.conformance.sharing import blame_what_is_shared
from cardsim.runs.conformance.tracing import traced
from cardsim.runs.conformance.trials import Trial

USE_RNG = "Take all chance from self.rng, which has shuffle, choice, randint and random."
Trace = list[tuple[Line, int | None]]

_SOURCES = {"secrets", "uuid", "posix.urandom", "nt.urandom"}
_GENERATORS = {"RandomState", "Generator"}  # NumPy's.
_TRIES = 8  # Two tosses of a coin may well agree.


def names_no_other_generator(trial: Trial) -> None:
    """This reads the code, so it also finds a reshuffle that few games come to."""
    for use in trial.author.uses:
        if _is_generator(use.value):
            problem = f"{use.name} is chance from outside the game's own stream"
            raise Flaw(problem, USE_RNG, use.line, step=-1)


def _is_generator(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return False
    owner = getattr(value, "__self__", value)
    kind, home = type(owner), getattr(value, "__module__", None)
    if isinstance(owner, random.Random) or value is random.SystemRandom:
        return True
    if kind.__module__.startswith("numpy.random") and kind.__name__ in _GENERATORS:
        return True
    is_function = callable(value) and not isinstance(value, type)
    return is_function and bool({home, f"{home}.{getattr(value, '__name__', '')}"} & _SOURCES)


def plays_the_same_twice(trial: Trial) -> None:
    """The same deal and the same moves give the same game."""
    if (step := trial.departure(trial.observe())) is None:
        return
    blame_what_is_shared(trial, step)
    traces = ((trace_of(trial, step), trace_of(trial, step)) for _ in range(_TRIES))
    line = next(filter(None, (parting(*pair) for pair in traces)), None)
    remedy = f"{USE_RNG} Do not read the clock, or keep anything from one game to the next."
    line = line or trial.author.line_of("play" if step else "deal")
    raise Flaw("The same deal and moves gave a different game", remedy, line, step)


def trace_of(trial: Trial, step: int) -> Trace:
    """Each line that leads to a step, with a digest of the state and the variables after it.

    It starts at the deal, since a state may differ long before that shows, as a stock does.
    """

    def digest(state: Any, frame: FrameType) -> int:
        variables = {name: each for name, each in frame.f_locals.items() if each is not state}
        return crc32(picture([state, variables]).encode())

    return traced(trial.author, lambda: trial.observe(last=step), digest)


def parting(one: Trace, other: Trace) -> Line | None:
    """The first line to have had different results."""
    last = None
    for (line, digest), (other_line, other_digest) in zip(one, other, strict=False):
        if line != other_line:
            return last
        if digest != other_digest:
            return line
        last = line
    return None
