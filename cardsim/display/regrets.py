"""Finds the decisions at which a seat gave up most of its chance of winning, or of its lead."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from cardsim.core.moves import Move, Turn
from cardsim.core.position import Position
from cardsim.core.rng import Streams
from cardsim.core.said import made_together
from cardsim.core.view import View
from cardsim.display.advice import affordable, in_units, rated

BATCHES = 8
CONFIDENCE = 3.5  # Student's t for a 99% interval from eight batches.
SMALLEST_LOSS = 0.01
STEPS = 10  # For each iteration asked for, where `affordable` sets a limit.


class Regret(NamedTuple):
    """A move that was clearly worse than another, given only what its player could see."""

    position: Position  # Just before the move.
    view: View
    played: Move
    better: Move
    value: float  # After the move played: the share of the win, or the lead in points.
    loss: float  # How much more the better move would have had.
    margin: float  # The loss is known to within this much either way.


def decisions(
    start: Position, history: Sequence[Turn], seat: int
) -> Iterator[tuple[Position, int]]:
    """Each position in which `seat` had a choice, with the place of its move in the history."""
    position = start.copy()
    for place, turn in enumerate(history):
        if turn.seat == seat and len(position.moves) > 1:
            yield position.copy(), place
        position.play(turn.move)


def regrets(
    start: Position,
    history: Sequence[Turn],
    seat: int,
    seed: int,
    iterations: int = 400,
    spread: int = 0,
) -> list[Regret]:
    """The seat's clear mistakes, the costliest first. Each batch samples `iterations` deals."""
    luck, found = Streams(seed, "review"), []
    for position, place in decisions(start, history, seat):
        view, played = position.view(luck.stream(place, seat)), history[place].move
        if verdict := _judge(view, played, made_together(history, place), iterations):
            better, worth, loss, margin = verdict
            value, scale = in_units(worth, spread), in_units(1, spread) - in_units(0, spread)
            found.append(
                Regret(position, view, played, better, value, loss * scale, margin * scale)
            )
    return sorted(found, key=lambda regret: -regret.loss)


def _judge(
    view: View, played: Move, made: Sequence[Move], iterations: int
) -> tuple[Move, float, float, float] | None:
    """A move that was not `made` and is clearly better, the worth of `played`, and the gap."""

    def worths(deals: int, only: set[Move] | None = None) -> dict[Move, float]:
        deals = affordable(view, deals, len(only or view.moves), deals * STEPS)
        return {each.move: each.worth for each in rated(view, deals, only=only)}

    first = worths(3 * iterations)
    better = next((move for move in first if move not in set(made)), played)
    if first[better] - first[played] < SMALLEST_LOSS:
        return None
    # The top of many noisy estimates is flattered by luck, so the gap is measured on fresh deals.
    batches = [worths(iterations, {better, played}) for _ in range(BATCHES)]
    gaps = [batch[better] - batch[played] for batch in batches]
    loss, margin = fmean(gaps), CONFIDENCE * stdev(gaps) / sqrt(BATCHES)
    if loss < max(margin, SMALLEST_LOSS):
        return None
    return better, fmean(batch[played] for batch in batches), loss, margin
