"""Learns the champions' weights from seeded games, and writes them into the package.

Run it with a compiled cardsim. It starts from nothing, so the old weights play no part.
"""

import argparse
import json
from pathlib import Path
from time import process_time

import numpy as np

from cardsim import Rng
from cardsim.core.game import Size
from cardsim.core.position import WIN, share
from cardsim.core.rng import Streams
from cardsim.games import find_game
from cardsim.games.eights import EIGHTS, outlook
from cardsim.games.eights.policy import choose
from cardsim.games.tricks.skill.learning import Odds, learn
from cardsim.games.tricks.skill.practice import Examples
from cardsim.search.tree import quick_ismcts

CHECKOUT = Path(__file__).parents[1]


def tables(game: str | Path, *players: int, hand_size: int | None = None, **rule) -> list[Size]:
    return [find_game(game).size(each, hand_size, rule=rule) for each in players]


# By the name of the weights: thousands of deals, and the tables to draw from.
COURSES = {
    "tricks": (255, tables("tricks", 2, 3, *[4] * 8, 5, 6)),
    "trumps": (
        68,
        tables("tricks", 2, 3, 4, 4, 5, 6, trump="spades")
        + tables("tricks", 4, 4, 6, teams=True)
        + tables("tricks", 4, 6, trump="spades", teams=True),
    ),
    "fewest": (
        68,
        tables("tricks", 2, 3, 4, 4, 5, 6, goal="fewest")
        + tables("tricks", 3, 4, 5, goal="fewest", trump="spades")
        + tables("tricks", 4, goal="fewest", teams=True),
    ),
    "hearts": (255, tables("hearts", 3, *[4] * 8, 5) + tables("hearts", 4, jack=True)),
    "spades": (212.5, tables("spades", 4)),
    "whist": (127.5, tables("whist", 4)),
    "oh-hell": (
        340,
        tables("oh-hell", 3, *[4] * 8, 5, 6, 7)
        + [each for size in (1, 2, 3, 5, 7, 12) for each in tables("oh-hell", 4, hand_size=size)],
    ),
    "euchre": (850, tables("euchre", 4, 4, 4) + tables("euchre", 4, stick=False)),
    "points": (51, tables(CHECKOUT / "docs/examples/games/sueca.py", 4)),
}


def watch_eights(rng: Rng) -> Examples:
    """Moments of self-play, with each hand as an option and its share of the win as the outcome."""
    examples, seats = Examples(), range(4)
    while examples.count < 10_000:
        position, mover, moments = EIGHTS.deal(EIGHTS.size(len(seats)), rng), -1, []
        while not position.over:
            judged = position.turn != mover and position.stock.left >= outlook.LEAST_STOCK
            if judged and rng.random() < 0.3:
                moments.append([outlook.features(position, seat) for seat in seats])
            mover = position.turn
            position._advance(choose(position, True, rng))
        for hands in moments:
            for seat, features in enumerate(hands):
                examples.add(list(features), share(position.winner_mask(0), seat) / WIN)
            examples.close()
    return examples


def learn_eights(effort: float, seed: int) -> bytes:
    """Logistic regression on who wins. The weights become factors, with 256 standing for 1."""
    model, steps = Odds(outlook.WEIGHTS), round(400 * effort)
    rng = Streams(seed, "training").stream(0)
    for step in range(steps):
        model.learn(watch_eights(rng), 0.1 * (1 - step / steps) ** 2)
    factors = np.rint(256 * np.exp(model.weights)).clip(1, 30_000).astype(int).tolist()
    return json.dumps(factors, separators=(",", ":")).encode() + b"\n"


def main() -> None:
    names = [*COURSES, "eights"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=names, nargs="+", default=names)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1.0, help="scales the number of games")
    parser.add_argument("--out", type=Path, default=CHECKOUT / "cardsim/games")
    options = parser.parse_args()
    for name in options.only:
        began = process_time()
        if name in COURSES:
            thousands, sizes = COURSES[name]
            deals = round(1000 * thousands * options.effort)
            path = options.out / f"tricks/skill/{name}.bin"
            weights = learn(sizes, deals, options.seed, quick_ismcts, lambda _: None)
        else:
            path = options.out / "eights/weights.json"
            weights = learn_eights(options.effort, options.seed)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(weights)
        print(f"{path}: {len(weights):,} bytes in {process_time() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main()
