"""Every interval of a comparison allows for its stopping early."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from synthetic import job_of, luce_games, record_of

import cardsim
from cardsim.analysis.duel import RateSequences
from cardsim.analysis.sums import Sums
from cardsim.analysis.tables import TABLES

BOTS = ("long-suit", "highest-card")


def widths(table):
    return (table["ci_high"] - table["ci_low"]).to_numpy()


@pytest.fixture
def released():
    """What cardsim 1.0.0 wrote for BOTS with --seed 4 --games 32."""
    return shutil.copytree(
        Path(__file__).parent / "data" / "format-1" / "shipped-comparison", Path("old")
    )


def test_a_rates_interval_holds_at_every_look():
    rng, truth = np.random.default_rng(7), np.array([0.03, 0.25, 0.6] * 20)
    sequences, held = RateSequences(len(truth)), np.ones(len(truth), bool)
    for _ in range(20):
        sequences.add(rng.binomial(2, truth, (40, len(truth))) / 2)
        low, high = sequences.bounds()
        held &= (low <= truth) & (truth <= high)
    assert held.mean() >= 0.95
    assert (high - low).max() < 0.1


def test_they_are_wider_than_those_of_the_same_games_at_a_fixed_size():
    stopped = cardsim.compare(*reversed(BOTS), seed=9, workers=1)
    games = len(stopped.games) // 2
    fixed = cardsim.tournament(BOTS[::-1], against="default", games=games, seed=9, workers=1)
    for name, figure in {"summary": "win_rate", "seats": "win_rate", "ratings": "rating"}.items():
        ours, theirs = getattr(stopped, name), getattr(fixed, name)
        assert ours[figure].equals(theirs[figure])
        assert ours[figure].between(ours["ci_low"], ours["ci_high"]).all()
        assert (widths(ours) > 1.2 * widths(theirs)).all()


@pytest.mark.parametrize("games", [0, 1, 3, 11])
def test_a_comparison_cut_off_within_a_deal_claims_nothing(games):
    job = job_of(3, opponents=1)
    job = job._replace(settings=replace(job.settings, margin=0.01))
    sums = Sums(record_of(job))
    sums.add(luce_games(job, [9, 1, 1], 11)[:games])
    claims = sums.claims()
    assert len(claims.close) == (games > 1)
    assert (widths(claims.summary.query("games > 0")) > 0.9).all()


def test_a_released_comparison_reproduces_and_resumes_as_it_did(released):
    assert cardsim.reproduce(released, workers=1)["matches"].all()
    cardsim.resume(released, games=1000, workers=1)
    tables = b"".join((released / f"{name}.csv").read_bytes() for name in TABLES)
    assert hashlib.sha256(tables).hexdigest()[:16] == "6231ef3450d54714"


def test_its_report_shows_intervals_that_hold(released):
    page = cardsim.report(released).read_text("utf-8")
    old, new = cardsim.load(released), cardsim.compare(*BOTS, seed=4, games=32, workers=1)
    pd.testing.assert_frame_equal(old.claims.summary, new.summary)
    pd.testing.assert_frame_equal(old.claims.seats, new.seats)
    for run, shown in ((new, True), (old, False)):
        low, high = 100 * run.summary.loc[0, ["ci_low", "ci_high"]]
        assert (f"{low:.1f} to {high:.1f}" in page) == shown
    assert "summary.csv and seats.csv do not" in page
