"""Passing, bidding, calling and matches, as a tournament's bots meet them."""

import json
import sys
from pathlib import Path

import pytest
from bots import csv_bytes, record, write

import cardsim

RULES = {
    "hearts": "to=30",
    "spades": "to=100",
    "oh-hell": "to=25",
    "euchre": "to=4,stick=false",
}

# Its choices turn on the whole view, so any loss on the way to its process changes the game.
READER = """
import zlib
from cardsim import TrickPlayer, TrickView

NAMES = [name for name in dir(TrickView) if name[0] != "_" and name not in ("rng", "voids")]
NAMES = [name for name in NAMES if not callable(getattr(TrickView, name))]

class Reader(TrickPlayer):
    def number(self, view):
        seen = [getattr(view, name) for name in NAMES] + list(map(sorted, view.voids))
        return zlib.crc32(repr(seen).encode()) + view.rng.randrange(2)

    def lead(self, view):
        return view.moves[self.number(view) % len(view.moves)]

    def give(self, view):
        return view.legal.to_list()[self.number(view) % 10 :][:3]

    follow = discard = bid = call = bury = go_alone = lead
"""

FIRST = """
from cardsim import *

class First(TrickPlayer):
    def lead(self, view):
        return view.moves[0] if view.decision != "call" else view.moves[-1]

    def give(self, view):
        return view.legal.to_list()[:3]

    follow = discard = bid = call = bury = go_alone = lead
"""

PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    open("log", "a").write(line)
    if message["type"] == "hello":
        reply = {"protocol": 1}
    elif message["decision"] == "give":
        reply = {"move": message["legal"][:3]}
    else:
        reply = {"move": message["legal"][-(message["decision"] == "call")]}
    print(json.dumps(reply), flush=True)
