"""Small seeded versions of benchmarks/calibration.py."""

import importlib
from pathlib import Path

import pytest
from synthetic import job_of, luce_games


@pytest.fixture
def calibration(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    return importlib.import_module("calibration")


def test_intervals_cover_the_truth(calibration):
    job = job_of(6)
    results = luce_games(job, [1, 1.5, 2, 2, 3, 4], 200_000)
    covered = calibration.coverage(job, results, sizes=[1000], trials=200).iloc[0]
    assert all(0.93 <= covered[kind] <= 0.97 for kind in calibration.INTERVALS), covered


def test_equal_bots_seldom_get_a_verdict(calibration):
    assert calibration.false_verdicts(entrants=6, games=200, trials=40) <= 0.05


def test_compare_seldom_calls_equal_bots_different(calibration):
    verdicts = calibration.equals_resampled(margin=0.05, trials=100, long_run=4000)
    assert verdicts["equal"] >= 95


def test_compare_needs_a_third_of_the_games_of_a_fixed_test(calibration):
    found = calibration.savings(*calibration.PAIRS[0], trials=5, long_run=16_000)
    assert found["ratio"] <= 1 / 3
    assert found["right"] == 1
