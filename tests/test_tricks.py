"""The rules of tricks, against a version kept in plain lists."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playthrough import deal, random_moves
from scipy.stats import chisquare

from cardsim import Card, Cards, Rng, Suit, trick_view
from cardsim.games.tricks import TRICKS


@pytest.mark.parametrize("players", range(2, 53))
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32))
def test_the_rules_and_the_view_at_every_table(players, seed):
    position = deal(TRICKS, players, seed)
    hands = [list(hand) for hand in position.hands]
    assert {len(hand) for hand in hands} == {52 // players}
    assert len(position.face_up()) == 52 % players
    leader, trick, won, voids = position.turn, [], [0] * players, [set() for _ in hands]

    def best():
        return max(card for card in trick if card.suit == trick[0].suit)

    for card in random_moves(position, seed):
        seat, view = (leader + len(trick)) % players, position.view(Rng(0))
        following = [held for held in hands[seat] if trick and held.suit == trick[0].suit]
        assert (view.seat, view.leader, list(view.trick)) == (seat, leader, trick)
        assert (list(view.hand), list(view.legal)) == (hands[seat], following or hands[seat])
        assert (list(view.tricks_won), list(view.voids)) == (won, voids)
        assert (view.lead_suit, view.winning) == (
            (trick[0].suit, best()) if trick else (None, None)
        )
        assert view.decision == ("follow" if following else "discard" if trick else "lead")
        assert view.table == position.face_up()

        hands[seat].remove(card)
        trick.append(card)
        if card.suit != trick[0].suit:
            voids[seat].add(trick[0].suit)
        if len(trick) == players:
            leader = (leader + trick.index(best())) % players
            won[leader] += 1
            trick.clear()
    assert not any(hands)
    assert position.scores == won
    assert position.winners == [seat for seat in range(players) if won[seat] == max(won)]


def test_the_first_leader_is_chosen_at_random():
    leaders = Counter(deal(TRICKS, 5, seed).turn for seed in range(500))
    assert chisquare([leaders[seat] for seat in range(5)]).pvalue > 0.001


def test_a_short_deal_turns_up_the_rest():
    position = deal(TRICKS, 4, hand_size=3)
    assert len(position.face_up()) == 40
    assert len(list(random_moves(position, 0))) == 12


def test_a_view_made_by_hand():
    view = trick_view("2H KH 3C", "QH AS", played="5D AD 2C 6D", table="7S", first=2)
    assert (view.seat, view.leader, view.decision) == (1, 3, "follow")
    assert (view.legal, view.winning, view.lead_suit) == (Cards("2H KH"), Card("QH"), Suit.HEARTS)
    assert view.tricks_won == (0, 0, 0, 1)
    assert view.voids == ({Suit.DIAMONDS, Suit.HEARTS}, set(), set(), set())
    assert len(view.unseen) == 52 - 10
    assert trick_view("2H").decision == "lead"
    assert trick_view("2H", "3C").decision == "discard"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"hand": ""}, "at least one card"),
        ({"trick": "2H"}, "two of 2H"),
        ({"trick": "3C 4C 5C 6C"}, "whole tricks"),
        ({"played": "3C"}, "whole tricks"),
        ({"players": 1}, "2 up to 52"),
        ({"first": 4}, "first must be"),
    ],
)
def test_an_impossible_view_is_refused(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        trick_view(**{"hand": "2H", **arguments})
