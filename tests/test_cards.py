"""Cards, their collections and their notation, against Python's own containers."""

import copy
import pickle
import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import DRAW, PASS, SUITS, Card, Cards, Deck, Hand, Rng, Suit, Turn
from cardsim.core import bits, moves
from cardsim.core.notation import read_suit
from cardsim.core.said import Said

PACK = [Card(rank + suit) for rank in "23456789TJQKA" for suit in "CDHS"]

cards = st.sampled_from(PACK)
piles = st.lists(st.integers(0, 103), unique=True, max_size=40).map(
    lambda numbers: [PACK[number % 52] for number in numbers]
)


def test_cards_sort_by_rank_and_then_by_suit():
    assert sorted(random.Random(1).sample(PACK, 52)) == PACK
    assert [(card.rank, card.suit) for card in PACK] == [
        (rank, suit) for rank in range(2, 15) for suit in Suit
    ]
    assert [card.number for card in PACK] == list(range(52))
    assert Card("2C") <= Card("2C") < Card("2D") < Card("3C") >= Card("3C") > Card("2S")


def test_equal_cards_are_interchangeable():
    assert Card("QH") == Card(12, Suit.HEARTS) == Card("Q", Suit.HEARTS)
    assert len({Card("QH"), Card("qh"), Card("QS")}) == 2
    assert Card("2C") != 0
    assert f"{Card('QH'):>4}|{Card('TS')!r}|{Suit.CLUBS}" == "  QH|Card('TS')|C"


def test_only_a_higher_card_of_the_same_suit_beats():
    assert [card for card in PACK if card.beats(Card("QH"))] == [Card("KH"), Card("AH")]


def test_every_suit_is_true():
    assert all(SUITS)


@pytest.mark.parametrize(
    "text", ["TH", "th", "10h", "10 H", " t♥ ", "10♡", "10♥\ufe0f", "Ten of Hearts", "ten heart"]
)
def test_spellings_of_a_card(text):
    assert Card(text) == Card(10, Suit.HEARTS)


