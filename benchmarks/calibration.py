"""Checks the statistics against known truth. docs/statistics.md has the results.

    python benchmarks/calibration.py [coverage] [verdicts] [marks] [equals] [stopped] [savings]
                                     [scores] [score_claims] [score_stops] [extended]

Everything is seeded and runs in one process, on the code that the commands use.
"""

import argparse
import io
import statistics
from collections import Counter, defaultdict
from contextlib import nullcontext
from itertools import pairwise

import numpy as np
import pandas as pd
from msgspec.structs import replace

from cardsim import TrickPlayer
from cardsim.analysis.columns import COLUMNS
from cardsim.analysis.duel import ConfidenceSequence, Duel, own
from cardsim.analysis.looks import widening
from cardsim.analysis.ratings import Ratings
from cardsim.analysis.results import shares, unpack
from cardsim.analysis.sums import Sums
from cardsim.bots.python.surroundings import bots_running
from cardsim.runs.batches import Chunk
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.play.runner import GameRunner
from cardsim.runs.settings import COMPARE_CAP, DEFAULT_MARGIN, checked_settings
from cardsim.runs.store.record import Record

# For each kind of interval: the table that has it, the columns that name a row, and the estimate.
# Where that is None, it is the run's measure.
INTERVALS = {
    "means": ("summary", ["strategy"], None),
    "seats": ("seats", ["position"], None),
    "head to head": ("head_to_head", ["strategy", "opponent"], "difference"),
    "ratings": ("ratings", ["strategy"], "rating"),
}
# A game and a measure. Between them: the lowest score wins, sides, and long tails.
SCORED = [
    ("hearts", "score"),
    ("spades", "score"),
    ("euchre", "score"),
    ("whist", "wins"),
]
PAIRS = [
    ("tricks", "cheapest-win", "lowest-discard"),
    ("tricks", "card-counter", "cheapest-win"),
    ("crazy-eights", "blocker", "long-suit"),
]


class Contrary(TrickPlayer):
    """As random as random-follow, but it counts from the other end and so picks other cards."""

    def lead(self, view):
        return view.legal[len(view.legal) - 1 - view.rng.randrange(len(view.legal))]

    follow = discard = lead


class Chance(TrickPlayer):
    """Leaves every choice to chance."""


class High(TrickPlayer):
    """Plays its highest card, in any trick game."""

    def lead(self, view):
        return view.legal.highest()

    follow = discard = lead


class Low(TrickPlayer):
    """Plays its lowest."""

    def lead(self, view):
        return view.legal.lowest()

    follow = discard = lead


def new_job(game, strategies, margin=None, by=None, against="default"):
    """A four-player tournament, or with a margin a comparison."""
    settings = checked_settings(game, 4, 1, seed=0, margin=margin, by=by)
    with open_lineup(settings, [strategies], [against] * (margin is not None)) as lineup:
        return Job(settings, lineup.entrants())


def seeded_runner(job, seed):
    """A runner for the job under another seed."""
    return GameRunner(job._replace(settings=replace(job.settings, seed=seed)), None, None)


def play(runner, start, stop):
    """The results of some games."""
    packed = bytearray()
    while start < stop:
        with bots_running() if runner.job.sharing else nullcontext():
            batch = runner.play(Chunk(games := range(start, stop), Ledger().rulings(games)))
        packed += batch.packed
        start = batch.games.stop
    return unpack(bytes(packed), runner.job.settings.players)


def new_record(job):
    """The record of a run that is never written."""
    return Record(
        rules_version=job.settings.rules.rules_version, **job._asdict(), strategies=None, against=[]
    )


def tables_of(job, results):
    """The tables that a run of these games would write."""
    sums = Sums(new_record(job))
    for start in range(0, len(results), 100_000):
        sums.add(results[start : start + 100_000])
    return frames(sums)


def frames(sums):
    return {name: pd.DataFrame(table) for name, table in sums.tables().items()}


