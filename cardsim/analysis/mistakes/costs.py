"""Adds up the audits of a sample of games into costs, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import fsum, hypot, sqrt
from operator import attrgetter
from statistics import fmean

import numpy as np

from cardsim.analysis.intervals import ALPHA, t_squared, z_for
from cardsim.analysis.mistakes.audit import Audit, Loss
from cardsim.analysis.mistakes.findings import Cost, Situation
from cardsim.analysis.mistakes.regrets import SMALLEST_LOSS

FEWEST_DEALS = 5  # With fewer there is no interval.

type Losses = list[tuple[int, Loss]]  # Each with its deal.


class Costs:
    """The deal is the unit, since its decisions and its rotations are related."""

    def __init__(self, audits: Mapping[int, list[Audit]], span: float) -> None:
        self._span = span
        self._games = {deal: len(games) for deal, games in audits.items()}
        self._met = sum((a.situations for games in audits.values() for a in games), Counter[str]())
        self._losses = [(deal, loss) for deal in audits for a in audits[deal] for loss in a.losses]
        squares = [(loss.gain * loss.weight) ** 2 for _, loss in self._losses]
        self._usual = sqrt(fmean(squares or [0]))  # The large losses are those that get missed.

    def total(self) -> Cost:
        """The cost of all the decisions together."""
        return self._cost(self._losses, 1)

    def situations(self) -> list[Situation]:
        """The cost of each kind of decision, and of each kind of mistake in it."""
        by_situation, found = _grouped(self._losses, attrgetter("situation")), []
        for name, count in sorted(self._met.items()):
            kinds = _grouped(by_situation[name], attrgetter("mistake"))
            costs = [(kind, self._cost(kinds[kind], len(kinds))) for kind in sorted(kinds)]
            mistakes = dict(sorted(costs, key=lambda pair: _order(pair[1])))
            cost = self._cost(by_situation[name], len(self._met))
            found.append(Situation(name, count / sum(self._games.values()), cost, mistakes))
        return sorted(found, key=lambda each: _order(each.cost))

    def _cost(self, losses: Losses, looks: int) -> Cost:
        """`looks` is how many costs, this among them, have a chance to seem clear by luck."""
        totals = dict.fromkeys(self._games, 0.0)
        for deal, loss in losses:
            totals[deal] += loss.gain * loss.weight
        deals, games = len(totals), sum(self._games.values())
        cost = fsum(totals.values()) / (games or 1)
        if deals < FEWEST_DEALS:
            return Cost(_tidy(cost), None, None, False)
        residues = [totals[deal] - cost * count for deal, count in self._games.items()]
        squares = fsum(each * each for each in residues)
        error, t = sqrt(squares * deals / (deals - 1)) / games, _t(deals, ALPHA)
        # A few costly deals make a mean skewed. That side is widened (Johnson, 1978).
        skew = fsum(each**3 for each in residues) / squares**1.5 if squares else 0.0
        lean = skew * (2 * t * t + 1) / 6
        low, high = cost - error * (t - min(lean, 0)), cost + error * (t + max(lean, 0))
        # However alike the deals were, a loss not yet seen could come in this share of them.
        unseen = self._usual * (1 - (ALPHA / 2) ** (1 / deals))
        low, high = low if losses else -unseen, cost + hypot(high - cost, unseen)
        # No game has more at stake than its span.
        low, high = max(low, min(cost, -self._span)), min(high, max(cost, self._span))
        stands_out = low > 0 and cost > error * _t(deals, 2 * ALPHA / looks)  # One tail counts.
        is_clear = stands_out and cost >= SMALLEST_LOSS * self._span
        return Cost(_tidy(cost), _tidy(low), _tidy(high), is_clear)


def _grouped(losses: Iterable[tuple[int, Loss]], key: Callable[[Loss], str]) -> dict[str, Losses]:
    groups = defaultdict(list)
    for deal, loss in losses:
        groups[key(loss)].append((deal, loss))
    return groups


def _order(cost: Cost) -> tuple[bool, float]:
    return not cost.clear, -cost.cost


def _t(deals: int, alpha: float) -> float:
    return sqrt(t_squared(np.array([deals - 1.0]), z_for(alpha))[0])


def _tidy(figure: float) -> float:
    """Rounded, as the last bits of a power differ between machines. Nothing is never -0.0."""
    return round(figure, 5) + 0.0
