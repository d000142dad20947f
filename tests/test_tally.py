"""A run's tables, against pandas on games.csv."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from synthetic import job_of, luce_games

import cardsim
from cardsim.analysis.tables import make_tables, write_table
from cardsim.analysis.tally import Tally


@pytest.fixture(
    scope="module", params=[(), ["long-suit", "random-follow"]], ids=["ring", "gauntlet"]
)
def run(request, tmp_path_factory):
    games = 300 if request.param else 2400
    out = tmp_path_factory.mktemp("run")
    return cardsim.tournament(against=request.param, games=games, seed=3, workers=1, out=out)


@pytest.fixture(scope="module")
def seats(run):
    games = pd.read_csv(run.folder / "games.csv", dtype={"winners": str})
    rows = pd.wide_to_long(games, ["strategy", "score"], "game", "seat", sep="_").reset_index()
    lists = zip(rows["seat"], rows["winners"].str.split("|"), strict=True)
    return rows.assign(share=[(str(seat) in won) / len(won) for seat, won in lists])


def test_summary(run, seats):
    for row in run.summary.itertuples():
        own = seats[seats["strategy"] == row.strategy]
        assert (row.games, row.wins) == (len(own), (own["share"] == 1).sum())
        assert row.wins + row.ties == (own["share"] > 0).sum()
        assert row.win_rate == pytest.approx(own["share"].mean(), abs=1e-6)
        assert row.mean_score == pytest.approx(own["score"].mean(), abs=1e-6)
        if not run.record.job.is_gauntlet:
            error = own.groupby("deal")["share"].mean().sem()
            assert row.ci_high - row.ci_low == pytest.approx(2 * 1.96 * error, 0.03)


def test_seats(run, seats):
    rates = seats.groupby((seats["seat"] - seats["first"]) % 4)["share"].mean()
    assert run.seats["win_rate"].tolist() == pytest.approx(rates.tolist(), abs=1e-6)


def test_head_to_head(run, seats):
    by_deal = seats.pivot_table("share", "deal", "strategy")
    assert len(run.head_to_head) == 30
    for row in run.head_to_head.itertuples():
        leads = (by_deal[row.strategy] - by_deal[row.opponent]).dropna()
        test = stats.ttest_1samp(leads, 0)
        assert row.games == 4 * len(leads)
        assert row.difference == pytest.approx(leads.mean(), abs=1e-6)
        assert row.ci_high - row.ci_low >= 0.98 * np.ptp(test.confidence_interval())
        if test.pvalue > 0.05:
            assert row.verdict == "unclear"
        elif test.pvalue < 1e-4 and abs(row.difference) > 0.1:
            assert row.verdict == ("better" if row.difference > 0 else "worse")


def tables_of(job, *batches):
    tally = Tally(job)
    for batch in batches:
        tally.add(batch)
    return {name: pd.DataFrame(table) for name, table in make_tables(tally, {}).items()}


@settings(max_examples=25)
@given(st.integers(2, 7), st.integers(0, 1), st.lists(st.integers(0, 101), max_size=5))
def test_batching_changes_nothing(size, opponents, cuts):
    job = job_of(size, 3, opponents)
    games = luce_games(job, range(1, size + 1), 101)
    pieces = tables_of(job, *(games[a:b] for a, b in pairwise([0, *sorted(cuts), 101])))
    assert all(table.equals(pieces[name]) for name, table in tables_of(job, games).items())


@pytest.mark.parametrize("games", [1, 4, 9])
def test_a_tiny_run_claims_nothing(games):
    job = job_of(4)
    tables = tables_of(job, luce_games(job, [1, 0, 0, 0], games))
    assert set(tables["head_to_head"]["verdict"]) == {"unclear"}
    assert (tables["summary"]["ci_high"] - tables["summary"]["ci_low"] > 0.5).all()


def test_a_bot_that_never_wins_is_worse_but_not_certainly_hopeless():
    job = job_of(4)
    tables = tables_of(job, luce_games(job, [0, 1, 1, 1], 800))
    last = tables["summary"].iloc[-1]
    assert last["win_rate"] == last["ci_low"] == 0 < last["ci_high"] < 0.02
    assert set(tables["head_to_head"].query("strategy == '0'")["verdict"]) == {"worse"}


def test_identical_bots_tie_exactly():
    run = cardsim.tournament([f"{n}=cheapest-win" for n in "abcd"], games=200, seed=1, workers=1)
    assert set(run.summary["rank"]) == {1}
    for row in run.head_to_head.itertuples():
        assert row.ci_low < row.difference == 0 < row.ci_high
        assert row.verdict == "unclear"
    assert set(run.ratings["rating"]) == {1500}


labels = st.text('ab ,"\n\ré猫=-', max_size=4)
figures = st.floats(-1e4, 1e4).map(lambda figure: figure + 0.0) | st.just(np.nan)


@given(st.lists(st.tuples(labels, st.integers(-9, 10**12), figures), max_size=6))
@settings(max_examples=25)
def test_a_table_is_written_as_pandas_would_with_its_labels_defused(tmp_path_factory, rows):
    table = pd.DataFrame(rows, columns=["strategy", "games", "difference"])
    write_table(path := tmp_path_factory.getbasetemp() / "table.csv", dict(table))
    table["strategy"] = ["'" * name.startswith(("=", "-", "\r")) + name for name, *_ in rows]
    text = table.to_csv(index=False, lineterminator="\n", float_format="%.6f")
    assert path.read_bytes() == text.encode("utf-8" if text.isascii() else "utf-8-sig")
