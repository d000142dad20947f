"""Bots in processes of their own: `exec:` and --isolate."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from bots import CHECKOUT, bot, csv_bytes, is_gone, wait_until, write

import cardsim
from cardsim.bots.remote.protocol import split_command

PROGRAM = """
import json, os, subprocess, sys, time
open("pids", "a").write(f"{{os.getpid()}} ")
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({{"protocol": {version}}}), flush=True)
        continue
    {action}
    print(json.dumps({{"move": message["legal"][0]}}), flush=True)
"""


def program(action="pass", version=1):
    write("program.py", PROGRAM.format(action=action, version=version))
    return f'exec:"{sys.executable}" program.py'


def all_have_ended():
    return wait_until(lambda: all(is_gone(int(pid)) for pid in Path("pids").read_text().split()))


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("game", ["tricks", "crazy-eights"])
@pytest.mark.slow
def test_the_javascript_example(cli, game):
    shutil.copy(CHECKOUT / "docs" / "examples" / "bot.js", ".")
    twin = ["cheapest-win"] * (game == "tricks")
    run = cardsim.tournament(["exec:node bot.js", *twin], against="default", game=game, games=60)
    assert run.summary["mean_score"].nunique() == 1
    assert "bot" in set(run.summary["strategy"])
    assert run.reproducible
    cli("replay", run.folder, 0)


@pytest.mark.parametrize(
    ("action", "kind", "cause"),
    [
        ("print('thinking...')", "protocol", "'thinking...', not a JSON object"),
        ("os.write(1, b'\\xff\\n')", "protocol", "not a JSON object"),
        ("print('{}')", "protocol", "answer like"),
        ("while True: print('x' * 999, end='')", "protocol", "over 65,536 bytes"),
        ("time.sleep(99)", "timeout", "took over"),
        ("os.close(1); time.sleep(99)", "protocol", "closed its standard output"),
        ("sys.exit(5)", "protocol", "status 5"),
        ("message['legal'] = ['ZZ']", "illegal", "'ZZ'"),
        ('print(\'{"error": "no idea"}\', flush=True); continue', "exception", "no idea"),
    ],
)
@pytest.mark.slow
def test_a_program_that_misbehaves_forfeits_and_is_ended(action, kind, cause):
    line_up = [program(action), "highest-card"]
    run = cardsim.tournament(line_up, players=2, games=5, on_fault="forfeit", move_time=0.5)
    assert run.faults["kind"][0] == kind
    assert cause in run.faults["cause"][0]
    assert run.summary["win_rate"].tolist() == [1, 0]
    assert all_have_ended()


def test_a_crash_shows_the_programs_last_words():
    with pytest.raises(cardsim.BotFault, match=r"(?s)status 1.*ZeroDivisionError"):
        cardsim.tournament([program("1 / 0")], games=4)


def test_another_version_of_the_protocol_is_refused():
    with pytest.raises(cardsim.UsageError, match="protocol 2"):
        cardsim.tournament([program(version=2)])


def test_replies_may_be_written_as_on_windows():
    reply = "'\\ufeff' + json.dumps({'move': message['legal'][0].lower()}) + '\\r\\n'"
    run = cardsim.tournament([program(f"os.write(1, ({reply}).encode()); continue")], games=2)
    assert run.faults.empty


def test_no_process_outlives_the_run():
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']).pid"
    action = f"message['new_game'] and open('pids', 'a').write(str({child}) + ' ')"
    cardsim.tournament([program(action)], players=2, games=1)
    assert all_have_ended()


def test_a_program_with_several_seats_sees_one_hand_in_each_process():
    log = "open('log', 'a').write(json.dumps([os.getpid(), message['seat']]) + '\\n')"
    cardsim.tournament([program(log)], games=1, workers=1)
    seen = {tuple(json.loads(line)) for line in Path("log").read_text().splitlines()}
    assert len(seen) == len({pid for pid, _ in seen})


@pytest.mark.parametrize(
    ("game", "parent"),
    [
        ("tricks", "tricks.card_counter import CardCounter"),
        ("tricks", "tricks.random_follow import RandomFollow"),
        ("crazy-eights", "crazy_eights.blocker import Blocker"),
        ("crazy-eights", "crazy_eights.save_eights import SaveEights"),
    ],
)
@pytest.mark.slow
def test_isolation_changes_no_result(game, parent):
    write("b.py", f"from cardsim.strategies.{parent} as Parent\nclass Child(Parent): pass")
    plain, isolated = (
        cardsim.tournament(["b.py", "long-suit"], game=game, games=12, seed=1, isolate=isolate)
        for isolate in (False, True)
    )
    assert csv_bytes(plain.folder) == csv_bytes(isolated.folder)


def test_an_isolated_bot_finds_no_position_and_cannot_patch_others():
    top = """
    import gc
    from cardsim.core.position import Position
    from cardsim.strategies.tricks.highest_card import HighestCard
    HighestCard.lead = None
    """
    body = """
    frame = sys._getframe()
    while frame := frame.f_back:
        assert not any(isinstance(each, Position) for each in frame.f_locals.values())
    return view.legal.lowest()
    """
    run = cardsim.tournament([bot("spy.py", body, top=top), "highest-card"], games=8, isolate=True)
    assert run.faults.empty


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("1 / 0", r"(?s)ZeroDivisionError.*b\.py.*1 / 0"),
        ("pass", "return missing"),
        ("os._exit(4)", "status 4"),
    ],
)
def test_an_isolated_bots_faults_read_like_any_others(body, message):
    with pytest.raises(cardsim.BotFault, match=message):
        cardsim.tournament([bot("b.py", body)], games=4, isolate=True)


@pytest.mark.parametrize(
    ("stray", "lost"),
    [
        ('print(\'{"error": "oops"}\')', True),
        ("print('thinking...')", True),
        ("print(json.dumps({'move': message['legal'][0]}))", True),
        (
            "print(json.dumps({'move': message['legal'][0], 'error': None}), flush=True); continue",
            0,
        ),
    ],
)
@pytest.mark.slow
def test_a_stray_line_costs_one_game_at_most(stray, lost):
    entered = program(f"if message['new_game'] and '2C' in message['hand']: {stray}")
    options = {"against": "long-suit", "players": 2, "games": 12, "seed": 1}
    run = cardsim.tournament(entered, on_fault="forfeit", **options)
    # It holds the two of clubs in one rotation of each deal.
    assert len(run.faults) == 6 * lost
    assert run.summary["status"].tolist() == ["ok"]


def test_a_command_is_split_as_each_system_would():
    windows = r"""python C:\Users\O'Brien\bot.py "C:\My Bots\w.txt" #1"""
    words = ["python", r"C:\Users\O'Brien\bot.py", r"C:\My Bots\w.txt", "#1"]
    assert split_command(windows, windows=True) == words
    assert split_command(r"node 'a b.js' c\ d", windows=False) == ["node", "a b.js", "c d"]
