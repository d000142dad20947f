"""Search in games that tell it nothing but their rules."""

import shutil
from collections import Counter
from itertools import combinations

import pytest
from scipy.stats import chisquare, ttest_1samp
from test_rules import EXAMPLES, ZOO, Pick, dealt, views

from cardsim import Cards, Hand, Rng, Rules
from cardsim.games import find_game
from cardsim.games.custom.guessing import guesses
from cardsim.games.custom.guessing.guesses import Guesses
from cardsim.search import Sampler, chances, estimates, ismcts, playout

TABLES = [
    (EXAMPLES / "briscola.py", 4, {}),
    (EXAMPLES / "go_fish.py", 2, {}),
    (EXAMPLES / "president.py", 5, {"swap": True}),
    (f"{ZOO}::Follow", 2, {"cards": 5, "deals": 3}),
    (f"{ZOO}::Follow", 4, {"cards": 3, "deals": 3}),
    (f"{ZOO}::Auction", 3, {}),
    (f"{ZOO}::Cheat", 3, {}),
    (f"{ZOO}::Shed", 2, {}),
    (f"{ZOO}::Steal", 3, {}),
    (f"{ZOO}::Knock", 3, {}),
]


def choices(position, seat=1, seed=0):
    return (view for view in views(position, seed) if view.seat == seat and len(view.moves) > 1)


@pytest.mark.parametrize(("game", "players", "rule"), TABLES)
def test_a_sampled_position_looks_to_the_seat_like_the_real_one(game, players, rule):
    for view in list(choices(dealt(game, players, **rule)))[::4]:
        position = Sampler(view).sample()
        state = position.state
        assert Cards(state.hands[1] if state.hands else ()) == view.hand
        assert position.setup.visible(state, 1) == view.visible
        assert set(state.legal()) == set(view.moves)
        assert position.view(Rng(0)).history == view.history
        assert sum(playout(position, Rng(0))) == pytest.approx(position.setup.team)


@pytest.mark.parametrize("seed", range(8))
def test_a_first_seat_that_is_drawn_by_lot_is_found(seed):
    position = dealt(f"{ZOO}::Follow", 4, seed, cards=3, deals=3)
    assert Guesses(position.view(Rng(0))).fit == "exact"


def test_hands_that_are_shown_as_the_next_are_dealt_are_fitted():
    follow = find_game(f"{ZOO}::Follow").size(2).plan.game

    class Shown(follow):
        def start(self, cards):
            super().start(cards)
            self.spare = cards[-3:]

        def play(self, card):
            if sum(map(len, self.hands)) == 1:
                self.announce(f"Left over were {self.spare}.")
            super().play(card)

    position = dealt(Shown, 2, cards=2, deals=2)
    for _ in range(4):
        position.play(position.moves[0])
    sampler = Guesses(view := position.view(Rng(0)))
    assert sampler.fit == "exact"
    met = {card for _ in range(3000) for card in sampler.sample().hands[1 - view.seat]}
    assert len(met) == 50


def test_every_deal_that_fits_the_voids_is_as_likely_as_the_next():
    small = type("Small", (find_game(f"{ZOO}::Follow").size(2).plan.game,), {"deck": "A K Q"})
    for seed in range(100):
        position = dealt(small, 3, seed, cards=3)
        for _ in range(3):
            position.play(position.moves[0])
        view = position.view(Rng(1))
        led = view.history[0].move.suit
        voids = {seat for seat, card in view.history if card.suit != led} - {view.seat}
        if voids and view.unseen.of_suit(led):
            break
    first, second = (seat for seat in range(3) if seat != view.seat)
    fitting = [
        (Cards(one), Cards(other))
        for one in combinations(view.unseen, 2)
        for other in combinations(view.unseen - one, 2)
        if not any(Cards(h).of_suit(led) for s, h in ((first, one), (second, other)) if s in voids)
    ]
    sampler, met = Sampler(view), Counter()
    for _ in range(8 * len(fitting)):
        hands = [sampler.sample() for _ in range(12)][-1].hands
        met[hands[first].cards, hands[second].cards] += 1
    assert set(met) <= set(fitting)
    assert chisquare([met[deal] for deal in fitting]).pvalue > 0.001


