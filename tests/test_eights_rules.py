"""The house rules of Crazy Eights, against a plain model and in chosen corners."""

import itertools
import json
import pickle
import random
from collections import Counter
from functools import partial

import pytest
from playthrough import eights, finished, random_moves, state

from cardsim import DRAW, PASS, SUITS, Card, Deck, EightsView, Rng, Suit, eights_view
from cardsim.core.moves import read_move
from cardsim.display.story import Narrator
from cardsim.errors import UsageError
from cardsim.games.eights import EIGHTS
from cardsim.search import Sampler
from cardsim.strategies.common.ismcts import Ismcts
from cardsim.strategies.common.monte_carlo import MonteCarlo
from cardsim.strategies.crazy_eights.blocker import Blocker
from cardsim.strategies.crazy_eights.champion import Champion
from cardsim.strategies.crazy_eights.long_suit import LongSuit

CHANGES = [
    "draw=one",
    "reshuffle=true",
    "twos=draw",
    "queens=skip",
    "aces=reverse",
    "scoring=points",
]
EVERY_CHOICE = [",".join(some) for n in range(1, 7) for some in itertools.combinations(CHANGES, n)]
ALL = EVERY_CHOICE[-1]


def dealt(rule, players, hand_size, decks, seed):
    return EIGHTS.deal(EIGHTS.size(players, hand_size, decks, rule), Rng(seed))


def after(position, moves):
    for text in moves.split():
        position.play(read_move(text))
    return position


class Model:
    """The rules in plain lists. Only the order of a reshuffled stock comes from the engine."""

    def __init__(self, start, rule):
        self.rule = rule
        self.hands = [list(hand) for hand in start.hands]
        self.stock, self.pile = start.face_down(), list(start.face_up())
        self.suit = self.pile[0].suit
        self.seat = self.passes = self.owed = self.turns = 0
        self.step, self.drew, self.over = 1, False, False

    def moves(self):
        if self.suit is None:
            return list(SUITS)
        if self.owed:
            return [DRAW]
        ranks = (8, self.pile[-1].rank)
        fits = sorted({c for c in self.hands[self.seat] if c.suit == self.suit or c.rank in ranks})
        if self.drew and "draw=one" in self.rule:
            return [*fits, PASS]
        return [*fits, DRAW] if self.stock else fits or [PASS]

    def play(self, move, shuffled):
        hand = self.hands[self.seat]
        if move is DRAW:
            hand.append(self.stock.pop(0))
            self.refill(shuffled)
            self.drew = True
            if self.owed == 2 and self.stock:
                self.owed = 1
            elif self.owed:
                self.owed = 0
                self.end_turn()
        elif move is PASS:
            self.passes = 0 if self.drew and "draw=one" in self.rule else self.passes + 1
            self.over = self.passes == len(self.hands)
            self.end_turn()
        elif isinstance(move, Suit):
            self.suit = move
            self.end_turn()
        else:
            hand.remove(move)
            self.pile.append(move)
            self.suit, self.passes, self.over = move.suit, 0, not hand
            if hand:
                self.refill(shuffled)
                self.take_effect(move.rank)

    def take_effect(self, rank):
        if rank == 8:
            self.suit = None
            return
        if rank == 14 and "aces=reverse" in self.rule:
            self.step = -self.step
        two = rank == 2 and "twos=draw" in self.rule
        if two and self.stock:
            self.owed = 2
        elif two or (rank == 12 and "queens=skip" in self.rule):
            self.seat += self.step
        self.end_turn()

    def refill(self, shuffled):
        if "reshuffle" in self.rule and not self.stock:
            assert sorted(shuffled) == sorted(self.pile[:-1])
            self.stock, self.pile = shuffled, self.pile[-1:]

    def end_turn(self):
        self.seat, self.drew = (self.seat + self.step) % len(self.hands), False
        self.turns += 1
        self.over |= self.turns == 500 and "reshuffle" in self.rule

    def scores(self):
        if "points" not in self.rule:
            return [len(hand) for hand in self.hands]
        worth = {8: 50, 11: 10, 12: 10, 13: 10, 14: 1}
        return [sum(worth.get(card.rank, card.rank) for card in hand) for hand in self.hands]


def follow(position, rule, seed, draws):
    """Plays a random game on the engine and the model together."""
    model, luck = Model(position, rule), random.Random(seed)
    while not position.over:
        assert (position.turn, position.moves, False) == (model.seat, model.moves(), model.over)
        if luck.random() < 0.05:
            view = position.view(Rng(0))
            others = [hand for seat, hand in enumerate(model.hands) if seat != model.seat]
            assert list(view.unseen) == sorted(itertools.chain(model.stock, *others))
            assert view.hand_sizes == tuple(map(len, model.hands))
            assert (view.direction, view.owed) == (model.step, model.owed)
        moves = model.moves()
        idle = moves[-1] in (DRAW, PASS)
        move = moves[-1] if luck.random() < draws else luck.choice(moves[: -idle or None] or moves)
        position.play(move)
        model.play(move, position.face_down())
    scores = model.scores()
    assert (model.over, position.scores) == (True, scores)
    assert position.winners == [seat for seat, score in enumerate(scores) if score == min(scores)]
    return model


