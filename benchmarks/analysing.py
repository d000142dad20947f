"""Measures `analyse`: its intervals against exact values, its verdicts across seeds, and its time.

python benchmarks/analysing.py [coverage] [verdicts]
"""

import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

import cardsim
from cardsim import Rng
from cardsim.games import GAMES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from endings import ending, misses, opening, rules_ending

ENDINGS = {
    "tricks, 4 hands of 3": lambda seed: opening(seed, 4),
    "hearts, last 2 tricks": lambda seed: ending("hearts", "low-card", seed, 2, "pass=none"),
    "spades, last 2 tricks": lambda seed: ending("spades", "bid-three", seed, 2),
    "a Rules game, last 3 tricks": rules_ending,
}


def coverage(positions=20, seeds=5):
    print("ending | intervals | that miss | analyses | that drop the best move")
    for name, make in ENDINGS.items():
        missed, dropped = [], []
        for position in range(positions):
            asked, exact = make(position)
            for seed in range(seeds):
                frame = cardsim.analyse(**asked, seed=seed, effort=0.1)
                missed += misses(frame, exact)
                if frame.attrs["by"] != "margin":
                    best = max if frame.attrs["by"] == "wins" else min
                    values = {m: each[frame.attrs["by"] != "wins"] for m, each in exact.items()}
                    kept = [values[move] for move in frame.attrs["best"]]
                    dropped.append(best(kept) != best(values.values()))
        print(name, len(missed), sum(missed), len(dropped), sum(dropped), sep=" | ", flush=True)


def decision(game, seed):
    """A position with a choice, from the first half of a random game."""
    rng = Rng(seed)
    while True:
        now = cardsim.position("?", game=game, seed=rng.below(10**6))
        for _ in range(rng.below(2 * len(now.hands[0]))):
            if not now.over:
                now._record(now._likely_move(rng) if now.kind else now._random_move(rng))
        if len(now.moves) > 1:
            return now


def verdicts(positions=10, seeds=3):
    print("game | clear, close, unclear | positions where seeds disagree | median s | most s")
    for game in GAMES:
        seen, flips, seconds = Counter(), 0, []
        for position in range(positions):
            found = []
            for seed in range(seeds):
                began = time.process_time()
                found.append(cardsim.analyse(decision(game, position), seed=seed).attrs)
                seconds.append(time.process_time() - began)
            seen.update(each["verdict"] for each in found)
            flips += not set.intersection(*(set(each["best"]) for each in found))
        counts = ", ".join(str(seen[verdict]) for verdict in ("clear", "close", "unclear"))
        times = f"{median(seconds):.2f}", f"{max(seconds):.2f}"
        print(game, counts, flips, *times, sep=" | ", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["coverage", "verdicts"]:
        {"coverage": coverage, "verdicts": verdicts}[part]()
