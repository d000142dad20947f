"""Bots that go wrong, in real processes."""

import json
import shlex
from pathlib import Path

import pytest
from bots import bot, csv_bytes, is_gone, record, start, wait_until, write
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim.runs.faults import Fault, Ledger

# The first lead, with the two of clubs in hand: in some games, and not in the first.
SOMETIMES = """
if not view.history and "2C" in view.hand:
    {}
return view.legal.lowest()
"""
FAULTS = {
    "raise": ("1 / 0", "exception", "ZeroDivisionError: division by zero (bad.py, line 7)"),
    "card": ("return view.unseen.lowest()", "illegal", "the legal moves were 2C"),
    "none": ("return None", "illegal", "is a return missing?"),
    "text": ("return '2C'", "illegal", "returned '2C'"),
    "exit": ("sys.exit(0)", "exception", "SystemExit"),
    "ctrl-c": ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
    "input": ("input()", "exception", "standard input"),
    "stdin": ("sys.stdin.read()", "exception", "standard input"),
    "recursion": ("return self.lead(view)", "exception", "RecursionError"),
    "_exit": ("os._exit(7)", "crash", "status 7"),
    "loop": ("while True: pass", "timeout", "took over 0.5 s"),
    "c-loop": ("sum(range(10**15))", "timeout", "took over 0.5 s"),
}
OPTIONS = {"games": 200, "seed": 1, "move_time": 0.5}


def line_up(fault):
    return [bot("bad.py", SOMETIMES.format(FAULTS[fault][0]), "Bad"), *["highest-card"] * 3]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_run_and_keeps_the_finished_games(fault):
    with pytest.raises(cardsim.BotFault) as stop:
        cardsim.tournament(line_up(fault), out="run", workers=2, **OPTIONS)
    run = cardsim.load("run")
    game = len(run.games)
    assert game > 0
    assert f"In game {game}, bad (seat " in str(stop.value)
    assert FAULTS[fault][2] in str(stop.value)
    assert f"cardsim replay run {game}" in str(stop.value)
    assert run.partial
    assert run.summary["games"].sum() == 4 * game
    assert Path("run/PARTIAL.txt").exists()


def test_the_traceback_is_the_bots_own_and_the_command_replays_it(cli):
    message = cli("tournament", *line_up("raise"), "--seed", 1, status=1).stderr
    assert message.count('File "') == 1
    assert "1 / 0" in message
    command = next(line for line in message.splitlines() if "cardsim replay" in line)
    replayed = cli(*shlex.split(command.split("cardsim ")[1]), status=1).stdout
    assert "ZeroDivisionError" in replayed


@pytest.mark.parametrize("fault", ["raise", "card", "exit"])
def test_under_forfeit_the_seat_cannot_win_and_the_game_is_finished(fault):
    run = cardsim.tournament(line_up(fault), on_fault="forfeit", **OPTIONS)
    assert len(run.faults) > 3
    assert set(run.faults["kind"]) == {FAULTS[fault][1]}
    for game, seat in zip(run.faults["game"], run.faults["seat"], strict=True):
        row = run.games.loc[game]
        scores = row.filter(like="score").tolist()
        assert sum(scores) == 13
        others = [each for each in range(4) if each != seat]
        best = [each for each in others if scores[each] == max(scores[n] for n in others)]
        assert row["winners"] == "|".join(map(str, best))
        assert (row[f"strategy_{seat}"], row["forfeits"]) == ("bad", str(seat))
    assert run.summary.set_index("strategy")["faults"]["bad"] == len(run.faults)


@pytest.mark.parametrize("fault", ["_exit", "loop"])
@pytest.mark.slow
def test_a_bot_that_keeps_failing_is_retired_the_same_way_on_any_workers(fault):
    options = OPTIONS | {"on_fault": "forfeit"}
    one, three = (cardsim.tournament(line_up(fault), workers=n, **options) for n in (1, 3))
    assert csv_bytes(one.folder) == csv_bytes(three.folder)
    kinds, games = one.faults["kind"].tolist(), one.faults["game"].tolist()
    assert kinds[:4] == [FAULTS[fault][1]] * 3 + ["retired"]
    assert games[3:] == list(range(games[2] + 1, 200))
    assert one.summary["status"].tolist() == ["ok", "retired"]


@pytest.mark.slow
def test_replay_reproduce_and_resume_honour_a_timeout_that_would_not_recur(cli):
    body = SOMETIMES.format("time.sleep(60 * os.path.exists('slow'))")
    Path("slow").touch()
    options = OPTIONS | {"on_fault": "forfeit"}
    run = cardsim.tournament([bot("bad.py", body), "highest-card"], **options)
    Path("slow").unlink()
    game = int(run.faults["game"][0])
    replayed = json.loads(cli("replay", run.folder, game, "--json").stdout)
    assert replayed["faults"][0]["kind"] == "timeout"
    assert replayed["scores"] == run.games.filter(like="score").loc[game].tolist()
    assert cardsim.replay(run, game, retry=True)["faults"][0] == []
    assert cardsim.reproduce(run)["matches"].all()
    assert cardsim.resume(run, games=220).faults.iloc[-1][["game", "kind"]].tolist() == [
        219,
        "retired",
    ]


def test_a_game_in_which_everyone_faults_has_no_winner():
    run = cardsim.tournament([bot("bad.py", "1 / 0")], games=4, on_fault="forfeit")
    assert set(run.games["winners"]) == {""}
    assert run.summary["win_rate"].item() == 0