@pytest.mark.parametrize("players", [2, 3, 5, 14])
def test_every_choice_of_options_agrees_with_the_model(players):
    for seed, rule in enumerate(EVERY_CHOICE):
        size, decks = {2: (5, 1), 3: (16, 1), 5: (7, 1), 14: (7, 2)}[players]
        follow(dealt(rule, players, size, decks, seed), rule, seed, draws=0.1 * (seed % 2))


def test_a_game_with_reshuffles_is_blocked_at_the_limit():
    position = dealt("reshuffle=true", 2, 7, 1, 0)
    assert follow(position, "reshuffle=true", 0, draws=1).turns == 500
    assert "turn 500" in EIGHTS.words.ending(position)[0][0]


@pytest.mark.parametrize("starter", ["2H", "QH", "AH"])
def test_a_starter_has_no_effect(starter):
    position = after(eights(["3H 4C", "5C", "6C"], starter, "7C 9C", ALL), "3H")
    assert (position.turn, position.view(Rng(0)).direction) == (1, 1)


def test_a_last_two_costs_nobody_a_card():
    assert after(eights(["2H", "KC AD 8S 8S 9C"], "3H", "7C 9C", ALL), "2H").scores == [0, 120]


def test_a_penalty_says_nothing_of_a_hand():
    position = after(eights(["2H 4C", "5C"], "3H", "7C 9C TC", "twos=draw"), "2H draw draw")
    assert position.view(Rng(0)).drew_on == (None, None)


def test_only_points_are_ranked_by_score():
    assert [EIGHTS.size(4, rule=rule).by for rule in ("scoring=points", ())] == ["score", "wins"]


def test_search_plays_for_points_where_they_count():
    ends = [eights([hand, "2H"], "KH", rule=ALL) for hand in ("3C", "KC", "8C 8D")]
    assert ends[0]._reward(0, 0) > ends[1]._reward(0, 0) > ends[2]._reward(0, 0) > 0


def test_a_view_built_with_options():
    view = eights_view("2S KH", "8H", rule="aces=reverse", direction=-1)
    assert view.rules == EIGHTS.size(4, rule="aces=reverse").rules
    assert EIGHTS.describe(view).items() >= {"direction": -1, "rules": view.rules}.items()
    assert after(Sampler(view).sample(), "KH").turn == 3
    with pytest.raises(ValueError, match="aces=reverse"):
        eights_view("2S", "8H", direction=-1)
    with pytest.raises(UsageError, match="twos=plain"):
        eights_view("2S", "8H", rule="twos=wild")


def moments(rule, players, size, decks, seed, draws, every):
    """Some of the positions of a random game."""
    position = dealt(rule, players, size, decks, seed)
    for number, _ in enumerate(itertools.islice(random_moves(position, seed, draws), 8 * every)):
        if number % every == every - 1:
            yield position


TABLES = [
    (ALL, 4, 10, 1, 1, 0.3, 17),
    (ALL, 14, 7, 2, 2, 0.1, 23),
    ("reshuffle=true,twos=draw", 5, 20, 2, 3, 0.8, 29),
    ("reshuffle=true", 14, 7, 2, 4, 0.6, 19),
    ("draw=one,twos=draw,queens=skip,aces=reverse", 7, 7, 1, 5, 0.3, 7),
]


@pytest.mark.parametrize("table", TABLES)
def test_views_and_positions_survive_their_journeys(table):
    for position in moments(*table):
        view = position.view(Rng(0))
        sent = EIGHTS.restore(json.loads(json.dumps(view.numbers())), Rng(0))
        for twin in (sent, pickle.loads(pickle.dumps(view)), EIGHTS.imagine(view).view(Rng(0))):
            assert twin.numbers() == view.numbers()
    assert state(finished(pickle.loads(pickle.dumps(position)))) == state(finished(position))


def assert_could_have_happened(sample, real):
    """Checks a sample's story of who drew what from each new stock, on the real game's moves."""
    late = [list(map(Deck().to_list().__getitem__, cards)) for cards in sample.shuffler.taken]
    hands = [Counter(hand) for hand in sample.hands]
    for seat, move in sample.history:
        if isinstance(move, Card):
            hands[seat][move] += 1
    for hand, cards in zip(hands, late, strict=True):
        hand.subtract(cards)
        assert min(hand.values()) >= 0
    stock = Counter()
    for seat, move in sample.history:
        if move is DRAW and real.reshuffles():
            stock[late[seat][0]] -= 1
            assert stock[late[seat][0]] >= 0
            hands[seat][late[seat].pop(0)] += 1
        elif isinstance(move, Card):
            hands[seat][move] -= 1
            assert hands[seat][move] >= 0
        elif move is PASS and real.moves == [PASS] and not real.house.one_draw:
            assert not any(real.playable() >> card.number & 1 for card in +hands[seat])
        stocks = real.reshuffles()
        real.play(move)
        if real.reshuffles() > stocks:
            stock = Counter(real.face_down())
    if real.reshuffles():
        assert +stock == Counter(sample.face_down())