@pytest.mark.parametrize("text", ["", "Q", "H", "1H", "11H", "QX", "HQ", "QH QS", "of hearts"])
def test_text_that_is_no_card(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card(text)


@pytest.mark.parametrize("arguments", [(1, Suit.CLUBS), (15, Suit.CLUBS), (5,)])
def test_numbers_that_are_no_card(arguments):
    with pytest.raises(ValueError, match="rank from 2 to 14"):
        Card(*arguments)


def test_spellings_of_a_suit():
    assert {read_suit(text) for text in ["s", "S", "spade", " Spades", "♠", "♤"]} == {Suit.SPADES}
    with pytest.raises(ValueError, match="is not a suit"):
        read_suit("stars")


@given(piles, cards)
def test_cards_read_like_a_sorted_list(pile, card):
    held, ordered = Cards(pile), sorted(pile)
    assert list(held) == ordered
    assert (len(held), bool(held)) == (len(pile), bool(pile))
    assert [held[place] for place in range(-len(pile), len(pile))] == ordered * 2
    assert list(held[1:5]) == ordered[1:5]
    assert list(reversed(held)) == ordered[::-1]
    assert (card in held, str(card) in held) == (card in pile, card in pile)
    assert held.count(card) == pile.count(card)
    assert Cards(str(held)) == held
    assert hash(Cards(ordered)) == hash(held)
    with pytest.raises(IndexError):
        held[len(pile)]
    if pile:
        assert (held.lowest(), held.highest()) == (ordered[0], ordered[-1])
        assert held.index(pile[0]) == ordered.index(pile[0])


@given(piles, piles, cards)
def test_filters_match_comprehensions(pile, others, card):
    held = Cards(pile)

    def where(test):
        return Cards([each for each in pile if test(each)])

    assert held.of_suit(card.suit) == where(lambda each: each.suit == card.suit)
    assert held.without_suit(card.suit) == where(lambda each: each.suit != card.suit)
    assert held.of_rank(card.rank) == where(lambda each: each.rank == card.rank)
    assert held.without_rank(card.rank) == where(lambda each: each.rank != card.rank)
    assert held.above(card) == where(lambda each: each.rank > card.rank)
    assert held.below(card) == where(lambda each: each.rank < card.rank)
    assert held.unbeaten_by(Cards(others)) == where(
        lambda each: not any(other.beats(each) for other in others)
    )
    lengths = Counter(each.suit for each in pile)
    assert held.longest_suit() == max(SUITS, key=lambda suit: (lengths[suit], suit))
    ranks = Counter(each.rank for each in pile)
    assert [held.count_rank(rank) for rank in range(16)] == [ranks[rank] for rank in range(16)]


@given(piles.filter(bool), st.lists(st.integers(0, 2), min_size=52, max_size=52))
def test_the_best_card_and_suit_are_those_of_max(pile, worth):
    held, suits = Cards(pile), sorted({card.suit for card in pile})
    for sign in (1, -0.5):
        rate = {card: sign * each for card, each in zip(PACK, worth, strict=True)}.get
        assert held.best(rate) == max(sorted(pile), key=rate)
    assert held.best_suit(worth[:4]) is max(suits, key=worth.__getitem__)
    assert held.best_by_suit(worth[:4]) == max(sorted(pile), key=lambda card: worth[card.suit])


def test_no_cards_have_no_best():
    with pytest.raises(ValueError, match="no cards"):
        Cards().best(str)
    with pytest.raises(ValueError, match="no cards"):
        Cards().best_suit([1, 2, 3, 4])
    with pytest.raises(ValueError, match="no cards"):
        Cards().best_by_suit([1, 2, 3, 4])


@given(piles, piles)
def test_operators_match_counter(left, right):
    a, b, x, y = Cards(left), Cards(right), Counter(left), Counter(right)
    assert [Counter(each) for each in (a | b, a & b, a - b)] == [x | y, x & y, x - y]
    assert Counter(a ^ b) == (x - y) + (y - x)
    for c, z in [(b, y), (a | b, x | y), (a & b, x & y)]:
        assert [a < c, a <= c, a == c, a >= c, a > c] == [x < z, x <= z, x == z, x >= z, x > z]
    if max((x + y).values(), default=0) <= 2:
        assert Counter(a + b) == x + y
    else:
        with pytest.raises(ValueError, match="three times"):
            a + b


@given(st.sets(cards), st.sets(cards))
def test_operators_match_set(x, y):
    a, b = Cards(x), Cards(y)
    assert [set(each) for each in (a | b, a & b, a - b, a ^ b)] == [x | y, x & y, x - y, x ^ y]


@pytest.mark.parametrize("choose", ["highest", "lowest"])
def test_choosing_from_no_cards(choose):
    with pytest.raises(ValueError, match="no cards"):
        getattr(Cards(), choose)()


def test_the_random_module_accepts_cards():
    held = Cards("2C QH QH AS")
    assert random.Random(1).choice(held) == random.Random(1).choice(list(held))
    assert sorted(random.Random(1).sample(held, 4)) == list(held)


def test_numpy_accepts_cards():
    held = Cards("2C QH QH AS")
    assert np.random.default_rng(1).choice(held) == np.random.default_rng(1).choice(list(held))
    assert sorted(np.random.RandomState(1).choice(held, 4, replace=False)) == list(held)


def test_cards_cannot_be_changed():
    card, held = Card("QH"), Cards("2C QH")
    for target, name in [(card, "rank"), (card, "suit"), (card, "number"), (held, "note")]:
        with pytest.raises(AttributeError):
            setattr(target, name, 3)
    with pytest.raises(TypeError):
        held[0] = card
    alias = held
    alias -= card
    held.to_list().clear()
    assert held == Cards("2C QH")


COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


@pytest.mark.parametrize("copier", COPIERS)
def test_copying_and_pickling(copier):
    for value in [Card("QH"), Cards("2C QH QH"), Suit.CLUBS, DRAW, Turn(3, Card("8S"))]:
        assert copier(value) == value
    hand, deck, rng = Hand("2C QH QH"), Deck(), Rng(2**64 - 1)
    deck.draw()
    twin_hand, twin_deck, twin_rng = copier(hand), copier(deck), copier(rng)
    hand.draw(deck)
    assert str(twin_hand) == "2C QH QH"
    assert list(twin_deck) == PACK[1:]
    assert twin_rng.word() == rng.word()


@pytest.mark.parametrize("decks", [1, 2])
def test_a_deck_deals_each_card_once(decks):
    deck = Deck(decks=decks)
    unshuffled = deck.copy()
    deck.shuffle(Rng(1))
    order = list(deck)
    hands = deck.deal(3, 5)
    assert [list(hand) for hand in hands] == [sorted(order[n : n + 5]) for n in (0, 5, 10)]
    assert [deck.draw() for _ in range(len(deck))] == order[15:]
    assert sorted(order) == sorted(PACK * decks)
    assert list(unshuffled) == PACK * decks != order
    with pytest.raises(IndexError, match="empty"):
        deck.draw()


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(PACK[:3])), max_size=30))
def test_a_hand_changes_like_a_list(changes):
    hand, model = Hand(), []
    for adding, card in changes:
        change = hand.add if adding else hand.remove
        if model.count(card) == (2 if adding else 0):
            with pytest.raises(ValueError, match="hold"):
                change(card)
        else:
            change(card)
            (model.append if adding else model.remove)(card)
        assert (list(hand), len(hand), card in hand) == (sorted(model), len(model), card in model)


