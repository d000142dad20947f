"""`cardsim check --game`, and the checks before a run: faulty games fail, and honest ones pass."""

import re
import textwrap
import threading
from pathlib import Path

import pytest
from bots import CHECKOUT, write

import cardsim
from cardsim import GameError, UsageError
from cardsim.games import find_game
from cardsim.runs.conformance import examination
from cardsim.runs.conformance.suite import USUAL, Suite
from cardsim.runs.conformance.trials import STYLES, Trial

# Play a card and draw one. A test changes one part, and marks with #! the line to be named.
GAME = """\
import os, random, secrets, time
from cardsim import Card, Rules
{top}

class Game(Rules):
    players = 3
    deck = "A K Q J 10 9"
{body}

    def deal(self, deck, rng):
        self.hands = [list(hand) for hand in deck.deal(self.players, 3)]
        self.stock = list(deck)
        self.points = [0] * self.players
{deal}

    def legal(self):
{legal}

    def play(self, card):
        hand = self.hands[self.turn]
{play}
        self.points[self.turn] += card.rank
        if self.stock:
{draw}
        self.turn = (self.turn + 1) % self.players
{end}

    def score(self, seat):
{score}

    def visible(self, seat):
{visible}
"""
PARTS = {
    "top": (0, ""),
    "body": (1, ""),
    "deal": (2, "self.pile = []"),
    "legal": (2, "return self.hands[self.turn]"),
    "play": (2, "hand.remove(card)\nself.pile.append(card)"),
    "draw": (3, "hand.append(self.stock.pop())"),
    "end": (2, "if not self.hands[self.turn] or sum(self.points) > 400: self.turn = None"),
    "score": (2, "return self.points[seat]"),
    "visible": (2, "return {'pile': self.pile}"),
}
PLAY, DRAW = PARTS["play"][1] + "\n", PARTS["draw"][1] + "\n"


def game_file(**parts):
    texts = {n: textwrap.indent(parts.get(n, t), "    " * d) for n, (d, t) in PARTS.items()}
    return write("game.py", GAME.format(**texts))


def marked():
    lines = Path("game.py").read_text("utf-8").splitlines()
    return f"(game.py, line {next(n for n, text in enumerate(lines, 1) if '#!' in text)})"


def findings(given, players=None, rule=(), seconds=5):
    """Of one game in each style, with no process started."""
    suite = Suite(game := find_game(given))
    with suite.guarded(seconds):
        for seed, style in enumerate(STYLES):
            size = game.size(players or game.seats[-1], rule=rule)
            suite.run(USUAL, Trial(game, size, seed, style, 60))
    return suite.findings


@pytest.fixture(autouse=True)
def _no_spare_time(monkeypatch):
    monkeypatch.setattr(examination, "SECONDS", 0.1)


def case(name, row, says, sure=True, **parts):
    return pytest.param(parts, row, says, sure, id=name)


def chance(name, line, says="self.rng", **parts):
    return case(name, "reproducible", says, draw=f"{line}  #!\n{DRAW}", **parts)