@pytest.mark.parametrize("table", TABLES)
def test_every_sample_could_be_the_real_game(table):
    for position in moments(*table):
        view = position.view(Rng(0))
        sampler = Sampler(view)
        for sample in [sampler.sample() for _ in range(18)][::17]:
            assert sample.view(Rng(0)).numbers() == view.numbers()
            others = [hand for seat, hand in enumerate(sample.hands) if seat != view.seat]
            assert sorted(itertools.chain(sample.face_down(), *others)) == list(view.unseen)
            assert tuple(map(len, sample.hands)) == view.hand_sizes
            if "reshuffle" in table[0]:
                assert_could_have_happened(sample, dealt(*table[:5]))
    assert position.reshuffles() or "reshuffle" not in table[0]


def test_a_reshuffled_stock_is_known_but_its_order_is_not():
    start = eights(["3H 5H 9C", "4H 6H 9D KS"], "2H", "7C", "reshuffle=true")
    view = after(start, "3H 4H 5H draw 6H").view(Rng(0))
    sampler = Sampler(view)
    stocks = Counter(tuple(sampler.sample().face_down()) for _ in range(480))
    assert set(stocks) == set(itertools.permutations(map(Card, ["2H", "3H", "4H"])))
    assert all(50 < count < 110 for count in stocks.values())


def test_luck_belongs_to_the_position_and_a_sample_has_its_own():
    def new_stock(position):
        while not position.reshuffles():
            position.play(position.moves[-1])
        return tuple(position.face_down())

    real = dealt("reshuffle=true", 2, 20, 1, 0)
    for _ in itertools.islice(random_moves(real, 0, 0), 12):
        pass
    assert new_stock(real.copy()) == new_stock(real.copy())
    lucky = real.copy()
    lucky.shuffler.luck = Rng(1)
    assert lucky.view(Rng(0)).numbers() == real.view(Rng(0)).numbers()
    sampler = Sampler(real.view(Rng(2)))
    games = [real, lucky, sampler.sample(), sampler.sample()]
    assert len({new_stock(game) for game in games}) == 4


@pytest.mark.parametrize("rule", [ALL, "draw=one", "twos=draw,queens=skip"])
def test_the_shipped_bots_stay_legal(rule):
    bots = [partial(EightsView.ask, player=bot) for bot in (Blocker(), LongSuit())]
    bots += [bot.choose for bot in (Champion(2), Ismcts(2), MonteCarlo(1))]
    position = dealt(rule, 5, 9, 1, 0)
    while not position.over and len(position.history) < 60:
        moves = position.moves
        position.play(bots[position.turn](position.view(Rng(0))) if moves[1:] else moves[0])


def test_the_story_tells_each_effect():
    start = eights(["QH 2H 3C 4C", "AH 5C 6C"], "3H", "7C", ALL)
    narrator = Narrator(EIGHTS, start, ["Ann", "Bob"], reveal=False)
    moves = map(read_move, ["QH", "2H", "draw", "draw", "draw", "pass", "AH"])
    assert ["".join(map(str, line)) for move in moves for line in narrator.play(move)] == [
        "Ann plays QH.",
        "Bob misses a turn.",
        "Ann plays 2H.",
        "Bob draws 2 cards and misses a turn.",
        "The discards make a new stock of 2 cards.",
        "Ann draws 1 card and passes.",
        "The stock is now empty.",
        "Bob plays AH.",
        "The discards make a new stock of 1 card.",
        "Play changes direction.",
    ]


@pytest.mark.parametrize("rule", CHANGES)
def test_the_instructions_follow_the_options(rule):
    assert EIGHTS.words.rules(EIGHTS.size(4, rule=rule)) != EIGHTS.words.rules(EIGHTS.size(4))


def test_the_prompts_offer_what_is_legal():
    position, words = eights(["2H 3C", "5C"], "3H", "7C 9C TC JC", ALL), EIGHTS.words
    assert "until you have drawn" in words.refusal(position.view(Rng(0)), PASS)[0]
    view = after(position, "draw").view(Rng(0))
    assert words.question(view) == "Play a card, or pass"
    assert "one draw" in words.refusal(view, DRAW)[0]
    assert "draw 2 more cards" in words.question(after(position, "2H").view(Rng(0)))
