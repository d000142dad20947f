"""The schedule is fair, and any game of it can be worked out alone."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from cardsim.runs.play.seating import Gauntlet, Schedule

seeds = st.integers(0, 2**64)


@given(seeds, st.integers(2, 13), st.integers(1, 20))
def test_over_a_ring_each_entrant_has_each_seat_equally_often(seed, players, entrants):
    schedule = Schedule(seed, players, list(range(entrants)))
    sittings = Counter(
        place for game in range(players * entrants) for place in enumerate(schedule.seats(game))
    )
    assert len(sittings) == players * entrants
    assert set(sittings.values()) == {players}


@given(seeds, st.integers(2, 52), st.integers(1, 60), st.integers(0, 10**9))
def test_in_a_deal_everyone_holds_every_hand(seed, players, entrants, deal):
    schedule = Schedule(seed, players, list(range(entrants)))
    tables = [schedule.seats(deal * players + turn) for turn in range(players)]
    assert all(sorted(seat) == sorted(tables[0]) for seat in zip(*tables, strict=True))
    assert len(set(tables[0])) == min(players, entrants)


@given(seeds, st.permutations(range(60)))
def test_the_order_of_asking_does_not_matter(seed, order):
    forwards, jumbled = (Schedule(seed, 3, [0, 1, 2, 3, 4]) for _ in range(2))
    tables = [forwards.seats(game) for game in range(60)]
    assert [jumbled.seats(game) for game in order] == [tables[game] for game in order]


def test_every_order_round_the_table_is_equally_likely():
    schedule = Schedule(1, 4, list(range(6)))
    orders = Counter(tuple(schedule.seats(4 * deal)) for deal in range(0, 60_000, 6))
    assert len(orders) == 6 * 5 * 4 * 3
    assert chisquare(list(orders.values())).pvalue > 0.001


@given(seeds, st.integers(2, 8), st.integers(0, 1000))
def test_a_gauntlet_gives_all_entrants_the_same_seat_opponents_and_luck(seed, players, number):
    gauntlet = Gauntlet(seed, players, [0, 1, 2], [3, 4])
    games = range(3 * number, 3 * number + 3)
    tables = [gauntlet.seats(game) for game in games]
    assert [table.pop(number % players) for table in tables] == [0, 1, 2]
    assert tables[0] == tables[1] == tables[2]
    assert len({(gauntlet.luck_of(game), gauntlet.deal_of(game)) for game in games}) == 1