FAULTS = [
    case(
        "drawn and still there",
        "cards",
        r"is doubled.* seat 0's hand and in seat 1's hand.* Take a card from one place",
        draw="hand.append(self.stock[-1])  #!",
    ),
    case(
        "in a hand and the stock",
        "cards",
        r"is doubled.* hand and in self\.stock",
        deal="self.pile = []\nself.stock.insert(0, self.hands[2][0])  #!\nself.round = 1",
    ),
    case(
        "played and still there",
        "cards",
        "is played, and is still in seat .'s hand.* Remove it",
        play="self.pile.append(card)  #!",
    ),
    case(
        "from outside the deck",
        "cards",
        "2C is in seat 0's hand, but not in the game's deck",
        draw="hand.append(Card('2C'))  #!\nself.stock.clear()",
    ),
    case(
        "lost",
        "cards",
        r"is lost from self\.stock.* announce the card",
        sure=False,
        draw=DRAW + "del self.stock[-1:]  #!",
    ),
    case(
        "no move",
        "plays",
        'no legal move.* Offer a move such as "pass"',
        legal="hand = self.hands[self.turn]\nreturn hand if self.stock else []  #!",
    ),
    case(
        "a secret move",
        "hidden",
        'shows seat 1 under "pile" the secret move of seat 0',
        sure=False,
        body="def public(self, card): return 'a card'",
        visible="return {'pile': self.pile}  #!",
    ),
    case("exception", "plays", "IndexError.* Fix that line", play=PLAY + "self.stock[3]  #!"),
    chance("random", "if len(self.stock) > 99: random.shuffle(self.stock)"),
    chance("numpy", "numpy.random.shuffle(self.stock)", top="import numpy"),
    chance("secrets", "self.points[0] += secrets.randbelow(9)"),
    chance("own generator", "LUCK.shuffle(self.stock)", top="LUCK = random.Random(1)"),
    chance("unseeded generator", "random.Random().shuffle(self.stock)"),
    chance("clock", "self.points[0] += hash(str(time.time_ns())) % 9973"),
    case(
        "a list in the class",
        "reproducible",
        r"changes Game\.pile, which all games share.* make it anew in deal",
        body="pile = []",
        deal="",
        play=PLAY.strip() + "  #!",
    ),
    case(
        "a global that each deal empties",
        "state",
        "changes PILE, which all games share",
        top="PILE = []",
        deal="PILE.clear()  #!",
        play="hand.remove(card)\nPILE.append(card)",
        visible="return {'pile': PILE}",
    ),
    case(
        "a closure",
        "state",
        "tied to the original.* no lambda",
        deal="self.pile = []\nself.take = lambda: self.stock.pop()  #!",
        draw="hand.append(self.take())",
    ),
    case(
        "visible changes the state",
        "state",
        r"visible\(\) changes the state.* only in play",
        visible="self.points[seat] += 1  #!\nreturn {}",
    ),
    case(
        "score changes the state",
        "state",
        r"score\(\) changes the state",
        score="self.points[seat] *= 2  #!\nreturn self.points[seat]",
    ),
    case(
        "legal counts its calls",
        "state",
        r"legal\(\) changes the state",
        sure=False,
        body="calls = 0",
        legal="self.calls += 1  #!\nreturn self.hands[self.turn]",
    ),
    case(
        "the game in a view",
        "plays",
        "gave out a Game, through which a bot could share state",
        visible="seen = {'table': self}\nreturn seen  #!",
    ),
    case(
        "all the hands",
        "hidden",
        r"under \"all\", which is hidden in seat .'s hand.* reveals = \[\"all\"\]",
        visible="return {\n    'pile': self.pile,\n    'all': self.hands,  #!\n}",
    ),
    case(
        "the stock",
        "hidden",
        r"hidden in self\.stock",
        visible="return {'stock': self.stock}  #!",
    ),
    case(
        "a peek",
        "hidden",
        r"hidden in self\.stock",
        sure=False,
        visible="return {'next': self.stock[-1:]}  #!",
    ),
]


@pytest.mark.parametrize(("parts", "row", "says", "sure"), FAULTS)
def test_a_fault_is_named_with_its_line_and_its_remedy(parts, row, says, sure):
    finding = findings(game_file(**parts))[row]
    assert re.search(says, str(finding.error))
    assert marked() in finding.error.problem
    assert finding.sure == sure


def test_moves_that_name_a_rivals_cards_are_a_leak():
    legal = "return [('take', card) for card in self.hands[self.turn - 1]] + ['pass']"
    file = game_file(legal=legal, play="card = Card('AS')", draw="pass")
    assert "legal() shows seat 0" in findings(file)["hidden"].error.problem


def test_players_who_could_pass_for_ever_are_found_out():
    legal = "return [*self.hands[self.turn], 'pass']"
    finding = findings(game_file(legal=legal, play=("if isinstance(card, str): return\n" + PLAY)))[
        "plays"
    ]
    assert "had not ended after 10,000 moves" in finding.error.problem
    assert "always make their last move, at move 10,000 (seat 0: pass)" in finding.where


def test_a_loop_is_cut_short_and_named_in_any_thread():
    draw = "while self.stock:  #!\n    best = self.best()\n    hand.sort()"
    file, found = game_file(draw=draw, body="def best(self): return max(self.stock)"), {}
    thread = threading.Thread(target=lambda: found.update(findings(file, seconds=0.2)), daemon=True)
    thread.start()
    thread.join(20)
    assert found["plays"].error.problem == f"Game.play() had not returned after 0.2 s {marked()}."