def test_a_card_that_was_picked_up_stays_in_that_hand():
    position = dealt(f"{ZOO}::Knock", 2)
    for _ in range(4):
        position.play(position.moves[0])
    top = position.history[-1].move[1]
    position.play("pile")
    position.play(next(move for move in position.moves if move[1] != top))
    sampler = Sampler(position.view(Rng(0)))
    hands = {sampler.sample().hands[0].cards for _ in range(200)}
    assert all(top in hand for hand in hands)
    assert len(hands) > 50


def test_go_fish_remembers_who_asked_for_what():
    position = dealt(EXAMPLES / "go_fish.py", 3, 2)
    ask = next(m for m in position.moves if m[1] == 2 and not position.hands[2].seek(m[2]))
    position.play(ask)
    sampler = Sampler(position.view(Rng(0)))
    for sampled in (sampler.sample() for _ in range(200)):
        assert sampled.hands[0].seek(ask[2])
        assert not sampled.hands[2].seek(ask[2])


def test_search_is_the_same_whatever_the_hidden_cards_are():
    position = dealt(EXAMPLES / "briscola.py", 4)
    for _ in range(9):
        position.play(position.moves[0])
    other = position.copy()
    state, rival = other.state, (position.turn + 1) % 4
    state.hands[rival], state.stock[1:4] = Hand(state.stock[1:4]), state.hands[rival]
    assert state.hands[rival].cards != position.hands[rival].cards
    assert estimates(other.view(Rng(3)), 20) == estimates(position.view(Rng(3)), 20)


def test_search_does_not_depend_on_what_was_searched_before():
    position = dealt(f"{ZOO}::Cheat", 3)
    for view in choices(position):
        view.rng.state = 5
        found = estimates(view, 3)
    guesses._fitters.clear()
    view.rng.state = 5
    assert estimates(view, 3) == found


def test_a_tree_reaches_every_one_of_many_moves():
    view = dealt(type("Scored", (Pick,), {"spread": 500, "legal": lambda _: range(90)}), 2)
    view.play(0)
    assert estimates(view.view(Rng(0)), 5)[0].move == 89
    last = dealt(type("Open", (Pick,), {"public": Rules.public}), 2)
    last.play(498)
    assert ismcts(last.view(Rng(0)), 1500) == 499


class Safe(Rules):
    """The combination is announced, and no search will ever hit on it by chance."""

    players = 2

    def deal(self, deck, rng):
        self.code = rng.randrange(10**15)
        self.announce(f"The combination is {self.code}.")

    def legal(self):
        return [self.code + 1, self.code]

    def play(self, move):
        self.opened, self.turn = move == self.code, None

    def score(self, seat):
        return self.opened == (seat == 0)


class ImaginedSafe(Safe):
    def imagine(self, view, rng):
        self.code = min(view.moves)


def test_a_game_can_say_itself_what_a_view_might_be_of():
    blind, told = (dealt(game, 2).view(Rng(0)) for game in (Safe, ImaginedSafe))
    assert Guesses(blind).fit == "none"
    assert ismcts(blind, 10) in blind.moves
    assert chances(told, 10) == [(told.moves[1], 1), (told.moves[0], 0)]


@pytest.mark.parametrize(
    ("name", "players", "games", "iterations"),
    [("briscola", 2, 30, 20), ("go_fish", 4, 8, 8), ("president", 4, 16, 10)],
)
@pytest.mark.slow
def test_search_beats_random(tmp_path, name, players, games, iterations):
    """benchmarks/strength.py measures by how much."""
    file, leads = shutil.copy(EXAMPLES / f"{name}.py", tmp_path), []
    for seed in range(games):
        position, rng, seat = dealt(file, players, seed), Rng(seed), seed % players
        while not position.over:
            move = rng.choice(position.moves)
            if position.turn == seat and len(position.moves) > 1:
                rated = estimates(position.view(rng), iterations)
                move = max(rated, key=lambda each: each.score).move
            position.play(move)
        leads.append(position.scores[seat] - sum(position.scores) / players)
    assert ttest_1samp(leads, 0, alternative="greater").pvalue < 0.02
