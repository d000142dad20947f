"""Keyboard games through a real pseudo-terminal."""

import io
import os
import re
import sys
import time
from itertools import groupby

import pexpect
import pytest
from bots import wait_for_a_prompt
from playthrough import deal, finished

from cardsim.games import GAMES

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals"),
]

PROMPT = r": (\x1b\[0m)?$"
SECOND_SCREEN, FIRST_SCREEN = "\x1b[?1049h", "\x1b[?1049l"


@pytest.fixture
def start():
    """Starts `cardsim play` and types the given lines, each at its prompt."""
    children = []

    def spawn(options, lines, **variables):
        env = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        env |= {"TERM": "xterm", "PYTHONIOENCODING": "utf-8", **variables}
        arguments = ["-P", "-m", "cardsim", "play", "--seed", "1", *options.split()]
        child = pexpect.spawn(sys.executable, arguments, env=env, encoding="utf-8", timeout=60)
        children.append(child)
        child.logfile_read, child.delaybeforesend = io.StringIO(), None
        for line in lines:
            child.expect(PROMPT)
            child.sendline(line)
        return child

    yield spawn
    for child in children:
        child.close(force=True)


def output(child, status=0):
    child.expect(pexpect.EOF)
    assert child.wait() == status
    return child.logfile_read.getvalue()


def cards_in(screen):
    found = re.findall(r"(10|[2-9JQKA])([♣♦♥♠])", screen)
    return {rank.replace("10", "T") + "CDHS"["♣♦♥♠".index(suit)] for rank, suit in found}


@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
def test_each_person_sees_only_their_own_hand(start, game):
    # Each turn ends with a pause, so these are short games.
    position = deal(GAMES[game], 3, seed=6, hand_size=3, decks=1)
    end = finished(position)
    lines, visits = ["3", "Ann", "Bob", "Cy"], []
    for seat, turns in groupby(end.history, key=lambda turn: turn.seat):
        lines.append("")
        held = {str(card) for card in position.hands[seat]}
        for _, move in turns:
            lines += ["queen of herts", str(move).lower()]
            position.play(move)
        others = [hand for other, hand in enumerate(position.hands) if other != seat]
        visits.append((held, {str(card) for hand in others for card in hand}))

    out = output(start(f"--game {game} --seed 6 --hand-size 3 --decks 1", lines))
    pieces = re.split(f"{re.escape(SECOND_SCREEN)}|{re.escape(FIRST_SCREEN)}", out)
    public, private = pieces[::2], pieces[1::2]
    for before, screen, (held, hidden) in zip(public, private, visits, strict=False):
        assert "Pass the keyboard to" in before
        assert not cards_in(before) & (held | hidden)
        assert held <= cards_in(screen)
        assert not cards_in(screen) & hidden
    assert len(private) == len(visits)
    assert str(end.history[0].move) in cards_in(private[1]) or game != "tricks"
    assert re.search("Ann (draws|plays)", private[1]) or game == "tricks"
    assert re.search(r"\x1b\[(1;)?31m\w+[♥♦]", out)
    assert re.search("wins|share the win", public[-1])


@pytest.mark.parametrize(
    "pauses", [[0], [0.2], [0.4] + [0.03] * 30], ids=["ahead", "twice", "held"]
)
def test_keys_pressed_at_the_end_of_a_turn_do_not_open_the_next_hand(start, pauses):
    position = deal(GAMES["tricks"], 2, seed=1, hand_size=4)
    child = start("--game tricks --hand-size 4", ["2", "Ann", "Bob", "", str(position.moves[0])])
    for pause in pauses:
        time.sleep(pause)
        child.sendline("")
    child.send("half a line")
    child.expect("Pass the keyboard to")
    assert child.expect(["Your hand", pexpect.TIMEOUT], timeout=1) == 1
    child.sendline("quit")
    assert output(child).count("Your hand") == 1


def test_one_person_is_never_asked_to_pass_the_keyboard(start):
    out = output(start("--bot blocker", ["1", "Ann", "d", "quit"], PYTHONIOENCODING="ascii"))
    assert "You draw" in out
    assert "Pass the keyboard" not in out
    assert out.isascii()


def test_a_terminal_without_a_second_screen_scrolls_a_hand_away(start):
    lines = ["2", "Ann", "Bob", "", "quit"]
    assert "\r\n" * 24 in output(start("", lines, TERM="dumb")).split("Your hand")[1]


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 0)])
def test_a_control_key_puts_the_hand_away_and_shows_the_seed(start, key, status):
    child = start("", ["2", "Ann", "Bob", ""])
    child.expect("Your hand")
    child.expect(PROMPT)
    wait_for_a_prompt(child.pid)
    child.sendcontrol(key)
    out = output(child, status)
    assert "--seed 1" in out.split(FIRST_SCREEN)[1]
    assert "Traceback" not in out
