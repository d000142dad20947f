"""Small seeded versions of benchmarks/calibration.py."""

import importlib
from pathlib import Path

import pytest
from msgspec.structs import replace
from scipy import stats
from synthetic import job_of, luce_games, scored_games

pytestmark = pytest.mark.slow


@pytest.fixture
def calibration(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("calibration")


def test_intervals_cover_the_truth(calibration):
    job = job_of(6)
    results = luce_games(job, [1, 1.5, 2, 2, 3, 4], 200_000)
    covered = calibration.coverage(job, results, sizes=[1000], trials=200).iloc[0]
    assert all(0.93 <= covered[kind] <= 0.97 for kind in calibration.INTERVALS), covered


def test_intervals_of_margins_cover_the_truth(calibration):
    job = job_of(4, rule="teams=true", by="score")
    results = scored_games(job, [0, 20, 20, 50], 32_000)
    covered = calibration.coverage(job, results, sizes=[800], trials=40).iloc[0]
    assert all(covered[kind] >= 0.9 for kind in calibration.INTERVALS), covered


def test_equal_bots_seldom_get_a_verdict(calibration):
    assert calibration.false_verdicts(entrants=6, games=200, trials=40) <= 0.05


@pytest.mark.parametrize(
    ("strengths", "planned", "totals"),
    [
        ([1, 1], 400, [400]),
        ([1] * 6, 400, [400]),
        ([1, 1, 3, 3, 9, 9], 800, [800]),
        ([1, 1], 200, range(200, 1400, 200)),
        ([1, 1], 1400, range(200, 1400, 200)),
    ],
    ids=["two", "six", "three pairs", "extended", "unfinished"],
)
def test_equal_bots_are_seldom_told_apart(calibration, strengths, planned, totals):
    job = job_of(len(strengths))
    named = zip(job.entrants, strengths, strict=True)
    job = job._replace(entrants=[replace(e, label=f"{s}.{e.label}") for e, s in named])
    trials = 100 if len(totals) == 1 else 40
    runs = (luce_games(job, strengths, totals[-1], seed) for seed in range(trials))
    found = calibration.false_claims(job, runs, totals, planned)
    assert max(found.values()) <= stats.binom.isf(0.05, trials, 0.05) / trials


def test_extending_until_something_shows_finds_nothing_between_equal_bots(calibration, monkeypatch):
    def errors(trials):
        runs = (luce_games(job, [1, 1], totals[-1], seed) for seed in range(trials))
        return calibration.extended_errors(job, runs, totals)

    job, totals = job_of(2, players=2), [200, 300, 400, 600, 900, 1400, 2000, 3000]
    found = errors(40)
    assert found.iloc[0].max() <= stats.binom.isf(0.01, 40, 0.005) / 40
    assert found.iloc[1].max() <= stats.binom.isf(0.01, 40, 0.055) / 40
    # The same runs do mislead if each size is taken as planned.
    monkeypatch.setattr("cardsim.analysis.looks._as_planned", lambda record: True)
    assert errors(40).iloc[0].min() > 0.05


def test_a_comparisons_intervals_hold_where_it_stops(calibration):
    job = calibration.new_job("tricks", ["card-counter", "cheapest-win"], margin=0.005)
    covered = calibration.stopped_coverage(job, trials=30, long_run=16_000)
    assert min(covered.values()) >= 0.95, covered


def test_compare_seldom_calls_equal_bots_different(calibration):
    verdicts = calibration.equals_resampled(margin=0.05, trials=100, long_run=4000)
    assert verdicts["equal"] >= 95


def test_compare_needs_a_third_of_the_games_of_a_fixed_test(calibration):
    found = calibration.savings(*calibration.PAIRS[0], trials=5, long_run=16_000)
    assert found["ratio"] <= 1 / 3
    assert found["right"] == 1
