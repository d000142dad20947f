"""A seat's decisions in one game, and those at which another move was clearly better."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cardsim.analysis.mistakes.trials import Trials, work_to_choose
from cardsim.analysis.mistakes.yardstick import SECOND, Yardstick
from cardsim.core.moves import Move, Turn
from cardsim.core.position import Position
from cardsim.core.rng import Streams
from cardsim.core.said import made_together
from cardsim.core.view import View
from cardsim.core.words import Line, listed, seat_names
from cardsim.games import game_of
from cardsim.search.paired import Choice, choice_of, moves_of

BATCHES = 8
CONFIDENCE = 3.5  # Student's t for a 99% interval from eight batches.
SMALLEST_LOSS = 0.01  # Of the yardstick's span. Less is not worth anyone's time.
_MOST_WORK = SECOND // 4  # For one decision.
_FEWEST_DEALS = 4
_FEW_UNSEEN = 12  # So few cards fit on a line, and are worth counting.


class Decision(NamedTuple):
    """A choice that a seat had, and what it made of it."""

    place: int  # Of its first move in the history.
    position: Position  # Just before that.
    view: View
    played: Choice

    def moves(self, choice: Choice) -> list[Move]:
        """A choice as a history shows it."""
        return moves_of(self.view, sorted(choice))


class Option(NamedTuple):
    """One choice at a decision."""

    text: str  # As `replay --json` has moves.
    line: Line
    expected: float  # The chance of winning, the score or the lead.


class Regret(NamedTuple):
    """A move that was clearly worse than another, given only what its player could see."""

    place: int  # In the game's history.
    seat: int
    moment: str
    situation: str
    mistake: str
    seen: list[Line]
    played: Option
    better: Option
    loss: float  # How much more the better move was worth.
    margin: float  # The loss is known to within this much either way.
    skilled: bool  # Whether the play from there on was, or else random.

    def as_data(self) -> dict[str, Any]:
        """Its fields in JSON."""
        return {
            "moment": self.moment,
            "situation": self.situation,
            "mistake": self.mistake,
            "played": self.played.text,
            "better": self.better.text,
            "loss": round(self.loss, 4),
            "margin": round(self.margin, 4),
        }


def decisions(
    start: Position, history: Sequence[Turn], seat: int, luck: Streams
) -> Iterator[Decision]:
    """Each choice that `seat` had. Cards that are given together are one."""
    position, due = start.copy(), 0
    for place, turn in enumerate(history):
        if turn.seat == seat and place >= due and len(position.moves) > 1:
            before = position.copy()
            view, made = before.view(luck.stream(place, seat)), made_together(history, place)
            yield Decision(place, before, view, choice_of(view, made))
            due = place + len(made)
        position.play(turn.move)


def under_review(start: Position, history: Sequence[Turn], seat: int, seed: int) -> list[Decision]:
    """The same, with the luck that a review of a run with that seed has."""
    return list(decisions(start, history, seat, Streams(seed, "review")))


def regrets(choices: Sequence[Decision], yardstick: Yardstick, deals: int = 400) -> list[Regret]:
    """The clear mistakes, the costliest first."""
    found = filter(None, (regret(decision, yardstick, deals) for decision in choices))
    return sorted(found, key=lambda each: -each.loss)


def regret(decision: Decision, yardstick: Yardstick, deals: int = 400) -> Regret | None:
    """The mistake, if it is clear. Each batch samples `deals` deals, or what it can afford."""
    _, position, view, played = decision
    prices, trials = yardstick.prices, Trials(view, yardstick)
    work = 3 * work_to_choose(prices, len(view.moves), len(played))
    work += BATCHES * (prices.deal + 2 * prices.rollout)
    deals = min(deals, max(int(_MOST_WORK / work), _FEWEST_DEALS))
    if (better := trials.better_than(played, 3 * deals)) is None:
        return None
    # The top of many noisy estimates is flattered by luck, so the gap is measured on fresh deals.
    batches = [trials.worths([played, better], deals) for _ in range(BATCHES)]
    gaps = [theirs - ours for ours, theirs in batches]
    loss, margin = fmean(gaps), CONFIDENCE * stdev(gaps) / sqrt(BATCHES)
    if loss < max(margin, SMALLEST_LOSS * yardstick.span):
        return None
    words, names = game_of(view).words, seat_names(view.players)

    def option(choice: Choice, worth: float) -> Option:
        moves = decision.moves(choice)
        text = " ".join(words.move_text(move, position) for move in moves)
        line = listed(words.choice(move, view, names) for move in moves)
        return Option(text, line, yardstick.as_scored(worth))

    seen: list[Line] = [*words.situation(view, names), ["Hand: ", view.hand or "empty"]]
    if 0 < len(view.unseen) <= _FEW_UNSEEN:
        seen.append(["Not yet seen: ", view.unseen])
    worth = fmean(ours for ours, _ in batches)
    return Regret(
        place=decision.place,
        seat=view.seat,
        moment=words.moment(position),
        situation=words.kind_of_decision(view),
        mistake=words.kind_of_mistake(view, decision.moves(played), decision.moves(better)),
        seen=seen,
        played=option(played, worth),
        better=option(better, worth + loss),
        loss=loss,
        margin=margin,
        skilled=trials.skilled,
    )
