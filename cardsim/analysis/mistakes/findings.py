"""What `explain` finds, as plain data, and the sums that lead to it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from cardsim.analysis.intervals import ALPHA, t_squared, z_for
from cardsim.analysis.mistakes.audit import Audit, Loss
from cardsim.analysis.mistakes.regrets import Regret
from cardsim.analysis.mistakes.yardstick import Stake

FEWEST_DEALS = 5  # With fewer there is no interval.
SMALLEST_COST = 0.005  # Of the yardstick's span. Less is not worth a student's time.

Audits = Mapping[int, list[Audit]]  # By deal.


class Cost(NamedTuple):
    """What better moves would gain in an average game, with a 95% interval if there is one."""

    cost: float
    low: float | None
    high: float | None
    clear: bool  # Whether it is above nothing, allowing for how many such costs were looked at.


class Situation(NamedTuple):
    """A kind of decision, and the ways in which the bot goes wrong there, worst first."""

    name: str
    decisions: float  # In an average game.
    cost: Cost
    mistakes: dict[str, Cost]


class Example(NamedTuple):
    """One costly move."""

    game: int
    regret: Regret
    command: str  # It replays the game, and reviews that seat.


class Forfeits(NamedTuple):
    """The games of the sample that the bot forfeited, and the first of them."""

    games: int
    cause: str
    command: str


class Findings(NamedTuple):
    """Where one bot's points or wins go. Costs are shares of a win, or else points."""

    strategy: str
    seed: int
    seconds: float
    stake: Stake
    score_name: str
    skilled: bool  # Whether search assumed skilled play after each move, or else random.
    games: int
    deals: int
    judged: int  # Decisions.
    total: Cost
    situations: list[Situation]  # The clear ones first, and then the worst.
    examples: list[Example]
    forfeits: Forfeits | None
    retired_at: int | None  # The game from which it forfeited every one. None was sampled.
    differing: int  # Games that did not go as they did in the run, or that could not be played.


def total_cost(audits: Audits, span: float) -> Cost:
    """The cost of all the decisions together."""
    return _cost(audits, _losses(audits), 1, span)


def situations(audits: Audits, span: float) -> list[Situation]:
    """The cost of each kind of decision, and of each kind of mistake in it."""
    met = sum((each.situations for games in audits.values() for each in games), Counter[str]())
    games, found = sum(map(len, audits.values())), []
    for name, count in met.items():
        losses = [(deal, loss) for deal, loss in _losses(audits) if loss.situation == name]
        kinds = defaultdict(list)
        for deal, loss in losses:
            kinds[loss.mistake].append((deal, loss))
        costs = {kind: _cost(audits, kinds[kind], len(kinds), span) for kind in sorted(kinds)}
        worst = dict(sorted(costs.items(), key=lambda pair: _order(pair[1])))
        found.append(Situation(name, count / games, _cost(audits, losses, len(met), span), worst))
    return sorted(found, key=lambda each: (*_order(each.cost), each.name))


def _order(cost: Cost) -> tuple[bool, float]:
    return not cost.clear, -cost.cost


def _losses(audits: Audits) -> list[tuple[int, Loss]]:
    return [(deal, loss) for deal in audits for each in audits[deal] for loss in each.losses]


def _cost(audits: Audits, losses: Iterable[tuple[int, Loss]], looks: int, span: float) -> Cost:
    """The deal is the unit, since its decisions and its rotations are related."""
    totals = dict.fromkeys(audits, 0.0)
    for deal, loss in losses:
        totals[deal] += loss.gain * loss.weight
    deals, games = len(audits), sum(map(len, audits.values()))
    cost = sum(totals.values()) / (games or 1)
    if deals < FEWEST_DEALS:
        return Cost(_tidy(cost), None, None, False)
    residues = [totals[deal] - cost * len(audits[deal]) for deal in audits]
    squares = sum(each * each for each in residues)
    error, t = sqrt(squares * deals / (deals - 1)) / games, _t(deals, ALPHA)
    # A few costly deals make a mean skewed. That side is widened (Johnson, 1978).
    skew = sum(each**3 for each in residues) / squares**1.5 if squares else 0.0
    lean = skew * (2 * t * t + 1) / 6
    low, high = cost - error * (t - min(lean, 0)), cost + error * (t + max(lean, 0))
    stands_out = low > 0 and cost > error * _t(deals, 2 * ALPHA / looks)  # One tail counts.
    return Cost(_tidy(cost), _tidy(low), _tidy(high), stands_out and cost >= SMALLEST_COST * span)


def _t(deals: int, alpha: float) -> float:
    return sqrt(t_squared(np.array([deals - 1.0]), z_for(alpha))[0])


def _tidy(figure: float) -> float:
    """Rounded, as the last bits of a sum differ between versions of Python."""
    return round(figure, 5) + 0.0
