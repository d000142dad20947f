"""Prints the tables of docs/champion.md: the champion's strength, and what each side thought.

One side is the champion and the rest are one rival. Each deal is played once for each side.
"""

import argparse
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import sem, t

from cardsim import Card, Rng
from cardsim.bots.shipped import shipped_class
from cardsim.core.rng import Streams
from cardsim.games import find_game
from cardsim.search import Position

HERE = Path(__file__).parent
BEST_PLAIN = {
    "hearts": "queen-hunter",
    "spades": "nil-bidder",
    "whist": "conventional",
    "oh-hell": "exact-bidder",
    "euchre": "next-caller",
}
# The iterations that give `ismcts`, and then OpenSpiel, that many times the champion's time; and
# the number of games.
FOUR_TIMES = {
    "hearts": (3900, 320),
    "spades": (5000, 160),
    "whist": (4600, 240),
    "oh-hell": (7200, 160),
    "euchre": (7500, 600),
}
TEN_TIMES = {"hearts": (2300, 100), "oh-hell": (2000, 360), "euchre": (3700, 400)}
HEADER = (
    "| game | rival | score | lead | wins | thinks, ms | rival's | games |\n"
    "|---|---|---|---|---|---|---|---|"
)


class Seat:
    """Has one of cardsim's bots play any seat of a game."""

    def __init__(self, game: Any, name: str, *parameters: int) -> None:
        self._bot = shipped_class(find_game(game), name)(*parameters)

    def begin(self, position: Position) -> None:
        """Meets a new deal."""

    def answer(self, position: Position, rng: Rng) -> Any:
        return position.view(rng).ask(self._bot)

    def hear(self, move: Any) -> None:
        """Is told of every move."""


class OpenSpielSeat:
    """Has OpenSpiel's C++ ISMCTSBot play, in its own copy of the game."""

    def __init__(self, game: str, iterations: int) -> None:
        import pyspiel

        full = {"oh-hell": "oh_hell(players=4,num_tricks_fixed=10)"}.get(game, game)
        self._name, self._game = game, pyspiel.load_game(full)
        rollouts, final = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType
        # It does not scale its rewards, so its exploration is given the scale of ours.
        exploration = 0.7 * {"hearts": 26, "euchre": 4, "oh-hell": 15}[game]
        self._bot = pyspiel.ISMCTSBot(
            1, rollouts, exploration, iterations, -1, final.MAX_VISIT_COUNT, False, False
        )

    def begin(self, position: Position) -> None:
        view, self._state = position.view(Rng(0)), self._game.new_initial_state()
        first, actions = {
            "hearts": ((view.dealer + 1) % 4, [view.passing]),
            "euchre": (view.dealer, [view.dealer]),
            "oh-hell": (0, [len(view.hand), view.dealer]),
        }[self._name]
        hands = position.hands[first:] + position.hands[:first]
        cards = [card for each in zip(*hands, strict=True) for card in each]
        for action in [*actions, *map(self._action, cards + [view.turned] * bool(view.turned))]:
            self._state.apply_action_with_legality_check(action)

    def answer(self, position: Position, rng: Rng) -> Any:
        return {self._action(move): move for move in position.moves}[self._bot.step(self._state)]

    def hear(self, move: Any) -> None:
        self._state.apply_action_with_legality_check(self._action(move))

    def _action(self, move: Any) -> int:
        if self._name == "hearts":
            return getattr(move, "value", move).number
        if self._name == "oh-hell":
            return move.number if isinstance(move, Card) else 52 + move
        if isinstance(move, Card):
            return move.number - Card("9C").number
        return 24 if move is None else 30 - move if isinstance(move, bool) else 25 + int(move)


class Duel(NamedTuple):
    """By deal, the champion's mean score, lead and share of the win; and each bot's think time."""

    outcomes: Any
    ours: float  # Milliseconds for a seat in a game, like the next.
    theirs: float
    games: int


