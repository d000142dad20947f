"""The random streams. Seeds are fixed, so each statistical test always gives the same answer."""

from collections import Counter
from itertools import pairwise, permutations

import pytest
from scipy.stats import chisquare, kstest

from cardsim import Card, Cards, Deck, Rng
from cardsim.core.rng import Streams


def assert_uniform(samples, kinds):
    counts = Counter(samples)
    assert len(counts) == kinds
    # Counts that are too even are as suspect as counts that are too uneven.
    assert 0.0005 < chisquare(list(counts.values())).pvalue < 0.9995


def test_the_published_values_of_splitmix64():
    zero, other = Rng(0), Rng(1234567)
    assert [zero.word() for _ in range(3)] == [
        0xE220A8397B1DCDAF,
        0x6E789E6AA1B965F4,
        0x06C45D188009454F,
    ]
    assert [other.word() for _ in range(3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


@pytest.mark.parametrize("limit", [2, 3, 52, 127, 128, 200])
def test_numbers_below_a_limit_are_uniform(limit):
    rng = Rng(limit)
    samples = [rng.below(limit) for _ in range(5000)]
    assert set(samples) == set(range(limit))
    assert_uniform(samples, limit)


def test_fractions_are_uniform():
    rng = Rng(1)
    assert kstest([rng.random() for _ in range(5000)], "uniform").pvalue > 0.001


def test_ranges_have_the_bounds_of_the_random_module():
    rng = Rng(1)
    assert {rng.randrange(3) for _ in range(99)} == {0, 1, 2}
    assert {rng.randrange(10, 0, -4) for _ in range(99)} == {10, 6, 2}
    assert {rng.randint(-1, 1) for _ in range(99)} == {-1, 0, 1}


@pytest.mark.parametrize("nothing", [[], "", Cards()])
def test_choosing_from_nothing(nothing):
    with pytest.raises(IndexError, match="nothing to choose"):
        Rng(1).choice(nothing)


def test_a_card_held_twice_is_chosen_twice_as_often():
    rng, held = Rng(1), Cards("2C QH QH AS")
    counts = Counter(rng.choice(held) for _ in range(4000))
    observed = [counts[Card(text)] for text in ("2C", "QH", "AS")]
    assert chisquare(observed, [1000, 2000, 1000]).pvalue > 0.001


@pytest.mark.parametrize("kind", [list, bytearray])
def test_every_order_is_as_likely(kind):
    rng, orders = Rng(2), []
    for _ in range(4800):
        items = kind(range(4))
        rng.shuffle(items)
        orders.append(tuple(items))
    assert set(orders) == set(permutations(range(4)))
    assert_uniform(orders, 24)


NEIGHBOURS = {
    "seeds": lambda n: Streams(n, "deal").stream(0),
    "deals": lambda n: Streams(1, "deal").stream(n),
    "late deals": lambda n: Streams(1, "deal").stream(10**12 + n),
    "seats": lambda n: Streams(1, "bots").stream(n // 52, n % 52),
    "purposes": lambda n: Streams(1, ("deal", "bots")[n % 2]).stream(n // 2),
}


@pytest.mark.parametrize("stream", NEIGHBOURS.values(), ids=NEIGHBOURS)
def test_neighbouring_streams_are_unrelated(stream):
    words = [[rng.word() for _ in range(4)] for rng in map(stream, range(4000))]
    assert len({word for row in words for word in row}) == 16000  # No stream runs into another.
    for digit in (lambda word: word >> 61, lambda word: word & 7):
        firsts = [digit(row[0]) for row in words]
        assert_uniform(list(pairwise(firsts))[::2], 64)


@pytest.mark.parametrize("neighbours", ["seeds", "deals"])
def test_every_card_reaches_every_place_in_the_deck(neighbours):
    placed = []
    for number in range(1040):
        deck = Deck()
        deck.shuffle(NEIGHBOURS[neighbours](number))
        placed += enumerate(deck)
    assert_uniform(placed, 52 * 52)


def test_any_whole_number_is_a_seed():
    seeds = [0, 1, -1, 2**64, 2**64 + 1, 10**40]
    firsts = [Streams(seed, "deal").stream(0).word() for seed in seeds * 2]
    assert firsts[:6] == firsts[6:]
    assert len(set(firsts)) == 6
