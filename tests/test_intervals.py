"""Intervals, p-values and Holm's correction, against SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cardsim.analysis.duel import ConfidenceSequence
from cardsim.analysis.intervals import RateSums, holm, t_squared


def estimate(won, games=1.0):
    sums, won = RateSums(1), np.array(won, float)
    sums.add(np.zeros(len(won), int), won, np.full(len(won), games))
    return type(found := sums.estimate())(*(each[0] for each in found))


@pytest.mark.parametrize("freedom", [2, 5, 30, 1000])
def test_t_is_close_to_the_real_one(freedom):
    assert t_squared(np.array(freedom)) ** 0.5 == pytest.approx(stats.t.isf(0.025, freedom), 0.05)


def test_coin_flips_get_wilsons_interval():
    found, wilson = estimate([1] * 300 + [0] * 700), stats.binomtest(300, 1000)
    assert found[1:3] == pytest.approx(tuple(wilson.proportion_ci(method="wilson")), abs=1e-4)


def test_games_that_repeat_within_a_deal_add_no_certainty():
    flips = np.array([1] * 30 + [0] * 70)
    assert estimate(4 * flips, games=4.0) == pytest.approx(estimate(flips))


def test_the_p_value_is_a_shade_more_cautious_than_the_t_tests():
    values = np.random.default_rng(1).uniform(0.1, 1, 200)
    assert 1 <= estimate(values).p_even / stats.ttest_1samp(values, 0.5).pvalue < 1.1


@pytest.mark.parametrize("deals", [1, 2, 10, 1000])
def test_no_wins_get_the_exact_binomial_bound(deals):
    found = estimate([0] * deals)
    assert (found.rate, found.low) == (0, 0)
    assert found.high == pytest.approx(stats.binomtest(0, deals).proportion_ci().high, abs=0.03)


def test_exact_ties_keep_an_open_interval():
    found = estimate([0.5] * 50)
    assert found.low < 0.5 < found.high
    assert found.p_even == 1


def test_a_few_identical_deals_prove_no_more_than_a_sign_test():
    assert estimate([1] * 5).p_even == pytest.approx(stats.binomtest(5, 5).pvalue)


@given(st.lists(st.sampled_from([0, 0.5, 1, 2, 3.25, 4]), min_size=1, max_size=40))
def test_an_interval_holds_its_estimate(won):
    found = estimate(won, games=4.0)
    assert -1e-12 <= found.low <= found.rate <= found.high <= 1 + 1e-12


@pytest.mark.parametrize(
    ("p_values", "believed"),
    [
        ([], []),
        ([0.04, 0.01, 0.02], [True, True, True]),
        ([0.03, 0.01, 0.04], [False, True, False]),
        ([0.02, 0.02, 0.02], [False, False, False]),
    ],
)
def test_holm_stops_at_the_first_failure(p_values, believed):
    assert holm(np.array(p_values)).tolist() == believed


def test_a_confidence_sequence_survives_constant_looking():
    rng, missed = np.random.default_rng(2), 0
    for _ in range(60):
        sequence, standings = ConfidenceSequence(), []
        for _ in range(15):
            sequence.add(rng.choice([-1, 0, 0.25], 20, p=[0.05, 0.35, 0.6]))
            standings.append(sequence.standing(0))
        missed += any(not each.ci_low <= 0.1 <= each.ci_high for each in standings)
    assert missed <= 3
