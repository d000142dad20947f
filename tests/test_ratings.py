"""Ratings, against known strengths and the choix package."""

import io

import numpy as np
import pytest
from synthetic import job_of, luce_games

from cardsim.analysis.ratings import Ratings
from cardsim.runs.play.rows import FORFEITED, WON

STRENGTHS = np.array([0.4, 0.6, 0.8, 1.0, 1.2, 2.0])  # Their mean is 1.
TRUTH = 1500 + 400 * np.log10(STRENGTHS)


def rated(job, *batches):
    ratings = Ratings(job, io.BytesIO())
    for batch in batches:
        ratings.add(batch)
    return ratings.table().sort_values("strategy", ignore_index=True)


@pytest.mark.parametrize("players", [2, 4, 9])
def test_known_strengths_are_recovered(players):
    job = job_of(6, players)
    table = rated(job, luce_games(job, STRENGTHS, 20_000))
    assert table["rating"].tolist() == pytest.approx(TRUTH, abs=15)
    assert table["rank"].tolist() == [6, 5, 4, 3, 2, 1]


def test_a_gauntlet_is_rated_from_its_opponents():
    job = job_of(4, opponents=2)
    table = rated(job, luce_games(job, [4, 1, 1.5, 2.5], 20_001))
    assert table["rating"].tolist() == pytest.approx([1620.4, 1379.6], abs=15)


def test_intervals_cover_the_truth():
    job = job_of(6)
    tables = [rated(job, luce_games(job, STRENGTHS, 400, seed)) for seed in range(250)]
    assert (
        0.93 <= np.mean([(t["ci_low"] <= TRUTH) & (t["ci_high"] >= TRUTH) for t in tables]) <= 0.97
    )


def test_choix_agrees():
    choix = pytest.importorskip("choix")
    job = job_of(6)
    games = luce_games(job, STRENGTHS, 4000)
    won = games["flags"] & WON != 0
    data = [(who[w][0], who[~w].tolist()) for who, w in zip(games["entrant"], won, strict=True)]
    ours = rated(job, games)["rating"]
    theirs = choix.ilsr_top1(6, data) * 400 / np.log(10)
    assert (ours - ours.mean()).tolist() == pytest.approx(theirs - theirs.mean(), abs=0.3)


def test_a_bot_that_never_wins_is_finite_and_blurs_nobody():
    job = job_of(5)
    table = rated(job, luce_games(job, [0, 1, 1, 1, 1], 4000))
    assert np.isfinite(table[["rating", "ci_low", "ci_high"]]).all(axis=None)
    assert table["ci_low"][0] < table["rating"][0] < table["ci_high"][0] < 1000
    assert ((table["ci_high"] - table["ci_low"])[1:] < 30).all()


def test_a_shared_win_counts_half():
    job = job_of(2, 2)
    games = luce_games(job, [1, 0], 4000)
    games["flags"][:2000] |= WON  # So the wins go 3 to 1.
    assert np.ptp(rated(job, games)["rating"]) == pytest.approx(400 * np.log10(3), abs=0.3)


def test_games_that_nobody_won_change_nothing():
    job = job_of(6)
    games = luce_games(job, STRENGTHS, 800)
    void = games.copy()
    void["flags"] = FORFEITED
    assert rated(job, games[:400], void, games[400:])["rating"].equals(rated(job, games)["rating"])


def test_an_entrant_that_never_played_comes_last_without_a_rating():
    job = job_of(6)
    table = rated(job, luce_games(job, STRENGTHS, 3))
    unseated = table[table["games"] == 0]
    assert unseated["rank"].tolist() == [5, 5]
    assert unseated["rating"].isna().all()
