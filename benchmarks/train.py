"""Learns the champions' weights from seeded games, and writes each game's weights.json.

Run it with a compiled cardsim. It starts from nothing, so the old weights play no part.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim import Move, Rng, TrickPlayer, TrickView
from cardsim.core.card import CARDS
from cardsim.core.position import WIN, share
from cardsim.core.rng import Streams
from cardsim.games.eights import EIGHTS, outlook
from cardsim.games.eights import rules as eights_rules
from cardsim.games.eights.policy import choose
from cardsim.games.tricks import TRICKS, evidence, rules, setups, tells
from cardsim.games.tricks.policy import NEUTRAL, UNITS, WEIGHTS, Policy
from cardsim.games.tricks.tactics import smooth_share
from cardsim.search import Position, ismcts
from cardsim.strategies.tricks.card_counter import CardCounter
from cardsim.strategies.tricks.highest_card import HighestCard
from cardsim.strategies.tricks.long_suit import LongSuit
from cardsim.strategies.tricks.lowest_discard import LowestDiscard

Array = NDArray[Any]
Bot = Callable[[Any], Any]

POLICY_STEPS = {2: 80, 3: 100, 4: 300, 6: 100}  # By the number of players.
BATCH = 10_000  # Decisions for each step.
TEMPERATURE = 0.01  # A rating higher by this much of a win makes a play e times as likely.


class Choices:
    """Decisions among options. Each option is the places of some weights, and an outcome."""

    def __init__(self) -> None:
        self.count = 0
        self._rows: tuple[list[Any], ...] = ([], [], [], [])

    def add(self, options: list[tuple[Any, float]]) -> None:
        """Records one decision."""
        places, lengths, decisions, outcomes = self._rows
        for its_places, outcome in options:
            places += its_places
            lengths.append(len(its_places))
            decisions.append(self.count)
            outcomes.append(outcome)
        self.count += 1

    def close(self) -> "Choices":
        """Turns the records into arrays."""
        self.places, lengths, self.decisions, self.outcomes = map(np.array, self._rows)
        self.options = np.arange(len(lengths)).repeat(lengths)
        return self

    def total(self, values: Array) -> Array:
        """For each option, the sum of `values` over all the options of its decision."""
        return np.bincount(self.decisions, values)[self.decisions]


class Softmax:
    """Gives each option the odds exp(sum of its weights), and improves the weights by Adam."""

    def __init__(self, size: int) -> None:
        self.weights, self._drift, self._spread = np.zeros((3, size))

    def chances(self, choices: Choices) -> Array:
        """Each option's chance within its decision."""
        logits = np.bincount(choices.options, self.weights[choices.places], len(choices.outcomes))
        odds: Array = np.exp(logits)
        return odds / choices.total(odds)

    def climb(self, choices: Choices, slopes: Array, rate: float) -> None:
        """Takes one step, given the objective's slope with respect to each option's logit."""
        slope = np.bincount(choices.places, slopes[choices.options], len(self.weights))
        self._drift += 0.2 * (slope - self._drift)
        self._spread += 0.05 * (slope**2 - self._spread)
        self.weights += rate * self._drift / (np.sqrt(self._spread) + 0.1)

    def predict_better(self, choices: Choices, rate: float) -> None:
        """Takes one step of logistic regression on the outcomes."""
        self.climb(choices, choices.outcomes - self.chances(choices), rate)


def try_every_play(weights: list[int], players: int, rng: Rng) -> Choices:
    """Self-play in which each option is also played out to see what it is worth."""
    choices = Choices()
    while choices.count < BATCH:
        position, policy = rules.deal(TRICKS.size(players), rng), Policy(weights)
        while not position.over:
            options = policy.options(position)
            if len(options) > 1:
                luck, tried = rng.word(), []
                for card, places in options.items():
                    ending = position.copy()
                    policy.finish(ending, card, Rng(luck))
                    tried.append((places, smooth_share(ending, position.turn) / WIN))
                choices.add(tried)
            card = rng.choice(list(options)) if rng.random() < 0.1 else policy.choose(position)
            policy.advance(position, card)
    return choices.close()


def learn_policy(players: int, steps: int, rng: Rng) -> list[int]:
    """Policy gradient. The entropy bonus keeps a rating near the value of the play."""
    model, weights = Softmax(WEIGHTS), [NEUTRAL] * WEIGHTS
    for step in range(steps):
        choices = try_every_play(weights, players, rng)
        chances = model.chances(choices)
        gains = choices.outcomes - TEMPERATURE * np.log(chances)
        slopes = chances * (gains - choices.total(chances * gains))
        model.climb(choices, slopes, 0.25 * (1 - step / steps))
        weights = (
            np.rint(NEUTRAL + model.weights * TEMPERATURE * UNITS).clip(0, 255).astype(int).tolist()
        )
    return weights