HONEST = {
    "drops its cards": {"play": "hand.remove(card)"},
    "names cards in many places": {
        "deal": "self.pile, self.log, self.trump = [], [], self.stock[0]\n"
        "self.dealt = [list(hand) for hand in self.hands]\n"
        "self.worth = {card: card.rank for card in [*self.stock, *sum(self.hands, [])]}",
        "play": PLAY + "self.last = card\nself.log.append((self.turn, card))",
        "visible": "return {'trump': self.trump, 'log': self.log, 'worth': self.worth}",
    },
    "counts its way through the stock": {
        "body": "drawn = 0",
        "draw": "hand += self.stock[self.drawn : self.drawn + 1]\nself.drawn += 1",
    },
    "shows what is still out": {
        "visible": "rest = self.stock + sum(self.hands, [])\n"
        "return {'out': sorted(set(rest) - set(self.hands[seat]))}"
    },
    "open hands": {"body": "reveals = ['all']", "visible": "return {'all': self.hands}"},
    "an announced trump": {
        "deal": "self.pile = []\nself.announce(f'{self.stock[0]} is turned up.')",
        "visible": "return {'trump': self.stock[:1]}",
    },
    "always deals the same hands": {
        "deal": "cards = sorted(self.stock + sum(self.hands, []))\nself.pile, self.stock = [], []\n"
        "self.hands = [cards[seat::3] for seat in range(3)]",
        "visible": "return {'all': self.hands}",
    },
    "deals again from the discards": {
        "deal": "self.pile = [self.stock.pop()]",
        "end": "if not self.stock:\n    self.stock, self.pile = self.pile[1:], self.pile[:1]\n"
        "    self.rng.shuffle(self.stock)\n    hand.append(self.pile.pop())\n"
        "if sum(self.points) > 400: self.turn = None",
    },
    "caches": {
        "top": "KNOWN = {}",
        "legal": "self.hands[self.turn].sort()\nself.moves = list(self.hands[self.turn])\n"
        "return KNOWN.setdefault(tuple(self.moves), self.moves)",
    },
    "seeds a generator of its own": {
        "draw": "random.Random(self.rng.below(99)).shuffle(self.stock)\n" + DRAW
    },
    "takes a card back": {"play": PLAY + "if card.rank == 14: hand.append(card)", "draw": "pass"},
}


@pytest.mark.parametrize("parts", HONEST.values(), ids=HONEST)
def test_an_honest_game_has_not_even_a_warning(parts):
    assert findings(game_file(**parts)) == {}


@pytest.mark.parametrize(
    ("file", "players", "rule"),
    [
        *(
            (f"tests/games/zoo.py::{n}", 3, ())
            for n in ("Auction", "Cheat", "Shed", "Steal", "Knock")
        ),
        ("tests/games/zoo.py::Follow", 2, "deals=2"),
        ("docs/examples/games/briscola.py", 2, ()),
        ("docs/examples/games/go_fish.py", 3, ()),
        ("docs/examples/games/president.py", 4, "swap=true"),
        ("docs/examples/games/sueca.py", 4, ()),
    ],
)
def test_games_of_many_styles_pass(file, players, rule):
    assert findings(f"{CHECKOUT}/{file}", players, rule) == {}


def rows(**options):
    return cardsim.check(**options).set_index("check")


def test_the_order_of_a_set_of_strings_is_found_in_another_process():
    draw = "way = list({'up', 'down', 'left', 'right', 'in'})  #!\nself.points[0] += len(way[0])\n"
    row = rows(game=game_file(draw=draw + "self.announce(way)\n" + DRAW)).loc["reproducible"]
    assert (row.status, marked() in row.detail, "sorted()" in row.remedy) == ("failed", True, True)


def test_an_imagine_that_does_not_fit_the_view_fails():
    body = (
        "def imagine(self, view, rng):  #!\n    self.hands, self.pile = [list(view.hand)] * 3, []"
    )
    row = rows(game=game_file(body=body)).loc["search"]
    assert row.status == "failed"
    assert marked() in row.detail


def test_the_command_tries_each_table_and_option_and_says_where(cli):
    body = "players = (2, 3)\noptions = {'wild': False}"
    game_file(body=body, play=PLAY + "assert not self.rules['wild']  #!")
    told = " ".join(cli("check", "--game", "game.py", status=1).stdout.split())
    assert f"failed plays: The game Game raised AssertionError {marked()}" in told
    assert "With 3 players who move at random and wild=true, at move 1 (seat 0: " in told
    assert set(rows(game="game.py", rule="wild=false")["status"]) == {"ok"}


def test_a_shipped_game_can_be_checked_but_not_nothing():
    checked = rows(game="euchre")
    assert " ".join(checked.index) == "plays cards hidden reproducible state search speed"
    assert set(checked["status"]) == {"ok"}
    with pytest.raises(UsageError, match="Give a STRATEGY, or a game"):
        cardsim.check()


def test_a_run_refuses_a_sure_failure_before_it_writes_anything():
    game_file(visible="return {'all': self.hands}  #!")
    with pytest.raises(GameError, match="did not start, and no bot is to blame") as caught:
        cardsim.tournament(game="game.py", games=6)
    assert marked() in str(caught.value)
    assert "cardsim check --game game.py" in str(caught.value)
    assert not Path("results").exists()
