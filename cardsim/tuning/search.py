"""Tries settings one after another, and drops each as soon as it is clearly behind the best."""

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct

from cardsim.analysis.intervals import Floats, t_squared
from cardsim.tuning.arena import Arena, Failure
from cardsim.tuning.space import Setting

if TYPE_CHECKING:
    from cardsim.tuning.proposals import Proposals

FIRST_LOOK = 16  # Deals. Each later look has half as many again.
BEHIND = 2.5  # Standard errors.


class Trial(Struct, frozen=True):
    """What came of one setting."""

    setting: Setting
    status: Literal["finished", "dropped", "failed"]
    games: int
    # On the search's deals. If it was dropped, the leader's figure plus their gap until then.
    value: float | None = None
    cause: str = ""
    detail: str = ""


class Unrepeatable(Exception):
    """The best setting so far no longer gets the result that is on record."""


class Search:
    """Adds to `trials`. `sign` is -1 where a lower value is better."""

    def __init__(self, arena: Arena, proposals: Proposals, trials: list[Trial], sign: int) -> None:
        self._arena, self._proposals, self._trials = arena, proposals, trials
        self._deals, self._sides, self._sign = arena.deals, arena.sides, sign
        self._leading: Floats | None = None  # What each deal was worth to the best setting.
        for trial in trials:
            proposals.tell(trial.setting, trial.value)

    def catch_up(self) -> None:
        """Plays the best of the earlier trials again, since later ones are measured against it."""
        if best := best_of(self._trials, self._sign):
            try:
                (self._leading,) = self._arena.play(best.setting, [self._deals], lambda _: None)
            except Failure:
                raise Unrepeatable from None
            if _mean(self._leading) != best.value:
                raise Unrepeatable

    def run(self, total: int, on_games: Callable[[int], None]) -> Iterator[Trial]:
        """Each new trial, until there are `total` or every setting has had one."""
        while len(self._trials) < total and (setting := self._proposals.next()):
            self._trials.append(trial := self._try(setting, on_games))
            self._proposals.tell(setting, trial.value)
            yield trial

    def _try(self, setting: Setting, on_games: Callable[[int], None]) -> Trial:
        leading = self._leading
        looks = [self._deals] if leading is None else looks_until(self._deals)
        try:
            for worth in self._arena.play(setting, looks, on_games):
                if leading is not None and len(worth) < self._deals:
                    gaps = worth - leading[: len(worth)]
                    if is_hopeless(gaps * self._sign, self._deals):
                        value = _mean(leading) + _mean(gaps)
                        return Trial(setting, "dropped", len(worth) * self._sides, value)
        except Failure as failure:
            fault = failure.fault
            return Trial(setting, "failed", fault.game, None, fault.cause, fault.detail)
        if leading is None or self._sign * (_mean(worth) - _mean(leading)) > 0:
            self._leading = worth
        return Trial(setting, "finished", self._deals * self._sides, _mean(worth))


def best_of(trials: list[Trial], sign: int) -> Trial | None:
    """The best of those that played every deal. A tie goes to the earliest."""
    finished = (each for each in trials if each.status == "finished")
    return max(finished, key=lambda each: sign * (each.value or 0.0), default=None)


def looks_until(deals: int) -> list[int]:
    """The numbers of deals after which a trial may be dropped, and then all of them."""
    looks = [FIRST_LOOK]
    while looks[-1] < deals:
        looks.append(looks[-1] * 3 // 2)
    return [*looks[:-1], deals]


def is_hopeless(gains: Floats, deals: int) -> bool:
    """Whether the first gains over the leader show that it will be behind after all the deals."""
    mean, played = _mean(gains), len(gains)
    variance = _mean((gains - mean) ** 2) / (played - 1) * (1 - played / deals)
    return mean < 0 and bool(mean**2 > variance * t_squared(np.array(played - 1.0), BEHIND))


def _mean(values: Floats) -> float:
    return math.fsum(values.tolist()) / len(values)  # Exact, so the same on every machine.
