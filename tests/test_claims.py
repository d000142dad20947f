"""The ranking's marks, the headline and the upsets."""

import html
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bots import played_bytes
from scipy import stats
from synthetic import job_of, luce_games, record_of

import cardsim
from cardsim.analysis.looks import boundary
from cardsim.analysis.marks import gap_p_values
from cardsim.analysis.results import flagged, shares
from cardsim.analysis.sums import Sums
from cardsim.analysis.tally import Tally
from cardsim.display import notes
from cardsim.display.report.findings import headline
from cardsim.display.wording import wording
from cardsim.runs.play.rows import FIRST, WON

WINS = wording(job_of(2).settings)


def claims_of(job, results, extended_from=()):
    record = record_of(job, games_played=len(results), extended_from=[*extended_from])
    sums = Sums(record)
    sums.add(results)
    return record, sums.claims()


def duels(size, games, chance):
    """Two-player games in which `a` beats `b` with `chance(a, b)`."""
    job = job_of(size, players=2)
    results = luce_games(job, [1] * size, games)
    won = np.random.default_rng(2).random(games) < chance(*results["entrant"].astype(int).T)
    results["flags"] = np.transpose([FIRST | WON * won, WON * ~won])
    return job, results


def page_words(run):
    page = cardsim.report(run).read_text("utf-8")
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


@pytest.mark.parametrize(
    ("size", "players", "opponents"), [(2, 2, 0), (3, 4, 0), (5, 4, 0), (12, 3, 0), (5, 4, 2)]
)
def test_the_test_is_of_the_overall_win_rates_by_deal(size, players, opponents):
    job = job_of(size, players, opponents)
    results = luce_games(job, [1.1] + [1] * (size - 1), 6000)
    tally = Tally(job)
    tally.add(results)
    deal = np.arange(len(results)) // job.schedule().games_per_deal
    rates, influences = [], []
    for entrant in (0, 1):
        own = results["entrant"] == entrant
        won, seats = (np.bincount(deal, each.sum(axis=1)) for each in (own * shares(results), own))
        rates.append(won.sum() / seats.sum())
        influences.append((won - rates[-1] * seats) / seats.sum())
    z = abs(rates[0] - rates[1]) / np.linalg.norm(influences[0] - influences[1])
    found = gap_p_values(tally, np.array([0, 1]), np.array([1, 0]))
    assert stats.norm.isf(found / 2) == pytest.approx([z, z], rel=0.01)


@pytest.mark.parametrize(("size", "games"), [(30, 4000), (100, 10_000), (1000, 40_000)])
def test_a_clear_leader_is_unmarked_though_it_seldom_met_the_second(size, games):
    job = job_of(size)
    record, claims = claims_of(job, luce_games(job, [12] + [1] * (size - 1), games))
    assert claims.close == set(claims.summary["strategy"][1:-1])
    assert headline(record, claims).endswith("clearly more than every other strategy.")


@pytest.mark.parametrize("extended_from", [[], [8]])
@pytest.mark.parametrize("opponents", [0, 1])
def test_intervals_that_are_far_apart_are_never_marked(opponents, extended_from):
    job, seen = job_of(6 + opponents, 2, opponents), 0
    for games in (*range(60, 600, 23), 1500, 3000):
        results = luce_games(job, [300, 1, 1, 1, 1, 0.003, 1][: 6 + opponents], games, games)
        _, claims = claims_of(job, results, extended_from)
        low, high = claims.summary["ci_low"], claims.summary["ci_high"]
        far = low - high.shift(-1) > np.maximum(high - low, (high - low).shift(-1))
        assert not claims.close & set(claims.summary["strategy"][far])
        seen += far.sum()
    assert seen