def duel(game: Any, rival: Any, games: int, seed: int, **table: Any) -> Duel:
    rules, streams = find_game(game), Streams(seed, "champion")
    size, bots = rules.size(**{"players": 4} | table), [Seat(game, "champion"), rival]
    seconds, outcomes, deals = [0.0, 0.0], [], max(2, ceil(games / size.sides))
    for deal in range(deals):
        for side in range(size.sides):
            position = rules.deal(size, streams.stream(deal))
            rngs = [streams.stream(deal, 1 + seat) for seat in range(size.players)]
            rival.begin(position)
            while not position.over:
                who, moves = int(position.turn % size.sides != side), position.moves
                answer, began = moves[0], process_time()
                if len(moves) > 1:
                    answer = bots[who].answer(position, rngs[position.turn])
                seconds[who] += process_time() - began
                is_pass = not isinstance(answer, tuple) and hasattr(answer, "__len__")
                for move in answer if is_pass else [answer]:
                    position.play(move)
                    rival.hear(move)
            scores, winners = position.scores[: size.sides], position.winners
            lead = scores[side] - (sum(scores) - scores[side]) / (size.sides - 1)
            won = 100 * size.team * (side in winners) / len(winners)
            outcomes.append((scores[side], -lead if size.lowest_wins else lead, won))
    seats = len(outcomes) * np.array([size.team, size.players - size.team])
    by_deal = np.reshape(outcomes, (deals, size.sides, 3)).mean(axis=1)
    return Duel(by_deal, *(1000 * np.array(seconds) / seats), len(outcomes))


def row(game: str, rival: str, found: Duel) -> str:
    means = found.outcomes.mean(axis=0)
    reaches = t.ppf(0.975, len(found.outcomes) - 1) * sem(found.outcomes)
    figures = [
        f"{mean:{style}} ± {reach:{style.lstrip('+')}}"
        for mean, reach, style in zip(means, reaches, (".2f", "+.2f", ".1f"), strict=True)
    ]
    times = f"{found.ours:.0f} | {found.theirs:.0f}"
    return f"| {game} | {rival} | {' | '.join(figures)}% | {times} | {found.games:,} |"


def plain(options: argparse.Namespace) -> Iterator[str]:
    rivals = [("tricks", "lowest-discard", 4000), ("tricks", "card-counter", 1000)]
    for game, bot, games in rivals + [(*each, 600) for each in BEST_PLAIN.items()]:
        games *= options.scale * (5 if game == "euchre" else 1)
        yield row(game, f"`{bot}`", duel(game, Seat(game, bot), games, options.seed))


def usual(options: argparse.Namespace) -> Iterator[str]:
    for game, games in ("tricks", 6000), ("hearts", 3000):
        found = duel(game, Seat(game, "ismcts"), games * options.scale, options.seed)
        yield row(game, "`ismcts`", found)


def longer(options: argparse.Namespace) -> Iterator[str]:
    for game, (iterations, games) in FOUR_TIMES.items():
        found = duel(game, Seat(game, "ismcts", iterations), games * options.scale, options.seed)
        yield row(game, f"`ismcts:iterations={iterations}`", found)


def openspiel(options: argparse.Namespace) -> Iterator[str]:
    for game, (iterations, games) in TEN_TIMES.items():
        rule = "pass=none" if game == "hearts" else ()  # Its search crashes in a pass.
        rival = OpenSpielSeat(game, iterations)
        found = duel(game, rival, games * options.scale, options.seed, rule=rule)
        yield row(f"{game}, {rule}" if rule else game, f"OpenSpiel, {iterations:,}", found)


def others(options: argparse.Namespace) -> Iterator[str]:
    """Tables with no weights of their own, and a match."""
    for label, game, games, table in (
        ("Hearts, described", HERE / "games/described_hearts.py", 200, {}),
        ("tricks, 2 players", "tricks", 200, {"players": 2}),
        ("tricks, 8 players", "tricks", 1600, {"players": 8}),
        ("euchre, to 10", "euchre", 200, {"rule": "to=10"}),
    ):
        found = duel(game, Seat(game, "ismcts"), games * options.scale, options.seed, **table)
        yield row(label, "`ismcts`", found)


def main() -> None:
    parts = {part.__name__: part for part in (usual, longer, openspiel, plain, others)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), nargs="+", default=list(parts))
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of games")
    options = parser.parse_args()
    print(HEADER)
    for name in options.only:
        for line in parts[name](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
