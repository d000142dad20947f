"""The rules of Crazy Eights, against a version kept in plain lists and in chosen corners."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playthrough import deal, eights, finished, random_moves

from cardsim import DRAW, PASS, SUITS, Card, Cards, Deck, Rng, Suit, eights_view
from cardsim.core.moves import read_move
from cardsim.games.eights import EIGHTS


def after(position, moves):
    for text in moves.split():
        position.play(read_move(text))
    return position


@pytest.mark.parametrize("players", range(2, 15))
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), decks=st.sampled_from([2, 1]), draws=st.sampled_from([0, 0.5]))
def test_the_rules_and_the_view_at_every_table(players, seed, decks, draws):
    position = deal(EIGHTS, players, seed, None if decks == 2 else 3, decks)
    hands, stock = [list(hand) for hand in position.hands], position.face_down()
    assert {len(hand) for hand in hands} == {7 if decks == 2 else 3}
    (top,) = position.face_up()
    seat, suit, passes = 0, top.suit, 0

    for move in random_moves(position, seed, draws):
        assert all(hands)
        assert passes < players
        view = position.view(Rng(0))
        assert (view.seat, view.top, view.stock_size) == (seat, top, len(stock))
        assert list(view.hand) == sorted(hands[seat])
        assert list(view.hand_sizes) == [len(hand) for hand in hands]
        if suit is None:
            assert (view.decision, view.moves) == ("name_suit", list(SUITS))
        else:
            fits = [card for card in hands[seat] if card.suit == suit or card.rank in (8, top.rank)]
            other = [DRAW] if stock else [] if fits else [PASS]
            assert (view.decision, view.suit, list(view.legal)) == ("play", suit, sorted(fits))
            assert view.moves == sorted(set(fits)) + other

        if move is DRAW:
            hands[seat].append(stock.pop(0))
            continue
        passes = passes + 1 if move is PASS else 0
        if isinstance(move, Card):
            hands[seat].remove(move)
            top, suit = move, None if move.rank == 8 else move.suit
        elif isinstance(move, Suit):
            suit = move
        if suit is not None:
            seat = (seat + 1) % players
    sizes = [len(hand) for hand in hands]
    assert 0 in sizes or passes == players
    assert position.scores == sizes
    assert position.winners == [seat for seat in range(players) if sizes[seat] == min(sizes)]


@pytest.mark.parametrize(
    ("stock", "moves"),
    [
        ("", "pass"),
        ("4C", "draw pass"),
        ("4H", "draw 4H"),
        ("4C 5C", "draw draw pass"),
        ("4C 5H", "draw draw 5H"),
        ("4H 5C", "draw 4H"),
        ("4H 5C", "draw draw 4H"),
    ],
)
def test_the_right_seat_moves_as_the_stock_runs_out(stock, moves):
    position = after(eights(["2C 3C", "2D 3D", "2S 3S"], "KH", stock), moves)
    assert {seat for seat, _ in position.history} == {0}
    assert position.turn == 1


def test_a_pass_needs_an_empty_stock_and_nothing_to_play():
    assert eights(["2C", "2D"], "KH", "4C").moves == [DRAW]
    assert eights(["2H", "2D"], "KH").moves == [Card("2H")]
    assert eights(["2C", "2D"], "KH").moves == [PASS]


@pytest.mark.parametrize("players", [2, 4, 14])
def test_players_who_always_draw_still_finish(players):
    end = finished(deal(EIGHTS, players), draws=1)
    played = [move for _, move in end.history if isinstance(move, Card)]
    held = [card for hand in end.hands for card in hand]
    assert sorted([*played, *held, *end.face_up()]) == sorted(Deck(decks=2))


@pytest.mark.parametrize("suit", SUITS)
def test_a_named_suit_or_an_eight_must_follow(suit):
    position = after(eights(["8H 2C", "5C 5D 5H 5S 8C"], "KD"), f"8H {suit}")
    assert position.moves == [Card(5, suit), Card("8C")]


def test_a_starter_eight_acts_as_its_printed_suit():
    assert eights(["5C 5H 8S", "2C"], "8H").moves == [Card("5H"), Card("8S")]


def test_a_game_won_on_an_eight_needs_no_suit_and_leaves_nothing_behind():
    start = eights(["8C", "2C 3C"], "KH")
    end = after(start.copy(), "8C")
    assert (end.over, end.moves, end.winners) == (True, [], [0])
    assert start.view(Rng(0)).decision == "play"
    assert deal(EIGHTS).view(Rng(0)).decision == "play"


def test_a_game_is_blocked_only_by_a_full_round_of_passes():
    position = after(eights(["2C 3C", "2D 3D", "4H 2S 3S 5S"], "KH"), "pass pass 4H pass pass")
    assert not position.over
    position.play(PASS)
    assert (position.over, position.winners) == (True, [0, 1])


def test_draws_hint_at_a_void_until_the_suit_is_played_from_the_hand():
    position = after(eights(["2C 3H 9S", "5H 6H 7H"], "KH", "4H"), "draw 4H 5H")
    assert position.view(Rng(0)).drew_on == (Suit.HEARTS, None)
    assert after(position, "3H").view(Rng(0)).drew_on == (None, None)


def test_a_view_made_by_hand():
    view = eights_view("2S 2S 8C KH", "8H", suit="spades", others=(1, 3), stock_size=0)
    assert (view.legal, view.suit, view.top) == (Cards("2S 2S 8C"), Suit.SPADES, Card("8H"))
    assert (view.hand_sizes, view.players, DRAW in view.moves) == ((4, 1, 3), 3, False)
    assert eights_view("2S", "KH").stock_size == 104 - 23
    assert eights_view("2S", "8H", naming=True).moves == list(SUITS)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"suit": "S"}, "Only an eight"),
        ({"naming": True}, "Only an eight"),
        ({"hand": ""}, "at least one card"),
        ({"others": ()}, "two hands"),
        ({"hand": "KH", "decks": 1}, "one copy"),
        ({"stock_size": 100}, "more than 104"),
    ],
)
def test_an_impossible_view_is_refused(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        eights_view(**{"hand": "2S", "top": "KH", **arguments})