def test_a_close_rival_does_not_hide_a_step_that_pairing_makes_clear():
    job = job_of(4, 2, opponents=1)
    results = luce_games(job, [1, 1, 0.97, 1], 12_000, seed=1)
    won = flagged(results, WON)
    won[1::3] = won[0::3]  # The second copies the first, but for some games that it throws away.
    won[1:240:3] = results["entrant"][1:240:3] == 3
    results["flags"] = won * WON | [FIRST, 0]
    record, claims = claims_of(job, results)
    assert claims.summary["strategy"].tolist() == ["0", "1", "2"]
    assert claims.close == {"1"}
    assert headline(record, claims).endswith("clearly more than 1.")


@pytest.mark.parametrize("games", [0, 1, 4, 9])
@pytest.mark.parametrize("extended_from", [[], [1]])
def test_a_tiny_run_marks_everyone(games, extended_from):
    job = job_of(7)
    _, claims = claims_of(job, luce_games(job, [99] + [1] * 6, 9)[:games], extended_from)
    assert claims.close == set(claims.summary.query("games > 0")["strategy"][:-1])
    assert claims.upsets.empty


def test_the_headline_names_a_bot_that_beats_the_winner():
    chances = np.array([[0.5, 0.4, 0.9], [0.6, 0.5, 0.5], [0.1, 0.5, 0.5]])
    record, claims = claims_of(*duels(3, 6000, lambda a, b: chances[a, b]))
    assert not claims.close
    assert headline(record, claims).endswith("Head to head, 1 clearly beats it.")
    (line,) = notes.upsets(claims, WINS)
    assert line.startswith("1 (rank 2) clearly beats 0 (rank 1) head to head")


def test_many_upsets_are_counted_and_the_highest_losers_named():
    _, claims = claims_of(*duels(15, 21_000, lambda a, b: (a - b) % 15 > 7))
    *named, rest = notes.upsets(claims, WINS)
    assert len(named) == notes.MOST_UPSETS
    assert all(f"beats {claims.summary['strategy'][0]} " in line for line in named)
    assert rest.startswith(f"... and {len(claims.upsets) - len(named)} more")


def test_the_terminal_the_page_and_a_loaded_run_agree(cli):
    bots = ["hi=mix:lead=highest,follow=highest", "lo=mix:lead=lowest,follow=highest"]
    words = [*bots, "random-follow", "--players", 2, "--games", 12_000, "--seed", 8, "--out", "run"]
    printed = cli("tournament", *words).stdout
    claims, page = cardsim.load("run").claims, page_words("run")
    assert set(re.findall(r"\d~ +(\S+)", printed)) == claims.close
    assert set(re.findall(r"\d~ (\S+)", page)) == claims.close
    assert len(claims.upsets)
    assert all(line in printed and line in page for line in notes.upsets(claims, WINS))


def test_the_boundary_is_seldom_crossed_however_often_it_is_read():
    sizes = np.arange(1, 2001)
    z = np.random.default_rng(3).normal(size=(2000, len(sizes))).cumsum(axis=1) / np.sqrt(sizes)
    limits = [boundary(0.1, size / 20) for size in sizes[19:]]
    assert 0.04 < (abs(z[:, 19:]) > limits).any(axis=1).mean() <= 0.1
    assert boundary(0.01, 1) ** 2 == pytest.approx(stats.chi2.isf(0.01, 3))


def test_an_extended_run_needs_more_evidence_but_gets_there():
    def verdicts(games, extended_from):
        _, claims = claims_of(job, results[:games], extended_from)
        return claims.close, set(claims.head_to_head["verdict"])

    job, results = duels(2, 20_000, lambda a, b: 0.5 + 0.03 * (b - a))
    clear = (set(), {"better", "worse"})
    enough = next(games for games in range(200, 20_000, 100) if verdicts(games, []) == clear)
    assert verdicts(enough, [100]) == ({"0"}, {"unclear"})
    assert verdicts(20_000, [100, enough]) == clear


def test_an_unfinished_run_needs_more_evidence_and_says_so():
    job, results = duels(2, 2000, lambda a, b: 0.5 + 0.028 * (b - a))
    first_wins = (flagged(results, WON) & (results["entrant"] == 0)).sum()
    assert 0.0005 < stats.binomtest(first_wins, 2000).pvalue < 0.02
    for planned, close, verdict in [(2000, set(), "better"), (50_000, {"0"}, "unclear")]:
        record, claims = claims_of(job._replace(settings=job.settings.with_games(planned)), results)
        assert (claims.close, claims.head_to_head["verdict"][0]) == (close, verdict)
        assert bool(notes.looks(record)) == bool(close)


