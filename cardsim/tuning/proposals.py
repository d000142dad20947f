"""Asks Optuna which setting to try next."""

import random
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import BaseSampler, RandomSampler, TPESampler
from optuna.trial import TrialState, create_trial

from cardsim.tuning.space import Choices, Range, Setting, Space

_GUESSES = 4  # At a setting that is new, before one is drawn at random.


class Proposals:
    """Each proposal follows from the seed and the results so far, so a search can be rebuilt.

    No setting is proposed twice. The first is the bot's own, if the space has it.
    """

    def __init__(self, space: Space, seed: int, sign: int) -> None:
        self._space, self._seed = space, seed
        self._distributions = {name: _distribution(axis) for name, axis in space.axes.items()}
        self._tried: set[tuple[object, ...]] = set()
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)  # Or it announces the study.
        self._study = optuna.create_study(direction="maximize" if sign > 0 else "minimize")
        optuna.logging.set_verbosity(verbosity)

    def tell(self, setting: Setting, value: float | None) -> None:
        """Notes a result, or None for a setting that failed."""
        self._tried.add(self._key(setting))
        # The sampler ignores failed trials, and would try more like them. Pruned ones rank last.
        state = TrialState.PRUNED if value is None else TrialState.COMPLETE
        params = {name: _for_optuna(axis, setting[name]) for name, axis in self._space.axes.items()}
        self._study.add_trial(
            create_trial(state=state, value=value, params=params, distributions=self._distributions)
        )

    def next(self) -> Setting | None:
        """A new setting, or None if there is none left."""
        space, number = self._space, len(self._tried)
        if not number and space.holds_defaults:
            return dict(space.defaults)
        if number >= space.size:
            return None
        rng = random.Random(f"{self._seed} {number}")
        sampler = TPESampler(seed=rng.getrandbits(32))
        for _ in range(_GUESSES):
            if self._key(setting := self._ask(sampler)) not in self._tried:
                return setting
        for _ in range(100 + 30 * number):
            if space.size < 2**53:
                setting = space.nth(rng.randrange(int(space.size)))
            else:
                setting = self._ask(RandomSampler(rng.getrandbits(32)))
            if self._key(setting) not in self._tried:
                return setting
        return None

    def _ask(self, sampler: BaseSampler) -> Setting:
        self._study.sampler = sampler
        trial = self._study.ask(self._distributions)
        self._study.tell(trial, state=TrialState.FAIL)  # `tell` adds it again, as rounded.
        return {n: _from_optuna(axis, trial.params[n]) for n, axis in self._space.axes.items()}

    def _key(self, setting: Setting) -> tuple[object, ...]:
        return tuple(setting[name] for name in self._space.axes)


def _distribution(axis: Range | Choices) -> BaseDistribution:
    """Choices and steps are given by their places, which floats cannot blur."""
    if isinstance(axis, Choices):
        return CategoricalDistribution(range(len(axis.values)))
    if not axis.step:
        return FloatDistribution(float(axis.low), float(axis.high), axis.log)
    if axis.log:
        return IntDistribution(int(axis.low), int(axis.high), log=True)
    return IntDistribution(0, int(axis.size) - 1)


def _for_optuna(axis: Range | Choices, value: Any) -> Any:
    if isinstance(axis, Choices):
        return axis.values.index(value)
    if axis.step and not axis.log:
        return round((value - float(axis.low)) / float(axis.step))
    return value


def _from_optuna(axis: Range | Choices, value: Any) -> Any:
    if isinstance(axis, Choices) or (axis.step and not axis.log):
        return axis.nth(value)
    return axis.rounded(value)
