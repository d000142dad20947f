"""Views as numbers and moves as actions, checked against what a view tells a bot."""

import hashlib
import random
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from bots import CHECKOUT
from hypothesis import given, settings
from hypothesis import strategies as st
from playthrough import deal, disguised, label, random_moves, some_steps, tables

import cardsim
from cardsim import Card, Cards, GameError, Rng, Rules, Said, Suit, UsageError
from cardsim.games import GAMES, find_game
from cardsim.games.custom.encoding import survey

ZOO = CHECKOUT / "tests" / "games" / "zoo.py"
EXAMPLES = CHECKOUT / "docs" / "examples" / "games"
TABLES = [(game, size) for game in GAMES.values() for size in tables(game)]


@pytest.fixture
def short_survey(monkeypatch):
    monkeypatch.setattr(survey, "MOST_GAMES", 12)


def parts_of(encoding, view):
    observation, _ = encoding.encode(view)
    return {name: observation[part] for name, part in encoding.fields.items()}


def cards_in(cells):
    return Cards([Card(n % 52 // 4 + 2, n % 4) for n in np.flatnonzero(cells).tolist()])


def marked(cells):
    return np.flatnonzero(cells).tolist()


def from_viewer(view, values):
    return [*values[view.seat :], *values[: view.seat]]


def choices(position, seed):
    """Plays any game at random, and yields the view of each decision that has a choice."""
    luck = Rng(seed)
    while not position.over:
        if len(position.moves) > 1:
            yield position.view(luck)
        position.play(luck.choice(position.moves))


def check_actions(encoding, view):
    observation, mask = encoding.encode(view)
    assert observation.dtype == np.float32
    assert np.abs(observation).max() <= 1
    actions = [encoding.action(view, move) for move in view.moves]
    assert sorted(actions) == marked(mask)
    assert [repr(encoding.move(view, each)) for each in actions] == list(map(repr, view.moves))
    return actions


def check_tricks(view, parts):
    def place(seat):
        return [] if seat is None else [(seat - view.seat) % view.players]

    plays = view.decision in ("lead", "follow", "discard")
    sets = {
        "trick": Cards(view.trick),
        "winning": Cards(view.winning),
        "winners": view.winners if view.trick else Cards(),
        "put_away": view.given | Cards(view.buried),
        "received": view.received,
        "turned": Cards(view.turned),
        "table": view.table if view.turned is None else Cards(),
    }
    assert {name: cards_in(parts.get(name, [])) for name in sets} == sets
    decisions = ["lead", "follow", "discard", "bid", "give", "bury", "call", "go_alone"]
    voids, bids = from_viewer(view, view.voids), from_viewer(view, view.bids)
    width = len(parts.get("bids", [])) // view.players
    ones = {
        "decision": [decisions.index(view.decision)],
        "lead_suit": [] if view.lead_suit is None else [view.lead_suit],
        "trump": [] if view.trump is None else [view.trump],
        "voids": sorted(4 * n + suit for n, suits in enumerate(voids) for suit in suits),
        "bids": [width * n + bid for n, bid in enumerate(bids) if bid is not None],
        "to_play": [view.to_play] * plays,
        "passing": [view.passing] * bool(view.passing),
        **{name: place(getattr(view, name)) for name in ("dealer", "taker", "caller", "resting")},
    }
    assert {name: marked(parts.get(name, [])) for name in ones} == ones
    target = view.rules["to"] or 100
    scores = [score / (abs(score) + target) for score in from_viewer(view, view.scores)]
    assert parts["scores"] == pytest.approx(scores, abs=1e-6)
    if view.game == "hearts":
        assert parts["tricks_won"] * (52 // view.players) == pytest.approx(
            from_viewer(view, view.tricks_won), abs=1e-4
        )
        most = 36 if view.rules["jack"] else 26
        assert parts["points"] * most == pytest.approx(from_viewer(view, view.points), abs=1e-4)
    passes = [place(seat)[0] for seat, move in view.history if move is cardsim.PASS]
    declined = sorted(2 * seat + n // view.players for n, seat in enumerate(passes))
    assert marked(parts.get("declined", [])) == declined


def check_eights(view, parts):
    assert cards_in(parts["top"]) == Cards(view.top)
    assert marked(parts["suit"]) == [view.suit] * (view.decision == "play")
    assert parts["reversed"][0] == (view.direction < 0)
    pack = 52 * view.decks
    assert len(cards_in(parts["pile"])) == pack - 1 - sum(view.hand_sizes) - view.stock_size
    assert parts["hand_sizes"] * pack == pytest.approx(from_viewer(view, view.hand_sizes), abs=1e-4)
    assert parts["stock_size"][0] * pack == pytest.approx(view.stock_size, abs=1e-4)
    lacks = enumerate(from_viewer(view, view.drew_on))
    assert marked(parts["drew_on"]) == [4 * n + suit for n, suit in lacks if suit is not None]


@pytest.mark.parametrize(("game", "size"), TABLES, ids=[label(*table) for table in TABLES])
def test_the_fields_say_what_the_view_says(game, size):
    encoding, position = game.encoding(game.size(**size)), deal(game, seed=3, **size)
    for step, _ in enumerate(some_steps(position, 3)):
        if step % 3 and position.kind == 0:
            continue
        view = position.view(Rng(0))
        assert game.encoding(view) is encoding
        parts = parts_of(encoding, view)
        assert (cards_in(parts["hand"]), cards_in(parts["unseen"])) == (view.hand, view.unseen)
        played = [set() for _ in range(view.players)]
        for seat, move in view.history:
            played[seat] |= {move} if isinstance(move, Card) else set()
        rows = parts["played"].reshape(-1, 52)
        assert [set(cards_in(row)) for row in rows] == from_viewer(view, played)
        (check_eights if game.name == "crazy-eights" else check_tricks)(view, parts)
        check_actions(encoding, view)


@settings(max_examples=120)
@given(st.sampled_from(TABLES), st.integers(0, 10**6), st.integers(0, 70))
def test_hidden_cards_never_change_it(table, seed, moves):
    game, size = table
    position, before = deal(game, seed=seed, **size), None
    for _ in islice(random_moves(position, seed), moves + 1):
        before = position.copy()
    view, twin = before.view(Rng(1)), disguised(before, random.Random(seed)).view(Rng(2))
    np.testing.assert_equal(game.encoding(view).encode(view), game.encoding(twin).encode(twin))


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(0, 30))
def test_nor_in_a_game_of_ones_own(seed, moves):
    game = find_game(EXAMPLES / "briscola.py")
    position = deal(game, 2, seed)
    for _ in islice(choices(position, seed), moves):
        pass
    twin, other = position.copy(), 1 - position.turn
    state = twin.own_state()
    hidden = [*state.hands[other], *state.stock[1:]]
    random.Random(seed).shuffle(hidden)
    state.hands[other], state.stock[1:] = cardsim.Hand(hidden[:3]), hidden[3:]
    encoding = game.encoding(game.size(2))
    np.testing.assert_equal(*(encoding.encode(each.view(Rng(0))) for each in (position, twin)))


def digest(game):
    """Of everything in one game's rows."""
    game = find_game(game)
    encoding, position, sha = game.encoding(game.size(4)), deal(game, seed=5), hashlib.sha256()
    for view in choices(position, 5):
        sha.update(b"".join(each.tobytes() for each in encoding.encode(view)))
    return f"{encoding.size} {encoding.actions} {encoding.signature} {sha.hexdigest()[:8]}"


PINNED = {
    "tricks": "521 52 9c0637fc22ba e0817455",
    "crazy-eights": "600 58 29d02f17daf5 1465fdd9",
    "hearts": "633 52 eed852f483c8 4c478bca",
    "spades": "581 66 4fee4f238a3d c9bc46b7",
    "whist": "573 52 e3e643bdc51f 4e6e254e",
    "oh-hell": "621 63 61f46c390641 40cecb19",
    "euchre": "641 59 ff94ff7e1324 767d16c8",
    "sueca.py": "577 52 393702944425 69a52c28",
    "president.py": "1110 211 a5da020d7f59 babce25f",
}


@pytest.mark.parametrize("name", PINNED)
def test_version_1_stays_as_it_is(name):
    """Models depend on these. If one must change, raise VERSION in cardsim/core/encoding.py."""
    assert digest(EXAMPLES / name if name.endswith(".py") else name) == PINNED[name]


def test_a_users_game_is_the_same_in_a_process_with_other_hashes_and_no_numpy():
    script = (
        "import sys; from cardsim.games import find_game; game = find_game(sys.argv[1]);"
        "print(game.encoding(game.size(4)).signature, 'numpy' in sys.modules)"
    )
    words = [sys.executable, "-I", "-c", script, str(EXAMPLES / "president.py")]
    printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [PINNED["president.py"].split()[2], "False"]


def test_a_match_and_a_single_deal_share_an_encoding():
    signatures = [cardsim.encoding("hearts", rule=rule).signature for rule in ((), "to=100")]
    assert signatures[0] == signatures[1] != cardsim.encoding("hearts", players=3).signature


def test_a_pass_is_three_actions():
    position = deal(GAMES["hearts"], rule="pass=left")
    encoding, seat = cardsim.encoding("hearts"), position.turn
    view = position.view(Rng(0))
    with pytest.raises(UsageError, match="not one of view"):
        encoding.action(view, view.hand[:3])
    for card in view.hand[:3]:
        assert position.turn == seat
        position.play(move := encoding.move(position.view(Rng(0)), card.number))
        assert move == Said("give", card)
    assert position.turn != seat


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (0, r"Action 0 \(2C\) is not legal here\. Choose one that the mask allows: 52 \(bid:0\), "),
        *[(each, "a whole number below 66") for each in (66, -1, 2**70, 52.0, "52", None, True)],
    ],
)
def test_an_illegal_action_is_explained(action, message):
    with pytest.raises(UsageError, match=message):
        cardsim.encoding("spades").move(deal(GAMES["spades"]).view(Rng(0)), action)


def test_a_row_can_be_written_again():
    encoding = cardsim.encoding("hearts")
    buffers, views = encoding.buffers(3), [deal(GAMES["hearts"], 4, n).view(Rng(0)) for n in (1, 2)]
    for view in views:
        encoding.write(view, *buffers, 1)
    for array, row in zip(encoding.arrays(*buffers), encoding.encode(views[1]), strict=True):
        np.testing.assert_equal(array, [0 * row, row, 0 * row])
    with pytest.raises(IndexError):
        encoding.write(views[0], *buffers, 3)


@pytest.mark.parametrize(("name", "players"), [("hearts", 3), ("whist", 4), ("crazy-eights", 4)])
def test_a_view_of_another_table_is_refused(name, players):
    with pytest.raises(UsageError, match="another game or table"):
        cardsim.encoding("hearts").encode(deal(GAMES[name], players).view(Rng(0)))


@pytest.mark.usefixtures("short_survey")
@pytest.mark.filterwarnings("ignore:The observation has no place")
@pytest.mark.parametrize("name", ["Follow", "Auction", "Cheat", "Shed", "Steal", "Knock"])
def test_every_move_of_a_users_game_has_an_action_of_its_own(name):
    game = find_game(f"{ZOO}::{name}")
    size, meanings = game.size(game.seats[-1]), {}
    encoding, position = game.encoding(size), game.deal(size, Rng(1))
    for view in islice(choices(position, 1), 40):
        for action, move in zip(check_actions(encoding, view), view.moves, strict=True):
            if not encoding.action_names[action].startswith("other move"):
                assert meanings.setdefault(action, repr(move)) == repr(move)
    assert len(set(encoding.action_names)) == encoding.actions


class Odd(Rules):
    """Moves that look alike, and more that come only after "go" has been chosen twelve times."""

    players = 2
    options = {"rare": 2}  # noqa: RUF012

    def deal(self, deck, rng):
        self.run = 0

    def legal(self):
        if self.run == 12:
            return [f"rare {n}" for n in range(self.options["rare"])]
        return ["go", 2, "2", Card("2C"), "2C", Suit.SPADES if self.run else ("H",)]

    def play(self, move):
        self.run += 1
        self.turn = self.run % 2 if repr(move) == "'go'" else None

    def score(self, seat):
        return 0

    def visible(self, seat):
        return {"run": self.run, "tens": [10, 20], "word": "late" if self.run == 12 else "early"}


def view_of(rules, moves=0, **rule):
    game = find_game(rules)
    position = game.deal(game.size(2, rule=rule), Rng(0))
    for _ in range(moves):
        position.play("go")
    view = position.view(Rng(0))
    return game.encoding(view), view


def test_what_a_game_shows_goes_by_seat_from_the_viewer():
    first, second = (parts_of(*view_of(Odd, moves)) for moves in (0, 1))
    assert [first[f"visible.tens[{n}]"][0] for n in (0, 1)] == pytest.approx([1 / 3, 1 / 2])
    assert [second[f"visible.tens[{n}]"][0] for n in (0, 1)] == pytest.approx([1 / 2, 1 / 3])
    assert (second["visible.word=early"], second["last_move[1]=go"]) == (1, 1)
    assert len(set(check_actions(*view_of(Odd, 1)))) == 6


def test_what_the_survey_missed_is_never_passed_over_in_silence():
    encoding, view = view_of(Odd, 12)
    with pytest.warns(UserWarning, match="no place for all of word='late'.*Define encode"):
        actions = check_actions(encoding, view)
    assert [encoding.action_names[n] for n in actions] == ["other move 1", "other move 2"]
    encoding, view = view_of(Odd, 12, rare=13)
    with pytest.raises(GameError, match=r"rare 12.*Define every_move"):
        encoding.action(view, "rare 0")


class Told(Odd):
    options = {"rare": 2, "bad": ("no", "large", "longer")}  # noqa: RUF012

    def every_move(self):
        return ["go", 2, "2", Card("2C"), "2C", Suit.SPADES, ("H",), "rare 0", "rare 1"]

    def encode(self, view):
        extra = {"no": [], "large": [view.run], "longer": [0] * view.run}[self.options["bad"]]
        return [-view.run / 16, view.word == "late", *extra]


def test_an_author_can_say_more():
    encoding, view = view_of(Told, 12)
    assert (encoding.actions, check_actions(encoding, view)) == (9, [7, 8])
    assert parts_of(encoding, view)["encode"].tolist() == [-0.75, 1]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"rare": 3}, r"every_move\(\) leaves out rare 2"),
        ({"bad": "large"}, r"encode\(\) gave 12.*from -1 to 1"),
        ({"bad": "longer"}, "returned 2 numbers and then 14"),
    ],
)
def test_and_is_held_to_it(rule, message):
    encoding, view = view_of(Told, 12, **rule)
    with pytest.raises(GameError, match=message):
        encoding.encode(view)
