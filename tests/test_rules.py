"""The adapter that makes a user's Rules a game, and the example games."""

import copy
import marshal
import pickle
import random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim import Card, Cards, Deck, GameError, Hand, Rng, Rules, RulesPlayer, Suit
from cardsim.games import find_game
from cardsim.games.custom.copying import Copier, Swapper

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples" / "games"
ZOO = Path(__file__).with_name("games") / "zoo.py"


def dealt(game, players, seed=0, **rule):
    game = find_game(game)
    return game.deal(game.size(players, rule=rule), Rng(seed))


def views(position, seed=0):
    """Plays to the end at random, and yields each view on the way."""
    luck = random.Random(seed)
    while not position.over:
        yield position.view(Rng(seed))
        position.play(luck.choice(position.moves))


def told(view):
    names = "seat hand moves legal visible history announcements unseen rules game"
    return [getattr(view, name) for name in names.split()]


@pytest.mark.parametrize("name", ["briscola", "go_fish", "president", "sueca"])
def test_an_example_is_short_and_uses_only_the_public_api(name):
    lines = (EXAMPLES / f"{name}.py").read_text("utf-8").splitlines()
    assert len(lines) <= (30 if name == "sueca" else 100)
    assert not [line for line in lines if "from cardsim." in line or "._" in line]


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("seed", range(5))
def test_briscola_is_scored_as_its_rules_say(players, seed):
    position = dealt(EXAMPLES / "briscola.py", players, seed)
    trump = str(list(views(position, seed))[-1].turned)[1]
    turns = [(seat, str(card)) for seat, card in position.history]
    assert len({card for _, card in turns}) == len(turns) == 40
    points, leader = [0, 0], 0
    for first in range(0, 40, players):
        trick = turns[first : first + players]
        assert [seat for seat, _ in trick] == [(leader + n) % players for n in range(players)]
        suit = trump if any(card[1] == trump for _, card in trick) else trick[0][1][1]
        leader = min(("A3KQJ76542".index(c[0]), seat) for seat, c in trick if c[1] == suit)[1]
        points[leader % 2] += sum(dict(A=11, K=4, Q=3, J=2).get(c[0], 0) for _, c in trick)  # noqa: C408
        points[leader % 2] += 10 * sum(card[0] == "3" for _, card in trick)
    assert position.scores == points * (players // 2)
    assert sum(points) == 120


@pytest.mark.parametrize("players", [2, 4, 6])
def test_go_fish_asks_only_for_ranks_in_hand_and_ends_with_every_book_down(players):
    position = dealt(EXAMPLES / "go_fish.py", players)
    for view in views(position):
        ranks = Counter(card.rank for card in view.hand)
        assert {rank for _, _, rank in view.moves} == set(ranks)
        assert max(ranks.values()) < 4
        assert sum(view.hand_sizes) + view.stock_size + 4 * sum(map(len, view.books)) == 52
    assert sum(position.scores) == 13


@pytest.mark.parametrize("players", [3, 5, 7])
def test_president_scores_by_the_order_of_going_out(players):
    position = dealt(EXAMPLES / "president.py", players)
    left, out = [len(hand) for hand in position.hands], []
    for view in views(position):
        for move in (move for move in view.moves if move != "pass" and view.to_beat):
            order = "3456789TJQKA2"
            assert len(move) == len(view.to_beat)
            assert order.index(str(move[0])[0]) > order.index(str(view.to_beat[0])[0])
    for seat, move in position.history:
        left[seat] -= 0 if move == "pass" else len(move)
        out += [seat] * (not left[seat])
    assert [position.scores[seat] for seat in out] == list(range(players - 1, 0, -1))


def test_a_secret_move_is_known_only_to_the_seat_that_made_it():
    position = dealt(EXAMPLES / "president.py", 4, swap=True)
    gifts = []
    for _ in range(4):
        gifts.append(position.moves[-1])
        position.play(gifts[-1])
    view = position.view(Rng(0))
    assert [move for _, move in position.history] == gifts
    assert [move for _, move in view.history] == [
        gifts[seat] if seat == view.seat else "give" for seat in range(4)
    ]
    stranger = gifts[(view.seat + 1) % 4][1]
    assert stranger in view.unseen
    assert str(stranger).encode() not in pickle.dumps(view)


@pytest.mark.parametrize("name", ["Follow", "Auction", "Cheat", "Shed", "Steal", "Knock"])
def test_views_are_snapshots_that_cross_to_other_processes(name):
    game = find_game(f"{ZOO}::{name}")
    position, kept = dealt(game, 3), []
    for view in views(position):
        kept.append((view, copy.deepcopy(told(view))))
        assert told(pickle.loads(pickle.dumps(view))) == kept[-1][1]
        if len(view.moves) > 1:
            numbers = marshal.loads(marshal.dumps(view.numbers()))
            assert told(game.restore(numbers, Rng(0))) == kept[-1][1]
    assert all(told(view) == then for view, then in kept)


@pytest.mark.parametrize("name", ["Follow", "Auction", "Cheat", "Shed", "Steal", "Knock"])
@pytest.mark.parametrize("copier", [copy.copy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_has_the_same_future(name, copier):
    position = dealt(f"{ZOO}::{name}", 3)
    twins = [copier(position) for _ in views(position)]
    for twin in twins[::7]:
        for _, move in position.history[len(twin.history) :]:
            twin.play(move)
        assert (twin.over, twin.scores) == (True, position.scores)
        assert list(map(str, twin.hands)) == list(map(str, position.hands))


Pair = namedtuple("Pair", "left right")


@dataclass(slots=True, frozen=True)
class Slotted:
    inside: object


cards = st.sampled_from(list(Deck()))
states = st.recursive(
    cards | st.none() | st.integers() | st.sampled_from(Suit) | st.sets(cards) | st.floats(0, 1),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.lists(inner, max_size=3).map(deque),
        st.tuples(inner, inner),
        st.builds(Pair, inner, inner),
        st.builds(Slotted, inner),
        st.builds(SimpleNamespace, field=inner),
        st.dictionaries(cards, inner, max_size=3),
        st.dictionaries(cards, inner, max_size=3).map(lambda pairs: defaultdict(list, pairs)),
        st.lists(cards).map(Counter),
    ),
    max_leaves=8,
)


@given(states, cards, cards)
def test_the_copier_agrees_with_deepcopy_and_two_swaps_cancel(value, one, other):
    twin = Copier().copy([inner := [value], inner])
    assert twin == copy.deepcopy([inner, inner])
    assert type(twin[0][0]) is type(value)
    assert twin[0] is twin[1] is not inner
    swaps = [(one.number, other.number)]
    assert Swapper(swaps).copy(Swapper(swaps).copy(value)) == value


def test_swaps_are_made_in_turn_and_can_part_two_copies():
    a, b, c = map(Card, ("2C", "3D", "AS"))
    swaps = [(a.number, b.number), (b.number, c.number)]
    hand, deck, fixed = Swapper(swaps).copy([Hand(a), Deck(b), Cards(c)])
    assert (hand.cards, list(deck), fixed) == (Cards(c), [a], Cards(b))
    assert Swapper([(52 + a.number, b.number)], Cards(a).mask).copy([a, a, b]) == [a, b, a]


class Pick(Rules):
    """Each picks one of very many numbers, and the higher wins."""

    players = 2

    def deal(self, deck, rng):
        self.picks = []

    def legal(self):
        return range(500)

    def public(self, move):
        return "pick"

    def play(self, move):
        self.picks.append(move)
        self.turn = 1 if self.turn == 0 else None

    def score(self, seat):
        return self.picks[seat]

    def visible(self, seat):
        return {"limit": 499}


class Greedy(RulesPlayer):
    def choose(self, view):
        return view.limit - 1


@pytest.mark.parametrize("isolate", [False, True])
def test_a_decision_may_have_more_moves_than_a_mask_has_bits(tmp_path, isolate):
    bots = [Greedy, "last-move"]
    run = cardsim.tournament(bots, game=Pick, games=4, seed=1, out=tmp_path / "r", isolate=isolate)
    assert dict(zip(run.summary["strategy"], run.summary["mean_score"], strict=True)) == {
        "last-move": 499,
        "greedy": 498,
    }


def test_a_new_deal_makes_every_card_unseen_again():
    position = dealt(f"{ZOO}::Follow", 2, cards=3, deals=2)
    for view in views(position):
        played = [move for _, move in view.history[6 if len(view.history) >= 6 else 0 :]]
        assert view.unseen == Cards(Deck()) - view.hand - played
    assert view.announcements == ("All the cards are shuffled.",)


def test_the_cards_of_a_move_may_come_in_any_order():
    pair = Card("2C"), Card("AS")
    view = dealt(type("Pairs", (Pick,), {"legal": lambda _: [pair, "pass"]}), 2).view(Rng(0))
    assert all(map(view.allows, [pair[::-1], list(pair), set(pair), Cards(pair)]))
    assert not any(map(view.allows, [pair[:1], pair * 2, (), "2C AS"]))


def test_a_misspelt_field_of_a_view_is_answered_with_the_right_one():
    with pytest.raises(AttributeError, match="no 'limits'. Did you mean limit?"):  # noqa: RUF043
        dealt(Pick, 2).view(Rng(0)).limits  # noqa: B018


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 1}, r"players is 1\. Give .*from 2 to 16"),
        ({"deck": "A K X"}, r"deck cannot be read: 'X' is not a card"),
        ({"deck": "A A A"}, r"three of a card"),
        ({"teams": 3}, r"does not divide 2 players"),
        ({"options": {"cards": 1.5}}, r"takes only words, numbers and bools"),
        ({"play": Rules.play}, r"play\(\) is missing"),
        ({"legal": lambda self: []}, r"gave seat 0 no legal move \(test_rules.py, line \d+\)"),
        ({"legal": lambda self: None}, r"returned None.*Return a list of moves"),
        ({"legal": lambda self: range(10**12)}, r"over 10,000 moves"),
        ({"play": lambda self, move: setattr(self, "turn", 2)}, r"set turn to 2"),
        ({"play": lambda self, move: None, "legal": lambda self: [1]}, r"had not ended"),
        ({"play": lambda self, move: 1 / 0}, r"raised ZeroDivisionError.*test_rules.py, line"),
        ({"score": lambda self, seat: 0.5}, r"returned 0.5.*whole number"),
        ({"visible": lambda self, seat: {"me": self}}, r"gave out a Odd"),
        ({"visible": lambda self, seat: {"hand": 1}}, r"'hand', which every view has already"),
        ({"__init__": lambda self: setattr(self, "score", [0, 0])}, r"hidden by self\.score ="),
        ({"lowest_win": True}, r"lowest_win is never used. Did you mean lowest_wins"),
        ({"play": lambda self, move: Hand().append(move)}, r"hand.add\(card\) puts one in"),
        ({"hands": 3}, r"hands\[0\] unreadable"),
    ],
)
def test_a_broken_contract_is_named_with_its_remedy(changes, message):
    def play_out():
        position = dealt(type("Odd", (Pick,), changes), 2)
        while not position.over:
            position._record(0)

    with pytest.raises(GameError, match=message):
        play_out()