def company(weights: list[int]) -> dict[int, list[Bot]]:
    """The bots that stand for each style."""

    def learned(view: TrickView) -> Move:
        return CARDS[Policy(weights).choose(setups.imagine(view))]

    def bots(*players: TrickPlayer) -> list[Bot]:
        return [partial(TrickView.ask, player=player) for player in players]

    return {
        tells.GREEDY: bots(LowestDiscard(), LowestDiscard(), HighestCard()),
        tells.CAREFUL: [learned, *bots(CardCounter(), LongSuit())],
        tells.LOOSE: [partial(ismcts, iterations=200), *bots(TrickPlayer())],
    }


def watch_tricks(
    bots: dict[int, list[Bot]], games: int, rng: Rng
) -> Iterator[tuple[TrickView, list[int], Position]]:
    """Moments of games at mixed tables: a view, each seat's style, and the true position."""
    for _ in range(games):
        position = rules.deal(TRICKS.size(rng.choice([3, 4, 4, 5])), rng)
        styles = [rng.randrange(tells.STYLES) for _ in position.hands]
        seated = [rng.choice(bots[style]) for style in styles]
        while not position.over:
            view = position.view(rng)
            if rng.random() < 0.2:
                yield view, styles, position
            position.play(seated[view.seat](view))


def learn_tells(weights: list[int], games: int, rng: Rng) -> dict[str, list[float]]:
    """Two logistic regressions: a seat's style from its habits, and a card's holder from tells."""
    whose_style, whose_card = Choices(), Choices()
    for view, styles, position in watch_tricks(company(weights), games, rng):
        record = tells.Tells(view, [], [])
        hands = [hand for hand in evidence.holdings(view) if hand.size]
        seat = rng.randrange(view.players)
        habits = record.habits(seat)
        whose_style.add(
            [
                ([style * tells.HABITS + habit for habit in habits], style == styles[seat])
                for style in range(tells.STYLES)
            ]
        )
        for card in view.unseen[rng.randrange(3) :: 3]:
            holders = []
            for seat in [hand.seat for hand in hands if not hand.barred >> card.number & 1]:
                block = styles[seat] * tells.TELLS
                places = [block + tell for tell in record.about(seat, card.number)]
                holders.append((places, card in position.hands[seat]))
            whose_card.add(holders)
    return {
        "habits": fit_factors(whose_style.close(), tells.STYLES * tells.HABITS),
        "tells": fit_factors(whose_card.close(), tells.STYLES * tells.TELLS),
    }


def fit_factors(choices: Choices, size: int, steps: int = 100) -> list[float]:
    """Factors on the odds, kept within 20 to 1 so that no single play is taken as proof."""
    model = Softmax(size)
    for step in range(steps):
        model.predict_better(choices, 0.2 * (1 - step / steps))
        model.weights = model.weights.clip(-3, 3)
    return [round(factor, 2) for factor in np.exp(model.weights).tolist()]


def learn_tricks(effort: float, streams: Streams) -> object:
    """A policy for each table size, and then the tells."""
    policies = {
        players: learn_policy(players, round(steps * effort), streams.stream(players))
        for players, steps in POLICY_STEPS.items()
    }
    games = round(5000 * effort)
    return {"policies": policies, **learn_tells(policies[4], games, streams.stream(1))}


def watch_eights(rng: Rng) -> Choices:
    """Moments of self-play, with each hand as an option and its share of the win as the outcome."""
    choices, seats = Choices(), range(4)
    while choices.count < BATCH:
        position, mover, moments = eights_rules.deal(EIGHTS.size(len(seats)), rng), -1, []
        while not position.over:
            judged = position.turn != mover and position.stock.left >= outlook.LEAST_STOCK
            if judged and rng.random() < 0.3:
                moments.append([outlook.features(position, seat) for seat in seats])
            mover = position.turn
            position._advance(choose(position, True, rng))
        shares = [share(position.winner_mask(0), seat) / WIN for seat in seats]
        for hands in moments:
            choices.add(list(zip(hands, shares, strict=True)))
    return choices.close()


def learn_eights(effort: float, streams: Streams) -> object:
    """Logistic regression on who wins. The weights become factors, with 256 standing for 1."""
    model, steps, rng = Softmax(outlook.WEIGHTS), round(400 * effort), streams.stream(0)
    for step in range(steps):
        model.predict_better(watch_eights(rng), 0.1 * (1 - step / steps) ** 2)
    return np.rint(256 * np.exp(model.weights)).clip(1, 30_000).astype(int).tolist()


def main() -> None:
    learners = {"tricks": learn_tricks, "eights": learn_eights}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(learners))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of games")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "cardsim/games")
    options = parser.parse_args()
    for package in [options.only] if options.only else learners:
        weights = learners[package](options.effort, Streams(options.seed, "training"))
        path = options.out / package / "weights.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(weights, separators=(",", ":")) + "\n")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
