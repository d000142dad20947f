"""Learns a game from nothing: first how to play it, and then how to read the other seats."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.core.game import Size
from cardsim.core.rng import Rng, Streams
from cardsim.core.tactics import Searcher
from cardsim.games.tricks.skill.knowledge import NAT, PARTS, written
from cardsim.games.tricks.skill.network import POINTS, UNITS, Network
from cardsim.games.tricks.skill.policy import NETWORKS
from cardsim.games.tricks.skill.practice import Examples, Practice
from cardsim.games.tricks.skill.shelf import measured

Array = NDArray[Any]

_BATCH = 1500  # Decisions for each step.
_WATCHED_SHARE = 1 / 17  # Of the deals. The rest are practised.
_WATCHED_BATCH = 30  # Deals for each step.
_TEMPERATURE = 0.02 * POINTS  # A rating higher by this much makes an option e times as important.
_RATE = 1.2  # About the most that a weight moves in one step.
_DECAY = 0.001
_RARE = 1e-4  # A feature that is present in fewer options than this keeps no weights.
_SIGNS = np.array([1, -1], np.float32).repeat(UNITS // 2)


class Batch:
    """Examples as arrays."""

    def __init__(self, examples: Examples) -> None:
        self.features = np.fromiter(examples.features, np.intp, len(examples.features))
        self.outcomes, self.decisions = np.array(examples.outcomes), np.array(examples.decisions)
        self.options = np.arange(len(self.outcomes)).repeat(examples.lengths)  # Of each feature.

    def total(self, values: Array) -> Array:
        """For each option, the sum of `values` over all the options of its decision."""
        totals: Array = np.bincount(self.decisions, values)[self.decisions]
        return totals

    def softmax(self, logits: Array) -> Array:
        """Each option's chance within its decision."""
        centred = logits - self.total(logits) / self.total(np.ones(len(logits)))
        odds: Array = np.exp(centred.clip(-50, 50))
        return odds / self.total(odds)


class Adam:
    """Weights that climb a slope (Kingma and Ba, 2015)."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        self._drift, self._spread = np.zeros((2, *weights.shape), weights.dtype)
        self._steps = 0

    def climb(self, slope: Array, rate: float) -> None:
        """Takes one step. Weights that are seldom used move less, as their slopes are noisier."""
        self._steps += 1
        self._drift += 0.15 * (slope - self._drift)
        self._spread += max(0.01, 1 / self._steps) * (slope * slope - self._spread)
        spread = np.sqrt(self._spread)
        self.weights += rate * self._drift / (spread + (0.3 * spread.mean() + 1e-9))

    def as_bytes(self, scale: float = 1) -> bytes:
        """The weights as signed bytes."""
        return bytes(np.rint(self.weights * scale).clip(-127, 127).astype(np.int8).tobytes())


class Odds(Adam):
    """Logistic regression: an option's odds are e to the sum of its features' weights."""

    def __init__(self, features: int) -> None:
        super().__init__(np.zeros(features))

    def learn(self, examples: Examples, rate: float) -> None:
        """Takes one step towards the outcomes, which add up to 1 in each decision."""
        if examples.features:
            batch = Batch(examples)
            logits = np.bincount(batch.options, self.weights[batch.features], len(batch.outcomes))
            errors = batch.outcomes - batch.softmax(logits)
            self.climb(np.bincount(batch.features, errors[batch.options], len(self.weights)), rate)


class _Pupil(Adam):
    """The weights of a Network, as floats."""

    def __init__(self, features: int, rng: Rng) -> None:
        start = [rng.below(17) - 8 for _ in range(features * UNITS)]
        super().__init__(np.array(start, np.float32).reshape(features, UNITS))
        self.network = Network(bytes(self.weights.size))
        self._uses, self._options = np.zeros(features), 0

    def learn(self, examples: Examples, rate: float) -> None:
        """Moves the gaps between the ratings towards those between the outcomes."""
        if not examples.count:
            return
        batch, features = Batch(examples), len(self.weights)
        present = np.zeros((len(batch.outcomes), features), np.float32)
        np.add.at(present.ravel(), batch.options * features + batch.features, np.float32(1))
        sums = present @ np.rint(self.weights)
        ratings = sums.clip(0) @ _SIGNS
        errors = batch.outcomes * POINTS - ratings
        importance = batch.softmax(ratings / _TEMPERATURE) + 0.03
        errors -= batch.total(importance * errors) / batch.total(importance)
        slopes = (importance * errors).astype(np.float32)[:, None] * _SIGNS * (sums > 0)
        self.climb(present.T @ slopes, rate)
        self.weights = (self.weights * (1 - _DECAY * rate)).clip(-127, 127)
        self.network = Network(self.as_bytes())
        self._uses += np.bincount(batch.features, minlength=features)
        self._options += len(batch.outcomes)

    def pruned(self) -> bytes:
        """The weights, with zeros for what was hardly seen, so that the file is small."""
        self.weights[self._uses <= _RARE * self._options] = 0
        return self.as_bytes()


def learn(
    tables: Sequence[Size], deals: int, seed: int, searcher: Searcher, report: Callable[[int], None]
) -> bytes:
    """The weights from that many deals, spread over the tables. It reports the deals so far."""
    streams, watched = Streams(seed, "training"), round(deals * _WATCHED_SHARE)
    networks = _learn_to_play(tables, deals - watched, streams.stream(0), report)
    practices, rng = _practices(tables, [Network(part) for part in networks]), streams.stream(1)
    readers = _learn_to_read(
        practices, watched, searcher, rng, lambda n: report(deals - watched + n)
    )
    return written(networks + readers)


def _learn_to_play(
    tables: Sequence[Size], deals: int, rng: Rng, report: Callable[[int], None]
) -> list[bytes]:
    pupils, played = [_Pupil(features, rng) for features in NETWORKS], 0
    while played < deals:
        practices = _practices(tables, [pupil.network for pupil in pupils])
        examples, start = [Examples() for _ in pupils], played
        while played < min(deals, start + _BATCH) and sum(e.count for e in examples) < _BATCH:
            rng.choice(practices).spar(examples, rng)
            played += 1
        for pupil, its_examples in zip(pupils, examples, strict=True):
            pupil.learn(its_examples, _RATE * (1 - start / deals))
        report(played)
    return [pupil.pruned() for pupil in pupils]


def _learn_to_read(
    practices: list[Practice],
    deals: int,
    searcher: Searcher,
    rng: Rng,
    report: Callable[[int], None],
) -> list[bytes]:
    styles, cards = (Odds(size) for size in PARTS[-2:])
    for start in range(0, deals, _WATCHED_BATCH):
        habits, tells, end = Examples(), Examples(), min(start + _WATCHED_BATCH, deals)
        for _ in range(start, end):
            rng.choice(practices).watch(habits, tells, searcher, rng)
        styles.learn(habits, 0.03 * (1 - start / deals))
        cards.learn(tells, 0.06 * (1 - start / deals))
        report(end)
    return [styles.as_bytes(NAT), cards.as_bytes(NAT)]


def _practices(tables: Sequence[Size], networks: list[Network]) -> list[Practice]:
    return [Practice(size.plan, *measured(size.plan), networks) for size in tables]
