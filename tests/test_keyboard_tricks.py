"""Passing, bidding, calling, partners and matches at the keyboard."""

import re

import pytest
from bots import write
from playthrough import random_moves
from test_keyboard import sit  # noqa: F401

import cardsim
from cardsim import Rng, UsageError
from cardsim.core.rng import Streams
from cardsim.core.words import Slip, by_suit
from cardsim.games import GAMES, game_of

FOUR_PEOPLE = ["4", "Ann", "Bob", "Cy", "Di"]
PERSISTENT = ["1", "Ann", *[*map(str, range(1, 14)), "c", "d", "n"] * 40]


def view_after(name, *moves, **rule):
    game = GAMES[name]
    position = game.deal(game.size(4, rule=rule), Rng(1))
    for move in moves:
        position.play(position.moves[0] if move is ... else move)
    return position.view(Rng(0))


def read(typed, view):
    return " ".join(map(str, game_of(view).words.read_typed(typed, view, [])))


GIVING = view_after("hearts", **{"pass": "left"})
CALLING, CALLED = view_after("euchre"), view_after("euchre").turned.suit
ALONE = view_after("euchre", CALLED, ...)


def test_cards_to_give_may_be_named_in_any_way():
    a, b, c, *_ = by_suit(GIVING.hand)
    words = f"{str(c)[0]} of {c.suit.name}"
    for typed in [
        "1 2 3",
        "1,2, 3.",
        f"pass {a} {b} {c}",
        f"1, {' '.join(str(b))} and the {words}",
    ]:
        assert read(typed, GIVING) == f"give:{a} give:{b} give:{c}"
    assert read("2", GIVING) == f"give:{b}"


@pytest.mark.parametrize(
    ("view", "move", "spellings"),
    [
        (view_after("spades"), "bid:3", ["3", "03", "three", "Bid 3"]),
        (view_after("spades"), "bid:0", ["0", "nil"]),
        (CALLING, f"call:{CALLED}", [str(CALLED), CALLED.name, "y", "order it up"]),
        (CALLING, "pass", ["p", "pass", "no"]),
        (ALONE, "alone", ["y", "alone"]),
        (ALONE, "together", ["n", "together"]),
    ],
)
def test_ways_to_type_what_is_not_a_card(view, move, spellings):
    assert {read(typed, view) for typed in spellings} == {move}


@pytest.mark.parametrize(
    ("view", "typed", "reason"),
    [
        (GIVING, "1 2 3 4", "only 3 cards"),
        (GIVING, "1 1 2", "twice"),
        (GIVING, "1 2 14", "No card has that number"),
        (view_after("spades", 10, 1), "4", "Partners may not bid more .* from 0 to 3"),
        (view_after("spades"), "qs", "a number of tricks"),
        (view_after("oh-hell", 1, 2, 3), "4", "The dealer may not .* but not 4"),
        (view_after("euchre", *["pass"] * 4), str(CALLED), "cannot be called"),
        (view_after("euchre", *["pass"] * 7), "pass", "the dealer must call"),
        (view_after("euchre", CALLED), str(CALLING.turned), "You must keep"),
        (view_after("hearts", **{"pass": "none"}), "9", "The first lead must be 2C"),
        (ALONE, "1", "y or n"),
    ],
)
def test_a_refusal_gives_the_rule(view, typed, reason):
    with pytest.raises(Slip) as slip:
        read(typed, view)
    assert re.search(reason, "".join(map(str, slip.value.line)))


@pytest.mark.parametrize(
    ("name", "rule"),
    [("hearts", "pass=left"), ("spades", ()), ("whist", ()), ("oh-hell", ()), ("euchre", "to=3")],
)
def test_four_people_play_to_the_end(sit, name, rule):  # noqa: F811
    game = GAMES[name]
    end = game.deal(game.size(4, rule=rule), Streams(1, "deal").stream(0))
    list(random_moves(end, 1))
    lines = [line for _, move in end.history for line in ["", "9" * 5000, str(move)]]
    sitting, out = sit(FOUR_PEOPLE + lines, game=name, rule=rule)
    assert (sitting.history, sitting.winners) == (end.history, end.winners)
    assert "You draw" not in out


@pytest.mark.parametrize("trust", [True, False])
def test_one_bot_picks_its_game_fills_the_table_and_gives_three_cards(sit, trust):  # noqa: F811
    code = "class Top(cardsim.HeartsPlayer):\n def give(self, view): return list(view.hand)[-3:]"
    write("class/top.py", f"import cardsim\n{code}")
    sitting, out = sit(PERSISTENT, "class", rule="pass=left", trust=trust)
    assert (len(set(sitting.names)), sum(sitting.scores)) in [(4, 26), (4, 78)]
    start = GAMES["hearts"].deal(GAMES["hearts"].size(4), Streams(1, "deal").stream(0))
    given = [move.value for seat, move in sitting.history[:12] if seat == 1]
    assert given == list(start.hands[1])[-3:]
    assert not set(map(str, given)) & set(re.findall(r"\w+", out.split("Trick so far")[0]))


def test_bots_make_up_a_table_and_a_hint_is_in_points(sit):  # noqa: F811
    sitting, out = sit(["1", "Ann", "hint"], game="euchre")
    assert f"Ann and {sitting.names[2]} play against {sitting.names[1]} and " in out
    assert re.search(r"Expected points .*: .* \d\.\d \([+-]\d\.\d\)", out)


def test_a_wrong_rule_is_refused_before_any_question():
    with pytest.raises(UsageError, match="It has: to="):
        cardsim.play(game="whist", rule="jack=true")