def test_seeking_in_a_hand():
    hand = Hand("2C 8C 8H 8H KH")
    assert hand.seek(rank=8) == Cards("8C 8H 8H")
    assert hand.seek(suit=Suit.CLUBS) == Cards("2C 8C")
    assert hand.seek(8, Suit.HEARTS) == Cards("8H 8H")
    assert not hand.seek(rank=99)


@given(st.sets(st.integers(0, 57), min_size=1))
def test_bit_masks_match_sets(numbers):
    mask, ordered = sum(1 << number for number in numbers), sorted(numbers)
    assert bits.members(mask) == [bits.nth(mask, n) for n in range(bits.count(mask))] == ordered
    assert (bits.lowest(mask), bits.highest(mask)) == (ordered[0], ordered[-1])


def test_every_move_has_its_own_number_and_text():
    assert [moves.number_of(move) for move in moves.MOVES] == list(range(58))
    assert [moves.read_move(str(move)) for move in moves.MOVES] == [*PACK, DRAW, PASS, *SUITS]


@pytest.mark.parametrize(
    "text",
    ["bid:0", "bid:13", "give:QH", "give:?", "bury:9C", "bury:?", "call:H", "alone", "together"],
)
def test_moves_of_other_kinds_are_read_and_written(text):
    assert str(moves.read_move(text.upper())) == text
    assert moves.write_history(moves.read_history([(2, text)])) == [(2, text)]


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        (moves.BID, [True, "3", 3.0, -1, 64, 2**70, None, Suit.HEARTS, Card("3C"), PASS]),
        (moves.ALONE, [0, 1, None, "alone", Said("bid", 1)]),
        (moves.CALL, [False, "H", 4, Said("call", None)]),
        (moves.GIVE, [None, "QH", Said("give", None), Said("bury", Card("QH"))]),
    ],
)
def test_lookalikes_are_not_moves_of_other_kinds(kind, answers):
    assert {moves.number_in(kind, answer) for answer in answers} == {moves.NO_MOVE}


def test_numpy_may_bid_and_go_alone():
    assert moves.number_in(moves.BID, np.int64(3)) == 3
    assert moves.number_in(moves.ALONE, np.True_) == 1


@pytest.mark.parametrize(
    "answer", [None, -1, 4, 1.0, True, "QH", "draw", Cards("QH"), [Card("QH")]]
)
def test_lookalikes_are_not_moves(answer):
    assert moves.number_of(answer) == moves.NO_MOVE


def test_a_written_history_joins_an_eight_to_its_suit():
    history = [Turn(0, DRAW), Turn(0, Card("8H")), Turn(0, Suit.CLUBS), Turn(1, PASS)]
    written = [(0, "draw"), (0, "8H:C"), (1, "pass")]
    assert moves.write_history(history) == written
    assert moves.read_history(written) == history


def test_deeply_nested_cards_are_freed_safely():
    """They have no header for the collector, and development mode aborts on a write to it."""
    code = """if True:
        from cardsim import Card, Cards, Deck, Hand, Rng, trick_view
        from cardsim.search import Sampler
        nest = None
        for _ in range(200):
            view = trick_view("2C 3C")
            nest = [Card("2C"), Cards(), Deck(), Hand(), Rng(1), view, Sampler(view).sample(), nest]
        del nest
    """
    assert subprocess.run([sys.executable, "-X", "dev", "-c", code]).returncode == 0


def test_suit_lengths_count_both_copies():
    assert Cards("2C 2C 9C AH").suit_lengths() == (3, 0, 1, 0)