def estimates(job, results):
    """For each kind of interval, a dict from each row's name to its estimate and bounds."""
    ratings = Ratings(job, io.BytesIO())
    ratings.add(results)
    tables = tables_of(job, results) | {"ratings": ratings.table()}
    found = {}
    for kind, (name, key, estimate) in INTERVALS.items():
        names = zip(*(tables[name][column] for column in key), strict=True)
        columns = (estimate, "ci_low", "ci_high") if estimate else COLUMNS[job.settings.measure]
        figures = (tables[name][column] for column in columns)
        found[kind] = dict(zip(names, zip(*figures, strict=True), strict=True))
    return found


def short_runs(job, results, games, most):
    """Cuts a long run where its ring is reshuffled, so that the pieces are independent runs."""
    block = job.schedule().games_per_deal * len(job.entrants)
    starts = range(0, len(results) - games + 1, -(-games // block) * block)
    return [results[start : start + games] for start in starts[:most]]


def share_covered(job, runs, truth):
    """For each kind of interval, how often those of these runs hold the truth."""
    hits = defaultdict(list)
    for run in runs:
        for kind, found in estimates(job, run).items():
            hits[kind] += [
                low <= truth[kind][name][0] <= high for name, (_, low, high) in found.items()
            ]
    return {kind: np.mean(each) for kind, each in hits.items()}


def coverage(job, results, sizes, trials):
    """How often the intervals of short runs hold the figures of a very long one."""
    truth = estimates(job, results)
    rows = []
    for games in sizes:
        runs = short_runs(job, results, games, trials)
        covered = share_covered(job, runs, truth)
        rows.append({"game": job.settings.game, "games": games, "runs": len(runs), **covered})
    return pd.DataFrame(rows)


def false_verdicts(entrants, games, trials):
    """The share of tournaments between equal bots in which any pair gets a verdict."""
    job = new_job("tricks", [f"bot{number}=random-follow" for number in range(entrants)])
    runs = (play(seeded_runner(job, seed), 0, games) for seed in range(trials))
    verdicts = (tables_of(job, run)["head_to_head"]["verdict"] for run in runs)
    return np.mean([(each != "unclear").any() for each in verdicts])


def copies_job(strategies, copies):
    """A tournament of several copies of each strategy, labelled as in `long-suit.0`."""
    entered = [f"{name}.{copy}={name}" for name in strategies for copy in range(copies)]
    return new_job("tricks", entered)


def false_claims(job, runs, totals, planned):
    """How often copies of one bot are told apart, in runs that are read at each of the totals.

    A run is unfinished below the planned total, and extended above it.
    """
    job, found = job._replace(settings=job.settings.with_games(planned)), []
    for results in runs:
        record = new_record(job)
        sums, looks = Sums(record), []
        for total in totals:
            sums.add(results[record.games_played : total])
            record.games_played = total
            looks.append(_copies_parted(sums.claims()))
            if total >= planned:
                record.extended_from.append(total)
        found.append(pd.DataFrame(looks).any())
    return pd.DataFrame(found).mean().to_dict()


def extended_errors(job, runs, totals):
    """Between equal bots, how often a run that is extended through the totals ever errs.

    For each kind of interval, that is the share of them that ever miss the truth. The first row is
    for the extended sizes, and the second counts the planned one too.
    """
    even = 1 / job.settings.size.sides
    truth = {"means": even, "seats": even, "head to head": 0, "ratings": 1500}
    later, ever = defaultdict(list), defaultdict(list)
    for results in runs:
        record = new_record(job._replace(settings=job.settings.with_games(totals[0])))
        record.widens, errors = True, defaultdict(list)
        sums, ratings = Sums(record), Ratings(job, scratch := io.BytesIO())
        for total in totals:
            scratch.seek(0, io.SEEK_END)
            for each in (sums, ratings):
                each.add(results[record.games_played : total])
            record.games_played = total
            tables = frames(sums) | {"ratings": ratings.table(widening(record))}
            errors["verdict"].append([(tables["head_to_head"]["verdict"] != "unclear").any()])
            for kind, (name, key, _) in INTERVALS.items():
                rows = tables[name].sort_values(key)
                errors[kind].append((rows.ci_low > truth[kind]) | (rows.ci_high < truth[kind]))
            record.extended_from.append(total)
        for kind, looks in errors.items():
            later[kind].append(np.any(looks[1:], axis=0).mean())
            ever[kind].append(np.any(looks, axis=0).mean())
    return pd.DataFrame([{k: np.mean(v) for k, v in each.items()} for each in (later, ever)])


def _copies_parted(claims):
    steps = pairwise(claims.summary["strategy"])
    leads = claims.head_to_head[claims.head_to_head["verdict"] == "better"]
    return {
        "unmarked": _any_copies((a, b) for a, b in steps if a not in claims.close),
        "head to head": _any_copies(zip(leads["strategy"], leads["opponent"], strict=True)),
    }


def _any_copies(pairs):
    return any(a.partition(".")[0] == b.partition(".")[0] for a, b in pairs)


def comparison(job, seed):
    """The verdict of one comparison, and its games."""
    runner, duel, games, played = seeded_runner(job, seed), Duel(job), 0, []
    for look in duel.looks(0, COMPARE_CAP):
        played.append(play(runner, games, look))
        duel.add(played[-1])
        games = look
        if (verdict := duel.standing().verdict) != "unclear":
            break
    return verdict, np.concatenate(played)


def stopped_coverage(job, trials, long_run):
    """How often the intervals in a comparison's folder hold the figures of a very long run."""
    truth = estimates(job, play(seeded_runner(job, trials), 0, long_run))
    return share_covered(job, (comparison(job, seed)[1] for seed in range(trials)), truth)


def equals_played(margin, trials):
    """The verdicts on two equally strong random bots."""
    job = new_job("tricks", ["random-follow", Contrary], margin)
    return Counter(comparison(job, seed)[0] for seed in range(trials))


def equals_resampled(margin, trials, long_run):
    """The same with deals drawn from one long run, as a narrow margin takes too long to play."""
    job = new_job("tricks", ["random-follow", Contrary], margin)
    a, b = own(shares(play(seeded_runner(job, 1), 0, long_run))).mean(axis=1).T
    leads = np.concatenate([a - b, b - a])  # Their mean is zero.
    duel, rng, verdicts = Duel(job), np.random.default_rng(1), Counter()
    steps = np.diff([0, *duel.looks(0, COMPARE_CAP)]) // duel.games_per_deal
    for _ in range(trials):
        sequence = ConfidenceSequence()
        for deals in steps:
            sequence.add(rng.choice(leads, deals))
            if (verdict := sequence.standing(margin).verdict) != "unclear":
                break
        verdicts[verdict] += 1
    return verdicts


def savings(game, a, b, trials, long_run):
    """The games that `compare` needs, and those of a two-sided 5% test with 90% power."""
    job = new_job(game, [a, b], DEFAULT_MARGIN)
    won = own(shares(play(seeded_runner(job, trials), 0, long_run))).reshape(-1, 2)
    difference = won[:, 0].mean() - won[:, 1].mean()
    z = sum(map(statistics.NormalDist().inv_cdf, (0.975, 0.9)))
    fixed = 2 * z**2 * won.var(axis=0).sum() / difference**2  # Both count the games of A and B.
    runs = (comparison(job, seed) for seed in range(trials))
    verdicts, games = zip(*((verdict, len(results)) for verdict, results in runs), strict=True)
    return {
        "pair": f"{a}, {b}",
        "points": 100 * difference,
        "fixed": round(fixed),
        "median": round(statistics.median(games)),
        "ratio": statistics.median(games) / fixed,
        "right": verdicts.count("better" if difference > 0 else "worse") / trials,
    }


def _coverage():
    for game, long_run in [("tricks", 4_000_000), ("crazy-eights", 2_000_000)]:
        job = new_job(game, ["default"])
        results = play(seeded_runner(job, 1), 0, long_run)
        yield coverage(job, results, [40, 100, 400, 1000, 10_000], trials=1000)


def _verdicts():
    cases = [(2, 1000, 1000), (6, 100, 1000), (6, 1000, 6000), (20, 2000, 1000)]
    rows = [(*case, false_verdicts(*case)) for case in cases]
    yield pd.DataFrame(rows, columns=["entrants", "games", "trials", "any false verdict"])


def _marks():
    equal = ["random-follow"]
    unequal = ["card-counter", "long-suit", "cheapest-win", "random-follow"]
    often = [round(1000 * 1.2**look) for look in range(-6, 13)]
    cases = [
        (equal, 2, 1000, [1000], 1000),
        (equal, 6, 1000, [1000], 1000),
        (equal, 100, 10_000, [10_000], 200),
        (equal, 1000, 10_000, [10_000], 50),
        (unequal, 2, 4000, [4000], 1000),
        (unequal, 25, 10_000, [10_000], 200),
        (equal, 2, 1000, often, 500),
        (unequal, 2, 1000, often, 500),
    ]
    for strategies, copies, planned, totals, trials in cases:
        job = copies_job(strategies, copies)
        runs = (play(seeded_runner(job, seed), 0, totals[-1]) for seed in range(trials))
        case = {"bots": len(strategies), "copies": copies}
        size = {"games": totals[-1], "looks": len(totals), "trials": trials}
        yield pd.DataFrame([case | size | false_claims(job, runs, totals, planned)])


def _extended():
    job, totals = copies_job(["random-follow"], 2), [200, 300, 400, 600, 800, 1200]
    runs = (play(seeded_runner(job, seed), 0, totals[-1]) for seed in range(300))
    yield extended_errors(job, runs, totals).drop(columns="seats")  # The seats are not equal.


def _stopped():
    for game, a, b in PAIRS:
        covered = stopped_coverage(new_job(game, [a, b], DEFAULT_MARGIN), 300, 1_000_000)
        yield pd.DataFrame([{"pair": f"{a}, {b}", "trials": 300, **covered}])


def _equals():
    yield pd.DataFrame([{"deals": "played", "margin": 0.03, **equals_played(0.03, 1000)}])
    verdicts = equals_resampled(DEFAULT_MARGIN, 1000, 200_000)
    yield pd.DataFrame([{"deals": "resampled", "margin": DEFAULT_MARGIN, **verdicts}])


def _savings():
    yield pd.DataFrame([savings(*pair, trials=101, long_run=400_000) for pair in PAIRS])


def _scores():
    for game, by in SCORED:
        job = new_job(game, [Chance, Contrary, High, Low], by=by)
        results = play(seeded_runner(job, 1), 0, 400_000)
        yield coverage(job, results, [40, 400, 1000], trials=300).assign(by=by)


def _score_claims():
    for game, by in SCORED:
        job = new_job(game, [Chance, Contrary], by=by)
        job = job._replace(entrants=[replace(e, label=f"random.{e.label}") for e in job.entrants])
        runs = (play(seeded_runner(job, seed), 0, 1000) for seed in range(300))
        found = false_claims(job, runs, [1000], 1000)
        yield pd.DataFrame([{"game": game, "by": by, "games": 1000, "trials": 300, **found}])


def _score_stops():
    for (game, by), margin in zip(SCORED, (1.0, 20.0, 0.25, 0.06), strict=True):
        job = new_job(game, [Chance, Contrary], margin, by, against=High)
        verdicts = Counter(comparison(job, seed)[0] for seed in range(50))
        covered = stopped_coverage(new_job(game, [Low, Chance], margin, by, High), 50, 100_000)
        case = {"game": game, "by": by, "margin": margin, "trials": 50}
        yield pd.DataFrame(
            [case | {"equals called different": verdicts["better"] + verdicts["worse"]} | covered]
        )


def main():
    """Prints the parts that are asked for, or all."""
    every = (_coverage, _verdicts, _marks, _equals, _stopped, _savings)
    every += (_scores, _score_claims, _score_stops, _extended)
    parts = {part.__name__.removeprefix("_"): part for part in every}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {unknown.pop()}. Choose from {', '.join(parts)}.")
    for name in chosen:
        for table in parts[name]():
            print(name, table.round(3).to_string(index=False), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
