"""A beginner's slip works as meant, or is an error that says what to write, compiled or not."""

import copy
import inspect
import json
import pickle
import pydoc
import re
import statistics

import numpy as np
import pytest
from bots import bot, write
from playthrough import deal

import cardsim
from cardsim import DRAW, Card, Cards, Deck, Hand, Rng, Suit, eights_view, search, trick_view
from cardsim.games import GAMES

QUEEN, HAND = Card("QD"), Cards("3S 9D QD")
NAMES = {name: getattr(cardsim, name) for name in cardsim.__all__}
NAMES |= {"card": QUEEN, "hand": HAND, "np": np, "search": search}


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("card.suit == 'D'", "Write Suit.DIAMONDS, after `from cardsim import Suit`."),
        ("'clubs' != card.suit", "Write Suit.CLUBS"),
        ("card.suit in ['♠', '♣']", "Write Suit.SPADES"),
        ("card.rank == 'K'", "Write 13."),
        ("card.rank != '8'", "Write 8."),
        ("card.rank == '12'", "Write 12."),
        ("card.rank >= 'jack'", "Write 11."),
        ("card.rank in ('Q', 'K')", "Write 12."),
        ("card == 'QD'", "Write Card('QD')"),
        ("'10 h' in list(hand)", "Write Card('TH')"),
        ("card == 'Q'", "Compare its .rank with 12."),
        ("card != 'hearts'", "Compare its .suit with Suit.HEARTS"),
        ("card > 10", "compare card.rank with a number"),
        ("hand == '3S 9D QD'", "Write Cards('3S 9D QD')"),
        ("DRAW == 'draw'", "Write DRAW"),
        ("hand.of_suit(card)", "such as Suit.HEARTS or card.suit"),
        ("hand.of_rank(card)", "such as 14 or card.rank"),
        ("hand.above(10)", "Expected a Card, not 10."),
        ("Cards([1, 2])", "Expected a Card, not 1."),
        ("Rng(1).shuffle(hand)", "list(cards)"),
        ("Deck().shuffle(7)", "such as view.rng or Rng(1)"),
        ("search.chances(hand)", "Expected a cardsim View"),
    ],
)
def test_a_value_of_the_wrong_kind_gets_the_right_spelling(slip, advice):
    with pytest.raises(TypeError, match=re.escape(advice)):
        eval(slip, NAMES)


@pytest.mark.parametrize(
    ("method", "advice"),
    [
        ("remove", "cards - card"),
        ("append", "cards + more"),
        ("pop", "cards.highest()"),
        ("sort", "sorted(cards"),
        ("copy", "list(cards)"),
        ("intersection", "cards & others"),
    ],
)
def test_a_method_of_a_list_or_a_set_gets_a_hint(method, advice):
    with pytest.raises(AttributeError, match=re.escape(advice)):
        getattr(trick_view("3S 9D").hand, method)


@pytest.mark.parametrize(
    "claim",
    [
        "hand.of_rank('Q') == hand.of_rank(np.int8(12)) == hand.of_rank(card.rank) == Cards('QD')",
        "hand.of_suit('spades') == hand.of_suit(np.int64(3)) == hand.of_suit(3) == Cards('3S')",
        "hand.above('9C') == Cards('QD') and 'QD' in hand and card.beats('JD')",
        "not hand.of_rank(Card('AS').rank + 1)",
        "hand.of_suit(Suit.CLUBS) == [] != hand",
        "hand == list(reversed(hand)) and hand == set(hand) and hand != [1]",
        "Hand('5C 5H').seek(np.uint8(5), np.int32(2)) == Cards('5H')",
        "card != 'auto' and card.suit != 'auto' and card.rank != 'auto' and card != None",
        "card.suit == 1 == np.int64(1) == card.suit and {1: True}[card.suit]",
    ],
)
def test_what_can_work_as_meant_does(claim):
    assert eval(claim, NAMES)


def test_a_rank_is_a_number_in_every_other_way():
    rank = QUEEN.rank
    assert rank == 12 == 12.0 == rank
    assert 11.5 < rank <= Card("QS").rank < 13
    assert {12: "found"}[rank] == "found"
    assert list(range(15))[rank] == rank + 0 == copy.deepcopy(rank) == 12
    assert pickle.loads(pickle.dumps(rank)) == 12
    assert f"{rank} {rank!r} {rank:03} {json.dumps([rank])}" == "12 12 012 [12]"
    assert statistics.mean(card.rank for card in HAND) == 8
    assert np.array([card.rank for card in HAND]).dtype.kind == "i"