def test_a_forfeit_in_crazy_eights_passes_the_win_to_the_fewest_cards():
    write(
        "b.py",
        "import cardsim\nclass B(cardsim.EightsPlayer):\n def play(s, v): return cardsim.PASS",
    )
    run = cardsim.tournament(
        ["b.py", "blocker"], game="crazy-eights", players=2, games=40, seed=1, on_fault="forfeit"
    )
    assert run.summary["win_rate"].tolist() == [1, 0]


def test_a_class_in_our_own_process_is_timed_too():
    class Stuck(cardsim.TrickPlayer):
        def lead(self, view):
            while True:
                pass

    with pytest.raises(cardsim.BotFault, match=r"stuck .* took over 0\.2 s"):
        cardsim.tournament([Stuck], games=4, move_time=0.2)


def test_many_slowish_decisions_do_not_add_up_to_a_timeout():
    file = bot("b.py", "time.sleep(0.03)\nreturn view.legal.lowest()")
    assert cardsim.tournament([file], games=1, move_time=0.5).faults.empty


@pytest.mark.parametrize("isolate", [[], ["--isolate"]])
def test_prints_never_spoil_our_output(cli, isolate):
    noise = "print('NOISE ♥'); os.write(1, b'NOISE'); os.write(2, b'NOISE')"
    file = bot("b.py", f"{noise}\nreturn view.legal.lowest()", top=noise)
    done = cli("tournament", file, "--games", 8, *isolate)
    assert "NOISE" not in done.stdout + done.stderr


def test_print_and_breakpoint_work_under_replay(cli):
    body = "print('thinking')\nif os.environ.get('DEBUG'): breakpoint()\nreturn view.legal.lowest()"
    folder = cardsim.tournament([bot("b.py", body)], games=1).folder
    assert "thinking" in cli("replay", folder, 0).stdout
    done = cli("replay", folder, 0, "--json")
    assert json.loads(done.stdout)["game"] == 0
    assert "thinking" in done.stderr
    typed = "p len(view.hand) * 1000\nquit\n"
    assert "13000" in cli("replay", folder, 0, env={"DEBUG": "1"}, input=typed, status=130).stdout


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("calls = []", "calls.append(1)\nreturn view.legal[len(calls) // 3 % len(view.legal)]"),
        ("", "return Card(next(iter({str(card) for card in view.legal})))"),
        ("", "return view.legal[hash(str(time.time_ns())) % len(view.legal)]"),
    ],
)
def test_a_bot_that_does_not_reproduce_is_named(cli, top, body):
    bots = bot("moody.py", body, "Moody", top), bot("steady.py", name="Steady")
    done = cli("tournament", *bots, "default", "--games", 300, "--out", "run")
    assert "Not reproducible, because of moody\n" in done.stdout
    assert "Repeat" not in done.stdout
    assert record("run")["reproducible"] is False
    assert list(record("run")["irreproducible"]) == ["moody"]


@pytest.mark.parametrize("loop", ["loop", "c-loop"])
@pytest.mark.slow
def test_a_killed_run_leaves_no_worker_in_its_endless_loop(loop):
    body = f"open('pid', 'w').write(str(os.getpid()))\n{FAULTS[loop][0]}"
    with start("tournament", bot("b.py", body), "--move-time", 1) as process:
        worker = int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text()))
        process.kill()
    assert wait_until(lambda: is_gone(worker))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 2)), unique=True), st.randoms())
def test_the_ledger_settles_on_the_same_rulings_in_any_order(failures, random):
    """Workers find what would go wrong in any order, and what a retirement voids is found again."""
    incidents = [Fault("crash", "", who + 1, game=game, entrant=who) for game, who in failures]
    ledger = Ledger()
    while news := [
        each
        for each in incidents
        if each not in ledger.incidents and each.game < ledger.retirements().get(each.entrant, 99)
    ]:
        ledger.add(random.choice(news))
    for who in range(3):
        games = sorted(game for game, culprit in failures if culprit == who)
        assert [each.game for each in ledger.incidents if each.entrant == who] == games[:3]


def test_only_the_bot_that_seeds_by_chance_is_named():
    body = "return random.choice(view.legal)"
    ann = bot("ann.py", body, "Ann", "import random")
    bob = bot("bob.py", f"random.seed()\n{body}", "Bob", "import random")
    run = cardsim.tournament([ann, bob], games=40, seed=1)
    assert list(record(run.folder)["irreproducible"]) == ["bob"]


def test_a_class_that_remembers_its_first_game_does_not_reproduce():
    first = {}

    class Stubborn(cardsim.TrickPlayer):
        def lead(self, view):
            return view.legal[first.setdefault("hand", hash(view.hand)) % len(view.legal)]

    assert cardsim.tournament([Stubborn], games=40, seed=2).reproducible is False


def test_a_cause_is_the_same_in_any_mode_and_place():
    causes = {
        "view.legal.above(None)": "raised TypeError: Expected a Card, not None.",
        "view.rng.randrange('3')": "gave randrange() an argument of the wrong type",
        "view.legal.boss()": "raised AttributeError: 'Cards' object has no attribute 'boss'",
        "open(os.path.abspath('w'))": "No such file or directory: 'w'",
        "raise ValueError(object())": "raised ValueError: <object object>",
    }
    files = [bot(f"b{number}.py", body) for number, body in enumerate(causes)]
    faults = cardsim.tournament(files, against="long-suit", games=1, on_fault="forfeit").faults
    for file, cause, told in zip(files, causes.values(), faults["cause"], strict=True):
        assert told.endswith(f"{cause} ({file}, line 6)")
