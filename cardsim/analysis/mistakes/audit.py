"""What a worker does for `explain`: it prices one side's decisions in one game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from cardsim.analysis.mistakes.regrets import Decision, Regret, decisions, regret, under_review
from cardsim.analysis.mistakes.trials import Trials, work_to_choose
from cardsim.analysis.mistakes.yardstick import STEP, Prices, Yardstick, yardstick
from cardsim.core.rng import Rng, Streams
from cardsim.games.custom.guessing.effort import steps_to_fit
from cardsim.runs.batches import Transcript
from cardsim.runs.workers.tasks import WorkerState

_MOST_DEALS = 4000
_FEWEST_JUDGED = 6  # Playing a game again has its own cost, which fewer would not repay.
_MEASURING = 0.3  # The deals on which a gap is measured, as a share of those for choosing,
_FEWEST_MEASURED = 20  # unless that is fewer than these.
_GAME, _LOOK = 2500, 60  # The work of passing a game round, and of finding each decision in it.


class Allowance(NamedTuple):
    """How hard to look at a game."""

    work: float  # The most. Races that end early save about half of it.
    fewest_deals: int  # If the work does not give each decision so many, only some are judged.


class Loss(NamedTuple):
    """What another choice would have gained at one decision. Noise can make it negative."""

    seat: int
    place: int
    situation: str
    mistake: str
    gain: float
    weight: float  # How many of the game's decisions this one stands for.


class Audit(NamedTuple):
    """One side's play in one game."""

    situations: Counter[str]  # How many decisions it had of each kind.
    judged: int
    blind: int  # Those of them for which search found no deal.
    losses: list[Loss]
    skilled: bool
    work: float


def run_yardstick(state: WorkerState) -> Yardstick:
    """The run's yardstick. A user's game is safer played here than in the caller's process."""
    settings = state.job.settings
    found = yardstick(settings.rules, settings.size, settings.by)
    return found._replace(size=found.size._replace(plan=None))  # A plan cannot be pickled.


def audit(
    state: WorkerState,
    transcript: Transcript,
    seats: Sequence[int],
    measure: Yardstick,
    allowance: Allowance,
    seed: int,
) -> Audit:
    """Picks a better move on one sample of deals, and measures what it gains on another."""
    words, prices = state.job.settings.rules.words, measure.prices
    luck = Streams(seed, f"explain {transcript.game}")
    met = [
        decision
        for seat in seats
        for decision in decisions(transcript.start, transcript.own_play(seat), seat, luck)
    ]
    kinds = [words.kind_of_decision(decision.view) for decision in met]
    costs = [_work_a_deal(decision, prices) for decision in met]
    ample = int((allowance.work - 2 * prices.sampler * len(met)) / (sum(costs) or 1))
    deals = max(allowance.fewest_deals, min(ample, _MOST_DEALS))
    costs = [2 * prices.sampler + deals * cost for cost in costs]
    judged, blind, skilled, work = 0, 0, False, _GAME + _LOOK * float(len(met))
    losses, fitting = [], {}
    for number, chance in _drawn(kinds, costs, allowance.work, luck.stream(-1, seats[0])):
        place, _, view, played = decision = met[number]
        trials = Trials(view, measure)
        if better := trials.better_than(played, deals):
            ours, theirs = trials.worths(
                [played, better], max(int(deals * _MEASURING), _FEWEST_MEASURED)
            )
            mistake = words.kind_of_mistake(view, decision.moves(played), decision.moves(better))
            losses.append(Loss(view.seat, place, kinds[number], mistake, theirs - ours, 1 / chance))
        judged, skilled, work = judged + 1, trials.skilled, work + trials.work
        blind += trials.is_blind
        fitting[view.seat] = steps_to_fit(view)
    work += 2 * STEP * sum(fitting.values())
    return Audit(Counter(kinds), judged, blind, losses, skilled, work)


def second_look(
    state: WorkerState, transcript: Transcript, loss: Loss, measure: Yardstick
) -> Regret | None:
    """The decision as `replay --review` judges it, which is on other deals than an audit's."""
    history, seed = transcript.own_play(loss.seat), state.job.settings.seed
    met = under_review(transcript.start, history, loss.seat, seed)
    return regret(next(each for each in met if each.place == loss.place), measure)


def _work_a_deal(decision: Decision, prices: Prices) -> float:
    choosing = work_to_choose(prices, len(decision.view.moves), len(decision.played))
    return choosing + _MEASURING * (prices.deal + 2 * prices.rollout)


def _drawn(
    kinds: list[str], costs: list[float], work: float, rng: Rng
) -> Iterator[tuple[int, float]]:
    """A systematic sample of the decisions that the work pays for, each with its chance.

    A kind that is rare in the game, such as the bid, is the likelier to be in it.
    """
    counts = Counter(kinds)
    shares = [1 / sqrt(counts[kind]) for kind in kinds]
    if work < sum(costs):
        paid = sum(share * cost for share, cost in zip(shares, costs, strict=True))
        scale = max(work / paid, min(_FEWEST_JUDGED / sum(shares), 4 * work / paid))
        chances = [min(scale * share, 1.0) for share in shares]
    else:
        chances = [1.0] * len(kinds)
    due = rng.random()
    for number, chance in enumerate(chances):
        due += chance
        if due >= 1:
            due -= 1
            yield number, chance
