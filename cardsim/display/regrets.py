"""Finds the decisions at which a seat gave up most of its chance of winning."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from cardsim.core.moves import Move, Turn
from cardsim.core.position import Position
from cardsim.core.rng import Streams
from cardsim.core.view import View
from cardsim.search import chances

BATCHES = 8
CONFIDENCE = 3.5  # Student's t for a 99% interval from eight batches.
SMALLEST_LOSS = 0.01


class Regret(NamedTuple):
    """A move that was clearly worse than another, given only what its player could see."""

    position: Position  # Just before the move.
    view: View
    played: Move
    better: Move
    chance: float  # The share of the win after the move played.
    loss: float  # How much more the better move would have had.
    margin: float  # The loss is known to within this much either way.


def decisions(
    start: Position, history: Sequence[Turn], seat: int
) -> Iterator[tuple[Position, Move]]:
    """Each position in which `seat` had a choice, with the move that it made."""
    position = start.copy()
    for turn in history:
        if turn.seat == seat and len(position.moves) > 1:
            yield position.copy(), turn.move
        position.play(turn.move)


def regrets(
    start: Position, history: Sequence[Turn], seat: int, seed: int, iterations: int = 400
) -> list[Regret]:
    """The seat's clear mistakes, the costliest first. Each batch samples `iterations` deals."""
    luck = Streams(seed, "review")
    judged = (
        _judge(position, position.view(luck.stream(len(position.history), seat)), move, iterations)
        for position, move in decisions(start, history, seat)
    )
    return sorted((regret for regret in judged if regret), key=lambda regret: -regret.loss)


def _judge(position: Position, view: View, played: Move, iterations: int) -> Regret | None:
    rated = chances(view, 3 * iterations)
    better, best = rated[0]
    if best - dict(rated)[played] < SMALLEST_LOSS:
        return None
    # The top of many noisy estimates is flattered by luck, so the gap is measured on fresh deals.
    batches = [dict(chances(view, iterations)) for _ in range(BATCHES)]
    gaps = [batch[better] - batch[played] for batch in batches]
    loss, margin = fmean(gaps), CONFIDENCE * stdev(gaps) / sqrt(BATCHES)
    if loss < max(margin, SMALLEST_LOSS):
        return None
    chance = fmean(batch[played] for batch in batches)
    return Regret(position, view, played, better, chance, loss, margin)
