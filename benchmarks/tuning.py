"""Measures `tune`, and the overhead of a run in memory.

python benchmarks/tuning.py [overhead] [coverage] [finding] [--size SHARE]
"""

import argparse
import time
from functools import cache
from statistics import fmean, median

from known_best import KnownBest

import cardsim
from cardsim import Entry


def overhead(size):
    """Whole calls that play a single deal, so that nearly all their time is overhead."""
    options = {"against": "default", "seed": 1, "out": False}
    calls = {
        "tournament": lambda bot: cardsim.tournament(bot, games=4, **options),
        "tournament, and its summary": lambda bot: calls["tournament"](bot).summary,
        "compare": lambda bot: cardsim.compare(bot, KnownBest, games=8, **options),
    }
    print("call | median ms | median CPU ms")
    for name, call in calls.items():
        times = []
        for number in range(int(500 * size) + 2):
            began = time.perf_counter(), time.process_time()
            call(Entry(KnownBest, risk=number / 1000))
            times.append((time.perf_counter() - began[0], time.process_time() - began[1]))
        medians = (f"{1000 * median(each):.1f}" for each in zip(*times[1:], strict=True))
        print(name, *medians, sep=" | ", flush=True)


def coverage(size):
    """Short searches among settings that are close, where selection flatters the most."""
    searches, games = int(1000 * size), int(500_000 * size)

    @cache
    def truth(distance):
        bot = Entry(KnownBest, risk=0.7 + distance, depth=3, style="b")
        run = cardsim.tournament(bot, against="default", games=games, seed=10**12, out=False)
        return run.summary["win_rate"][0]

    rows = []
    for seed in range(searches):
        ranges = "risk=0.7..0.98:0.04,depth=3,style=b"
        found = cardsim.tune(KnownBest, ranges, games=200, seed=seed, out=False)
        true, gain = truth(round(found.parameters["risk"] - 0.7, 2)), found.gain
        final = found.summary.set_index("strategy").loc["tuned"]
        searched = found.trials.query("status == 'finished'")["win_rate"].max()
        covered = final["ci_low"] <= true <= final["ci_high"]
        gain_covered = gain.ci_low <= true - truth(0.5) <= gain.ci_high
        rows.append((covered, gain_covered, final["win_rate"] - true, searched - true))
    covered, gain_covered, error, flattery = map(fmean, zip(*rows, strict=True))
    print(f"{searches:,} searches, against true win rates from {games:,} games")
    print(f"the winner's interval covers its true win rate | {covered:.1%}")
    print(f"the gain's interval covers the true gain | {gain_covered:.1%}")
    print(f"mean error of the printed win rate | {100 * error:+.2f} points")
    print(f"mean error of the best trial's win rate | {100 * flattery:+.2f} points", flush=True)


def finding(size):
    """Searches at the default size for risk=0.7, depth=3, style=b."""
    print("seed | winner | share of the games that dropping saved | CPU seconds")
    for seed in range(max(int(10 * size), 1)):
        began = time.process_time()
        found = cardsim.tune(KnownBest, "risk=0..1,depth=1..6,style=a|b", seed=seed, out=False)
        games, seconds = found.trials["games"], time.process_time() - began
        saved = 1 - games.mean() / games.max()
        print(seed, found.parameters, f"{saved:.0%}", f"{seconds:.1f}", sep=" | ", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (overhead, coverage, finding)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(parts))
    parser.add_argument("--size", type=float, default=1, help="a share of the full size")
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.size)