"""


WRONG = {
    "hearts": [
        ("give", "view.legal.to_list()[:2]"),
        ("give", "view.legal.to_list()[:4]"),
        ("give", "[view.legal[0]] * 3"),
        ("give", "view.legal[0]"),
        ("give", "view.unseen.to_list()[:3]"),
        ("give", "[str(card) for card in view.legal][:3]"),
        ("give", "iter(view.legal.lowest, None)"),
        ("give", "None"),
    ],
    "spades": [
        ("bid", "'1'"),
        ("bid", "True"),
        ("bid", "1.0"),
        ("bid", "14"),
        ("bid", "-1"),
        ("bid", "view.hand[0]"),
        ("bid", "2**64 + 1"),
    ],
    "euchre": [
        ("call", "False"),
        ("call", "view.turned"),
        ("call", "next(suit for suit in Suit if suit not in view.moves)"),
        ("bury", "view.turned"),
        ("go_alone", "1"),
        ("go_alone", "None"),
    ],
}
RIGHT = {
    "hearts": [("give", f"{kind}(view.legal.to_list()[:3])") for kind in ("set", "iter", "Cards")],
    "spades": [("bid", "0")],
    "euchre": [("go_alone", "True")],
}


def answering(label, decision, answer):
    method = f"    def {decision}(self, view):\n        return {answer}\n"
    return f"{label}=" + write(f"{label}.py", FIRST + method)


@pytest.mark.parametrize("game", WRONG)
def test_a_wrong_answer_is_illegal_and_its_side_cannot_win(game):
    wrong = {f"wrong{number}": each for number, each in enumerate(WRONG[game])}
    right = {f"right{number}": each for number, each in enumerate(RIGHT[game])}
    line_up = [answering(label, *each) for label, each in (wrong | right).items()]
    bare = write("bare.py", "import cardsim\nclass Bare(cardsim.TrickPlayer): pass\n")
    options = {"game": game, "games": 8, "seed": 1, "workers": 1, "on_fault": "forfeit"}
    options["rule"] = "pass=left" if game == "hearts" else ()
    run = cardsim.tournament([*line_up, bare], against="random", **options)
    assert set(run.faults["kind"]) == {"illegal"}
    assert set(run.faults["strategy"]) == set(wrong)
    for fault in run.faults.itertuples():
        assert wrong[fault.strategy][0] in fault.cause
        winners = str(run.games.loc[fault.game, "winners"]).split("|")
        assert str(fault.seat) not in winners
        assert game == "hearts" or str(fault.seat ^ 2) not in winners


@pytest.mark.parametrize("game", ["hearts", "spades", "euchre"])
@pytest.mark.slow
def test_isolation_changes_no_byte(game):
    wrong = {"hearts": "give", "spades": "bid", "euchre": "go_alone"}[game]
    line_up = [write("reader.py", READER), answering("bad", wrong, "[view.hand[0]]"), "random"]
    options = {"game": game, "rule": RULES[game], "games": 6, "seed": 1, "on_fault": "forfeit"}
    here, apart = (
        cardsim.tournament(line_up, isolate=isolate, workers=1, **options)
        for isolate in (False, True)
    )
    assert csv_bytes(here.folder) == csv_bytes(apart.folder)
    assert set(here.faults["strategy"]) == {"bad"}


@pytest.mark.parametrize("game", ["hearts", "oh-hell", "euchre"])
def test_a_program_plays_as_a_class_does_and_is_told_no_secret(game):
    program = f'exec:"{sys.executable}" {write("program.py", PROGRAM)}'
    options = {"game": game, "rule": RULES[game], "games": 4, "seed": 1, "workers": 1}
    run = cardsim.tournament([program, write("first.py", FIRST)], against="random", **options)
    scores = run.games.filter(like="score").to_numpy().tolist()
    assert sorted(scores)[::2] == sorted(scores)[1::2]
    assert len(scores) == 8
    messages = [json.loads(line) for line in Path("log").read_text().splitlines()]
    moves = {move for message in messages for _, move in message.get("history", [])}
    secrets = {move for move in moves if move.startswith(("give", "bury"))}
    assert secrets == {"hearts": {"give:?"}, "euchre": {"bury:?"}}.get(game, set())


def test_a_hang_late_in_a_match_is_blamed_on_its_seat_and_reproduced():
    hang = "while view.seat == 2 and min(view.scores) > 30 and not view.tricks_won[0]: pass"
    late = write(
        "late.py",
        f"{FIRST}\n    def lead(self, view):\n        {hang}\n        return view.legal[0]\n",
    )
    options = {"game": "whist", "rule": "to=60", "games": 1, "seed": 1, "move_time": 0.3}
    run = cardsim.tournament([late], on_fault="forfeit", workers=1, **options)
    (incident,) = record(run.folder)["incidents"]
    assert (incident["kind"], incident["seat"]) == ("timeout", 2)
    assert incident["step"] > 2 * 254
    assert run.games["winners"].tolist() == ["1|3"]
    assert cardsim.reproduce(run)["matches"].all()


class Overbidder(cardsim.SpadesPlayer):
    def bid(self, view):
        return 14


def test_what_a_forfeit_costs_depends_on_no_classmate():
    options = {"game": "spades", "against": "random", "games": 8, "seed": 1, "on_fault": "forfeit"}
    for line_up in ([Overbidder], [Overbidder, "random"]):
        summary = cardsim.tournament(line_up, **options).summary.set_index("strategy")
        assert summary["mean_margin"]["overbidder"] == -287 - 230


def test_replay_says_where_random_moves_took_over_and_does_not_review_them(cli):
    options = {"game": "spades", "against": "random", "games": 1, "seed": 1, "on_fault": "forfeit"}
    run = cardsim.tournament([Overbidder], **options)
    assert "its moves were made at random" in cli("replay", run.folder, 0).stdout
    assert cardsim.replay(run, 0, review=0)["review"][0] == []


def test_a_bot_that_is_entered_in_another_game_is_told_so_once(caplog):
    cardsim.tournament([Overbidder], games=1, rule=None)
    assert caplog.text.count("it is a SpadesPlayer, and is playing tricks. Add --game spades.") == 1
