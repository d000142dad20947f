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
    "whist": "to=3",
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


def answering(decision, answer):
    method = f"    def {decision}(self, view):\n        return {answer}\n"
    return "bad=" + write("bad.py", FIRST + method)


@pytest.mark.parametrize("game", RULES)
def test_a_bare_trick_player_plays_a_match_that_replays(game):
    bare = write("bare.py", "import cardsim\nclass Bare(cardsim.TrickPlayer): pass\n")
    run = cardsim.tournament([bare, "random"], game=game, rule=RULES[game], games=4, workers=1)
    assert run.faults.empty
    assert len(cardsim.replay(run, "0-3")) == len(run.games) == 4


@pytest.mark.parametrize(
    ("game", "decision", "answer"),
    [
        ("hearts", "give", "view.legal.to_list()[:2]"),
        ("hearts", "give", "view.legal.to_list()[:4]"),
        ("hearts", "give", "[view.legal[0]] * 3"),
        ("hearts", "give", "view.legal[0]"),
        ("hearts", "give", "view.unseen.to_list()[:3]"),
        ("hearts", "give", "[str(card) for card in view.legal][:3]"),
        ("hearts", "give", "iter(view.legal.lowest, None)"),
        ("hearts", "give", "None"),
        ("spades", "bid", "'1'"),
        ("spades", "bid", "True"),
        ("spades", "bid", "1.0"),
        ("spades", "bid", "14"),
        ("spades", "bid", "-1"),
        ("oh-hell", "bid", "view.hand[0]"),
        ("oh-hell", "bid", "2**64 + 1"),
        ("euchre", "call", "False"),
        ("euchre", "call", "view.turned"),
        ("euchre", "call", "next(suit for suit in Suit if suit not in view.moves)"),
        ("euchre", "bury", "view.turned"),
        ("euchre", "go_alone", "1"),
        ("euchre", "go_alone", "None"),
    ],
)
def test_a_wrong_answer_is_illegal_and_its_side_cannot_win(game, decision, answer):
    options = {"game": game, "games": 4, "seed": 1, "workers": 1, "on_fault": "forfeit"}
    options["rule"] = "pass=left" if game == "hearts" else ()
    run = cardsim.tournament([answering(decision, answer), "random"], **options)
    assert set(run.faults["kind"]) == {"illegal"}
    assert set(run.faults["strategy"]) == {"bad"}
    for fault in run.faults.itertuples():
        assert decision in fault.cause
        winners = run.games.loc[fault.game, "winners"].split("|")
        assert str(fault.seat) not in winners
        assert game not in ("spades", "euchre") or str(fault.seat ^ 2) not in winners


@pytest.mark.parametrize("kind", ["list", "tuple", "set", "iter", "Cards"])
def test_any_collection_of_three_cards_may_be_given(kind):
    options = {"game": "hearts", "rule": "pass=left", "games": 2, "seed": 1, "workers": 1}
    giver = answering("give", f"{kind}(view.legal.to_list()[:3])")
    assert cardsim.tournament([giver], **options).faults.empty


@pytest.mark.parametrize("game", ["hearts", "spades", "euchre"])
def test_isolation_changes_no_byte(game):
    wrong = {"hearts": "give", "spades": "bid", "euchre": "go_alone"}[game]
    line_up = [write("reader.py", READER), answering(wrong, "[view.hand[0]]"), "random"]
    options = {"game": game, "rule": RULES[game], "games": 6, "seed": 1, "on_fault": "forfeit"}
    here, apart = (
        cardsim.tournament(line_up, isolate=isolate, workers=1, **options)
        for isolate in (False, True)
    )
    assert csv_bytes(here.folder) == csv_bytes(apart.folder)
    assert set(here.faults["strategy"]) == {"bad"}


@pytest.mark.parametrize("game", ["hearts", "oh-hell", "euchre"])
def test_a_program_plays_as_a_class_does_and_is_told_no_secret(game):
    program = f'first=exec:"{sys.executable}" {write("program.py", PROGRAM)}'
    options = {"game": game, "rule": RULES[game], "games": 4, "seed": 1, "workers": 1}
    spoken, written = (
        cardsim.tournament([bot, "random"], **options)
        for bot in (program, write("first.py", FIRST))
    )
    assert csv_bytes(spoken.folder) == csv_bytes(written.folder)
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
