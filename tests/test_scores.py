"""Signed scores, sides and `--by score`, against pandas and SciPy on the games themselves."""

import re
import struct
import zlib
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from bots import csv_bytes, record
from scipy import stats
from synthetic import job_of, record_of, scored_games

import cardsim
from cardsim.analysis.duel import Duel
from cardsim.analysis.histogram import Histogram
from cardsim.analysis.marks import gap_p_values
from cardsim.analysis.results import SEAT
from cardsim.analysis.sums import Sums
from cardsim.analysis.tally import Tally
from cardsim.display import notes
from cardsim.display.ranking import heading
from cardsim.display.report.findings import headline
from cardsim.display.verdict import sentence
from cardsim.display.wording import wording
from cardsim.runs.play.rows import FORFEITED, checksum
from cardsim.runs.play.seating import Gauntlet, Schedule


def sums_of(job, *batches):
    sums = Sums(record_of(job, games_played=sum(map(len, batches))))
    for batch in batches:
        sums.add(batch)
    return sums


def tables_of(job, *batches):
    return {name: pd.DataFrame(table) for name, table in sums_of(job, *batches).tables().items()}


def by_deal(job, games):
    """Each entrant's mean on each deal, worked out a game at a time."""
    size, per_deal, rows = job.settings.size, job.schedule().games_per_deal, []
    for number, game in enumerate(games.tolist()):
        for side, (entrant, _, score) in enumerate(game[: size.sides]):
            value = score - game[1 - side][2] * (size.team > 1)
            lost = any(flags & FORFEITED for _, flags, _ in game[side :: size.sides])
            rows.append((number // per_deal, str(entrant), value, lost))
    table = pd.DataFrame(rows, columns=["deal", "strategy", "value", "lost"])
    table.loc[table["lost"], "value"] = table["value"].agg("max" if size.lowest_wins else "min")
    return table.pivot_table("value", "deal", "strategy")


@pytest.mark.parametrize("opponents", [0, 1])
@pytest.mark.parametrize("rule", ["goal=most", "goal=fewest", "teams=true"])
def test_means_intervals_and_verdicts_are_those_of_t_tests_by_deal(rule, opponents):
    job = job_of(4 + opponents, opponents=opponents, rule=rule, by="score")
    games = scored_games(job, [-100, -70, -70, 0, -50], 4800, forfeits=0.01)
    tables, deals = tables_of(job, games), by_deal(job, games)
    sign, name = -1 if "fewest" in rule else 1, "margin" if "teams" in rule else "score"
    summary = tables["summary"].set_index("strategy")
    assert (sign * summary[f"mean_{name}"]).is_monotonic_decreasing
    for label, row in summary.iterrows():
        ends = stats.ttest_1samp(own := deals[label].dropna(), 0).confidence_interval()
        assert row[f"mean_{name}"] == pytest.approx(own.mean(), abs=1e-5)
        found = row[f"{name}_ci_low"], row[f"{name}_ci_high"]
        assert found == pytest.approx(tuple(ends), abs=0.1 * np.ptp(ends))
    for row in tables["head_to_head"].itertuples():
        test = stats.ttest_1samp(leads := (deals[row.strategy] - deals[row.opponent]).dropna(), 0)
        assert row.difference == pytest.approx(leads.mean(), abs=1e-5)
        assert 0.98 < (row.ci_high - row.ci_low) / np.ptp(test.confidence_interval()) < 1.3
        if test.pvalue > 0.05:
            assert row.verdict == "unclear"
        elif test.pvalue < 1e-6:
            assert row.verdict == ("better" if sign * leads.mean() > 0 else "worse")


def test_the_marks_test_the_gap_in_mean_score_as_a_paired_t_test_does():
    job = job_of(4, by="score")
    games, tally = scored_games(job, [0, 10, 0, 0], 4000, forfeits=0.02), Tally(job)
    tally.add(games)
    (found,), deals = gap_p_values(tally.as_rates(), *np.array([[1], [0]])), by_deal(job, games)
    expected = stats.ttest_rel(deals["1"], deals["0"]).pvalue
    assert stats.norm.isf(found) == pytest.approx(stats.norm.isf(expected), 0.01)


def test_the_words_follow_the_measure():
    job = job_of(4, rule="goal=fewest", by="score")
    job = job._replace(settings=job.settings.with_games(800))
    claims = sums_of(job, scored_games(job, [200, 0, 100, 100], 800)).claims()
    assert claims.summary["strategy"].iloc[[0, 3]].tolist() == ["1", "0"]
    assert claims.close == {claims.summary["strategy"][1]}
    assert "mean score" in (line := notes.legend(claims, wording(job.settings))[0])
    assert "below the next" in line
    assert re.match(r"1 has a mean score .* better than every", headline(record_of(job), claims))
    assert heading(record_of(job)).startswith("tricks (goal=fewest), 4 players")


@pytest.mark.parametrize("rule", ["goal=most", "goal=fewest", "teams=true"])
def test_no_forfeit_improves_a_mean_however_well_the_stand_in_plays(rule):
    job = job_of(4, rule=rule, by="score")
    games, name = scored_games(job, [0] * 4, 80), "mean_margin" if "teams" in rule else "mean_score"
    sign, own = -1 if "fewest" in rule else 1, games["entrant"] == 0
    honest = tables_of(job, games)["summary"].set_index("strategy")
    own[np.flatnonzero(own.any(axis=1))[3:]] = False
    games["flags"][own] |= FORFEITED
    games["score"][own] += sign * 1000
    claims = sums_of(job, games).claims()
    assert sign * claims.summary.set_index("strategy")[name]["0"] < sign * honest[name]["0"]
    assert "A forfeit counts as the worst" in notes.forfeits(claims, wording(job.settings))[0]


@pytest.mark.parametrize("margin", [None, 1.0])
def test_batching_changes_nothing(margin):
    job = job_of(3, opponents=int(bool(margin)), rule="teams=true", by="score", margin=margin)
    games = scored_games(job, [0, 30, 60], 101, forfeits=0.02)
    pieces = tables_of(job, *(games[a:b] for a, b in pairwise([0, 1, 1, 7, 50, 101])))
    assert all(table.equals(pieces[name]) for name, table in tables_of(job, games).items())


@pytest.mark.parametrize("games", [0, 1, 5])
def test_a_tiny_run_of_equal_scores_claims_nothing(games):
    job = job_of(4, by="score")
    results = scored_games(job, [0] * 4, 8)[:games]
    results["score"] = -7
    claims = sums_of(job, results).claims()
    assert set(claims.head_to_head["verdict"]) <= {"unclear"}
    assert set(claims.summary["mean_score"].dropna()) <= {-7}


def test_a_rare_large_difference_is_not_called_equal_before_it_can_show():
    job = job_of(3, opponents=1, by="score", margin=1.0)
    games, duel = scored_games(job, [0, 0, 0], 800), Duel(job)
    games["score"][1::2] = games["score"][::2]
    duel.add(games)
    verdict, difference, low, high = duel.standing()
    assert (verdict, difference) == ("unclear", 0)
    assert min(-low, high) > 3 / 100 * np.ptp(games["score"])


@pytest.mark.parametrize(("sides", "team"), [(2, 2), (2, 3), (3, 2)])
def test_an_entrant_fills_a_side_and_holds_every_hand(sides, team):
    ring, gauntlet = Schedule(1, sides, [0, 1, 2, 3], team), Gauntlet(1, sides, [0, 1], [2], team)
    for deal in range(8):
        tables = [ring.seats(deal * sides + turn) for turn in range(sides)]
        assert all(table == table[:sides] * team for table in tables)
        assert all(sorted(seat) == sorted(tables[0][:sides]) for seat in zip(*tables, strict=True))
    for game in range(16):
        own = [seat for seat, entrant in enumerate(gauntlet.seats(game)) if entrant == game % 2]
        assert own == list(range(game // 2 % sides, sides * team, sides))


def test_the_checksum_of_format_1_is_of_its_own_four_bytes():
    packed = np.array([(258, 5, 13), (1, 2, 255)], SEAT).tobytes()
    assert checksum(packed, 7, 1) == zlib.crc32(struct.pack("<HBBHBB", 258, 13, 5, 1, 255, 2), 7)


def test_a_histogram_of_any_range_stays_small_and_loses_nothing():
    games, histogram = np.zeros((3, 2), SEAT), Histogram(["a", "b"])
    games["entrant"], games["score"] = [0, 1], [[-3, 4], [-3, 2**31 - 1], [-(2**31), 4]]
    histogram.add(games[:1])
    assert histogram.table().idxmax().tolist() == [-3, 4]
    histogram.add(games[1:])
    table = histogram.table()
    assert len(table) <= 1024
    assert [table["a"].loc[:-1].sum(), table["b"].loc[0:].sum(), table["a"].iloc[0]] == [3, 3, 1]


class Low(cardsim.TrickPlayer):
    def lead(self, view):
        return view.legal.lowest()

    follow = discard = lead


class High(cardsim.TrickPlayer):
    def lead(self, view):
        return view.legal.highest()

    follow = discard = lead


class Clumsy(High):
    def discard(self, view):
        return view.legal.lowest() if view.rng.randrange(8) else None


def test_a_run_of_sides_with_signed_scores_and_forfeits():
    options = {"game": "spades", "by": "score", "on_fault": "forfeit", "games": 60, "seed": 1}
    run = cardsim.tournament([Low, High, Clumsy], **options)
    games, summary = run.games, run.summary.set_index("strategy")
    assert games["score_0"].min() < 0
    assert games["strategy_0"].equals(games["strategy_2"])
    for label, row in summary.iterrows():
        seated = [games[games[f"strategy_{side}"] == label] for side in (0, 1)]
        wins = sum((own["winners"] == f"{n}|{n + 2}").sum() for n, own in enumerate(seated))
        ties = sum((own["winners"] == "0|1|2|3").sum() for own in seated)
        assert (row["games"], row["wins"], row["ties"]) == (40, wins, ties)
        assert row["faults"] == (run.faults["strategy"] == label).sum()
    low = [(games[games[f"strategy_{n}"] == "low"], n) for n in (0, 1)]
    margins = pd.concat(own[f"score_{n}"] - own[f"score_{1 - n}"] for own, n in low)
    assert summary["mean_margin"]["low"] == pytest.approx(margins.mean())
    assert run.seats["games"].tolist() == [60, 60]
    assert run.ratings["games"].tolist() == [40] * 3
    page = cardsim.report(run).read_text("utf-8")
    assert "Mean margin by games played" in page
    assert "A forfeit counts as the worst margin" in page
    assert run._survey.trend.iloc[-1].to_dict() == pytest.approx(summary["mean_margin"].to_dict())
    before = csv_bytes(run.folder)
    (run.folder / "summary.csv").unlink()
    cardsim.resume(run)
    assert csv_bytes(run.folder) == before


def test_a_comparison_by_score_where_the_lowest_wins():
    options = {"rule": "goal=fewest", "by": "score", "hand_size": 5, "seed": 1, "workers": 1}
    run = cardsim.compare("random-follow", "cheapest-win", against="highest-card", **options)
    own = run.summary.set_index("strategy")["mean_score"]
    assert run.difference == pytest.approx(own["random-follow"] - own["cheapest-win"], abs=1e-5)
    assert (run.verdict, run.ci_high < 0) == ("better", True)
    assert run.head_to_head["verdict"].tolist() == ["better", "worse"]
    assert re.search(r"mean score differs by -.* tricks taken .* Lower is", sentence(run.record))
    scores = run.games.filter(like="score").to_numpy()
    assert run.to_dict()["margin"] == pytest.approx(0.005 * np.ptp(scores))
    assert record(run.folder)["settings"]["by"] == "score"
    assert "--by score" in run.command
    assert "--margin" not in run.command


@pytest.mark.parametrize(
    ("options", "message"),
    [({"by": "points"}, "wins or score"), ({"by": "score", "margin": -1}, "difference in score")],
)
def test_a_wrong_measure_or_margin_is_refused(options, message):
    with pytest.raises(cardsim.UsageError, match=message):
        cardsim.compare("random-follow", "cheapest-win", **options)