@pytest.mark.slow
def test_extensions_are_recorded_and_change_only_intervals_and_verdicts(cli):
    run = cardsim.tournament(games=40, seed=6, workers=1, out="run")
    for games in (40, 80, None):
        cardsim.resume(run, games=games, workers=1)
    assert "extended after 40 games" in cli("resume", "run", "--games", 120).stdout
    assert json.loads((run.folder / "run.json").read_text())["extended_from"] == [40, 80]
    unbroken = cardsim.tournament(games=120, seed=6, workers=1)
    assert played_bytes(run.folder) == played_bytes(unbroken.folder)
    longer = cardsim.load(run)
    for name in ("summary", "seats", "head_to_head", "ratings"):
        ours, theirs = getattr(longer, name), getattr(unbroken, name)
        same = [each for each in ours if "ci_" not in each and each != "verdict"]
        pd.testing.assert_frame_equal(ours[same], theirs[same], check_dtype=False)
        assert (ours["ci_high"] - ours["ci_low"] > theirs["ci_high"] - theirs["ci_low"]).all()
    pd.testing.assert_frame_equal(longer.claims.head_to_head, longer.head_to_head)
    assert "fixed in advance" not in page_words(run)
    assert "extended after 40 games" in page_words(run)
    assert "extended" not in page_words(unbroken)
    assert cardsim.reproduce(run, workers=1, out="copy")["matches"].all()
    assert cardsim.load("copy").record.extended_from == [40, 80]


def test_an_extended_interval_reaches_the_boundary():
    job, results = duels(2, 40_000, lambda a, b: np.full(len(a), 0.5))
    _, claims = claims_of(job, results, [10_000])
    won = (shares(results) * (results["entrant"] == 0)).reshape(-1, 4).sum(axis=1) / 2
    reach = np.sqrt(stats.chi2.isf(0.005, 3) + np.log(4)) * stats.sem(won)
    row = claims.summary.iloc[0]
    assert row["ci_high"] - row["ci_low"] == pytest.approx(2 * reach, rel=0.002)


@pytest.mark.parametrize("folder", ["new", "from-format-1"])
@pytest.mark.slow
def test_a_run_that_2_0_extended_reproduces_and_resume_widens_it(folder):
    shutil.copytree(Path(__file__).parent / "data" / "extended-2.0" / folder, "run")
    old = cardsim.load("run")
    narrow, shown = old.seats, old.claims.seats
    assert (shown["ci_low"] < narrow["ci_low"]).all()
    assert "An earlier cardsim" in page_words(old)
    assert cardsim.reproduce(old, workers=1)["matches"].all()
    new = cardsim.resume(old)
    pd.testing.assert_frame_equal(new.seats, shown)
    assert "An earlier cardsim" not in page_words(new)
    assert cardsim.reproduce(new, workers=1)["matches"].all()


def test_it_is_widened_too_if_its_champion_is_a_former_one():
    shutil.copytree(Path(__file__).parent / "data" / "extended-2.0" / "champion", "run")
    shown = cardsim.load("run").claims.seats
    pd.testing.assert_frame_equal(cardsim.resume("run").seats, shown)


def test_a_comparisons_marks_follow_its_verdict():
    bots = ("highest-card", "long-suit")
    capped = cardsim.compare(*bots, games=16, seed=4, workers=1)
    assert (capped.verdict, len(capped.claims.close)) == ("unclear", 1)
    decided = cardsim.resume(capped, games=10_000, workers=1)
    assert (decided.verdict, decided.claims.close) == ("worse", set())
    assert "extended" not in page_words(decided)
    pd.testing.assert_frame_equal(cardsim.load(decided).claims.summary, decided.summary)