@pytest.mark.parametrize(
    "call",
    [
        "Card(9, -2)",
        "Card(9, 4)",
        "Card(15, Suit.CLUBS)",
        "hand.of_suit(7)",
        "hand.without_suit(-1)",
        "hand.of_rank('Z')",
        "hand.at(-2)",
        "hand.at(3)",
        "Rng(-5)",
        "Rng(2**64)",
        "Rng(1).below(0)",
        "Deck(decks=0)",
        "Deck().deal(-1, 3)",
        "Hand().draw(Deck(), -1)",
        "trick_view('2C', players=2**70)",
        "trick_view('9D 4C', played='5D 2S 7D 8D', trick='2H 3H', first=1)",
        "trick_view('2C', played='5D 2S 7D 8D', trick='2D 3D 4D', first=1)",
        "eights_view('2C', '8H', suit=4)",
        "eights_view('2C', '5H', others=[2.5])",
        "search.ismcts(trick_view('2C 3C'), 10**30)",
    ],
)
def test_a_value_that_cannot_be_is_a_value_error(call):
    with pytest.raises(ValueError, match=r"\.$"):
        eval(call, NAMES)


def test_a_deck_keeps_its_own_list():
    cards = list(HAND)
    deck = Deck(cards)
    cards.insert(0, Card("AH"))
    deck.shuffle(Rng(1))
    assert Cards(deck) == HAND
    assert cards == [Card("AH"), *HAND]


def namer(path, answer):
    return write(
        path,
        f"""
        import numpy
        from cardsim import *
        class Namer(EightsPlayer):
            def name_suit(self, view): return {answer}
        """,
    )


def test_any_whole_number_names_a_suit():
    answers = ["Suit.SPADES", "3", "numpy.int64(3)", "numpy.argmax([0, 0, 0, 1])", "Suit.CLUBS"]
    files = [f"b{number}=" + namer(f"b{number}.py", each) for number, each in enumerate(answers)]
    run = cardsim.tournament(files, against="save-eights", game="crazy-eights", games=40, seed=3)
    *spades, clubs = run.summary.sort_values("strategy")["mean_score"]
    assert len(set(spades)) == 1
    assert clubs not in spades


@pytest.mark.parametrize("answer", ["4", "numpy.int16(-1)"])
def test_a_number_that_is_no_suit_is_explained(answer):
    with pytest.raises(cardsim.BotFault, match=r"returned -?\d from .* a number from 0 to 3"):
        cardsim.tournament([namer("b.py", answer)], game="crazy-eights", games=40, seed=3)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return 0", "return a card, not a number"),
        ("view.hand[0].rank == 'J'", "Write 11."),
        ("view.hand.sort()", "sorted(cards"),
    ],
)
def test_the_advice_is_in_the_line_that_reports_the_fault(body, advice):
    faults = cardsim.tournament([bot("b.py", body)], games=1, on_fault="forfeit").faults
    assert advice in faults["cause"][0]


@pytest.mark.parametrize(
    ("top", "test", "advice"),
    [
        ("", "card.suit in {'H', 'D'}", "Write Suit.HEARTS"),
        ("POINTS = {'A': 4, 'K': 3}", "POINTS.get(card.rank, 0)", "Write 14"),
        ("POINTS = {14: 4, 13: 3}", "POINTS.get(card.rank, 0)", None),
        ("", "str(card.suit) in {'H', 'D'}", None),
        ("class Own:\n def __init__(self): self.suit = 'H'", "Own().suit in {'H'}", None),
    ],
)
def test_check_finds_text_in_a_lookup_that_cannot_raise(top, test, advice):
    file = bot("b.py", f"return max(view.legal, key=lambda card: {test})", top=top)
    failures = cardsim.check(file, game="whist").query("status == 'failed'")["remedy"].tolist()
    assert [advice in failure for failure in failures] == ([True] if advice else [])


def test_every_public_name_has_its_docstring():
    things = [getattr(search, name) for name in search.__all__]
    things += [getattr(cardsim, name) for name in cardsim.__all__]
    for thing in filter(lambda each: inspect.isclass(each) or inspect.isroutine(each), things):
        assert thing.__doc__, thing
    for kind in (Card, Cards, Deck, Hand, Rng, cardsim.View, search.Position, search.Sampler):
        for name, member in vars(kind).items():
            if inspect.isroutine(member) and not name.startswith("_"):
                assert member.__doc__, (kind, name)
    assert "estimated share of the win" in pydoc.render_doc(search.chances)
    assert "iterations" in inspect.signature(search.chances).parameters
    assert "The card of highest rank" in pydoc.render_doc(Cards)
    assert "The face-up card" in pydoc.render_doc(eights_view("2C", "5H").__class__)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_pickled_view_keeps_its_random_numbers(game):
    view = deal(game).view(Rng(5))
    assert search.chances(pickle.loads(pickle.dumps(view)), 5) == search.chances(view, 5)


def test_a_draw_and_a_suit_can_share_a_dict_with_their_names():
    assert len({DRAW: 0, "DRAW": 0, "draw": 0, Suit.CLUBS: 0, "C": 0, QUEEN: 0, "QD": 0}) == 7
