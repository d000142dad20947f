"""Tournaments from end to end: what they write, and that a seed fixes it."""

import hashlib
import json
import os
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bots import CHECKOUT, RULES_FOUR, bot, csv_bytes, record, write

import cardsim
from cardsim import TrickPlayer

GAMES = ["tricks", "crazy-eights"]


@pytest.mark.parametrize("game", GAMES)
def test_workers_do_not_change_the_bytes(game):
    runs = [cardsim.tournament(game=game, games=701, seed=5, workers=n) for n in (1, 2, 3)]
    assert csv_bytes(runs[0].folder) == csv_bytes(runs[1].folder) == csv_bytes(runs[2].folder)
    assert len(runs[0].games) == 701


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("import random", "return random.choice(view.legal)"),
        (
            "from random import random\nX = random()",
            "return view.legal[int((X + random()) / 2 * len(view.legal))]",
        ),
        ("import numpy as np", "return view.legal[np.random.randint(len(view.legal))]"),
        ("", "import numpy\nreturn view.legal[numpy.random.randint(len(view.legal))]"),
    ],
)
@pytest.mark.slow
def test_bots_that_use_global_generators_reproduce(top, body):
    line_up = [bot("dice.py", body, top=top), "highest-card"]
    one, two = (cardsim.tournament(line_up, games=120, seed=1, workers=n) for n in (1, 2))
    assert csv_bytes(one.folder) == csv_bytes(two.folder)
    assert one.reproducible
    assert cardsim.replay(one, 77)["scores"][0] == one.games.filter(like="score").loc[77].tolist()


@pytest.mark.parametrize("game", GAMES)
def test_a_game_replayed_alone_is_as_in_the_tournament(cli, game):
    run = cardsim.tournament(game=game, players=3, games=60, seed=8)
    lines = cli("replay", run.folder, 59, "3-5", "--json").stdout.splitlines()
    games = [json.loads(line) for line in lines]
    assert [each["game"] for each in games] == [59, 3, 4, 5]
    for each in games:
        row = run.games.loc[each["game"]]
        assert each["strategies"] == row.filter(like="strategy").tolist()
        assert each["scores"] == row.filter(like="score").tolist()
        assert "|".join(map(str, each["winners"])) == row["winners"]
        assert each["first"] == row["first"] == each["moves"][0][0]
        dealt = [card for hand in each["hands"] for card in hand] + each["table"] + each["stock"]
        assert len(dealt) == {"tricks": 52, "crazy-eights": 104}[game]
    assert run.games.loc[59, "strategy_0"] in cli("replay", run.folder, 59).stdout


@pytest.mark.parametrize(("players", "entrants"), [(4, 4), (4, 2), (3, 5), (5, 3)])
def test_identical_bots_are_exactly_equal_over_whole_deals(players, entrants):
    line_up = [f"v{number}=cheapest-win" for number in range(entrants)]
    run = cardsim.tournament(line_up, players=players, games=players * entrants * 5, seed=2)
    assert set(run.summary["win_rate"]) == {round(1 / players, 6)}
    assert set(run.summary["rank"]) == {1}
    assert run.summary["games"].nunique() == 1


def test_each_seat_of_each_game_gets_its_own_instance():
    seats = []

    class Spy(TrickPlayer):
        def __init__(self):
            self.seats = set()
            seats.append(self.seats)

        def lead(self, view):
            self.seats.add(view.seat)
            return view.legal.lowest()

        follow = discard = lead

    cardsim.tournament([Spy], games=5, seed=1, workers=1)
    assert [each for each in seats if each][:20] == [{0}, {1}, {2}, {3}] * 5


def test_classes_play_as_their_files_do_and_leave_our_generators_alone(cli):
    class Bot(TrickPlayer):
        def lead(self, view):
            return random.choice(view.legal)

        follow = discard = lead

    random.seed(1)
    np.random.seed(1)
    runs = [cardsim.tournament([Bot, "long-suit"], games=80, seed=4, workers=n) for n in (None, 2)]
    assert random.random() == random.Random(1).random()
    assert np.random.rand() == np.random.RandomState(1).rand()
    file = bot("bot.py", "return random.choice(view.legal)", top="import random")
    from_file = cardsim.tournament([Path(file), "long-suit"], games=80, seed=4)
    for run in runs:
        pd.testing.assert_frame_equal(run.games, from_file.games)
    cli("reproduce", runs[0].folder)


def test_a_script_needs_no_main_guard():
    write(
        "script.py",
        """
        import cardsim
        class Low(cardsim.TrickPlayer):
            def lead(self, view):
                return view.legal.lowest()
        print(cardsim.tournament([Low, "default"], games=70, seed=1, workers=2).summary.games.sum())
        """,
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "280\n"


def test_the_printed_command_repeats_the_run(cli):
    file = bot("my bots/zoë's.py")
    options = ["--players", 3, "--games", 30, "--hand-size", 5, "--on-fault", "forfeit"]
    lines = cli("tournament", f"a b={file}", "mix:lead=lowest|count", *options).stdout.splitlines()
    seed, folder, repeat = (line.split(maxsplit=1)[1] for line in lines[-3:])
    assert Path(folder) == Path("results", f"tricks-3p-seed{seed}")
    cli(*shlex.split(repeat, posix=os.name != "nt")[1:])
    assert csv_bytes(folder) == csv_bytes(f"{folder}-2")


def test_a_strategy_given_twice_is_one_row_with_more_seats():
    run = cardsim.tournament(["card-counter", *["lowest-discard"] * 3], games=4000, seed=1)
    assert run.summary["games"].tolist() == [4000, 12000]
    assert run.summary["ci_low"][0] > 0.45


@pytest.mark.parametrize(("game", "players"), [("tricks", 2), ("tricks", 52), ("crazy-eights", 14)])
def test_every_game_is_won_once_at_the_extremes(game, players):
    summary = cardsim.tournament(game=game, players=players, games=60, seed=1).summary
    assert (summary["games"] * summary["win_rate"]).sum() == pytest.approx(60, abs=0.01)


def test_an_entrant_that_never_sat_comes_last_with_a_warning(caplog):
    summary = cardsim.tournament(games=1, seed=1).summary
    assert summary["games"].tolist() == [1, 1, 1, 1, 0, 0]
    assert "2 of the entrants never got a seat" in caplog.text


def test_a_gauntlet_result_does_not_depend_on_who_else_entered():
    def row(line_up):
        run = cardsim.tournament(line_up, against=RULES_FOUR, games=90, seed=6)
        assert len(run.summary) == len(line_up)
        return run.summary.set_index("strategy").drop(columns="rank").loc["random-follow"]

    alone = row(["random-follow"])
    assert alone["games"] == 90
    pd.testing.assert_series_equal(alone, row(["long-suit", "random-follow", "card-counter"]))


def test_reproduce_names_the_line_that_differs(cli):
    folder = cardsim.tournament(games=40, seed=1).folder
    assert "byte for byte" in cli("reproduce", folder).stdout
    lines = (folder / "games.csv").read_bytes().splitlines(keepends=True)
    lines[7] = lines[7].replace(b",", b" ,", 1)
    (folder / "games.csv").write_bytes(b"".join(lines))
    assert "differs from line 8" in cli("reproduce", folder, "--out", "new", status=1).stdout
    cli("reproduce", "new")


def test_a_run_moved_together_with_its_bots_still_replays(cli):
    cardsim.tournament([bot("course/bots/b.py")], games=8, seed=1, out="course/run")
    Path("course").rename("archive")
    cli("reproduce", "archive/run")


def test_the_record_has_versions_seed_and_hashes():
    file = bot("b.py")
    data = record(cardsim.tournament([file], games=4, seed=9).folder)
    assert (data["format"], data["rules_version"], data["seed"]) == (2, 1, 9)
    source = Path(file).read_text().encode()
    assert data["entrants"][0]["hashes"] == {"b.py": hashlib.sha256(source).hexdigest()}


def test_a_folder_of_ones_own_called_strategies_does_no_harm(cli):
    bot("strategies/mine.py", name="Mine")
    write("strategies/__init__.py", "")
    output = cli("tournament", "strategies", "default", "--games", 28).stdout
    assert "mine" in output
    assert "card-counter" in output


def test_a_console_without_unicode_gets_the_table(cli):
    output = cli("tournament", "Zoë♥=long-suit", "--games", 8, env={"PYTHONIOENCODING": "ascii"})
    assert "Zo??" in output.stdout


def test_a_terminal_gets_a_progress_bar():
    pexpect = pytest.importorskip("pexpect.pty_spawn")
    child = pexpect.spawn(sys.executable, ["-m", "cardsim", "tournament", "--games", "300"])
    assert b"games/s" in child.read()
    assert child.wait() == 0


def test_strategies_lists_every_file_with_its_parameters(cli):
    listed = cardsim.list_strategies()
    assert len(listed) == len(list(CHECKOUT.glob("strategies/*/[!_]*.py")))
    assert listed["description"].str.endswith(".").all()
    output = cli("strategies", "--game", "Tricks").stdout
    assert "mix:lead=highest" in output
    assert "blocker" not in output


def test_a_bot_that_imports_everything_loads_nothing_heavy():
    code = "import sys; from cardsim import *; print({'numpy', 'rich', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_runs_in_threads_leave_the_callers_streams_alone(capsys):
    class Chatty(TrickPlayer):
        def lead(self, view):
            print("noise")
            return random.choice(view.legal)

    def play(number):
        run = cardsim.tournament([Chatty], games=200, seed=1, out=f"run{number}")
        print("done")
        return csv_bytes(run.folder)

    with ThreadPoolExecutor(2) as threads:
        first, *others = threads.map(play, range(4))
    assert others == [first] * 3
    assert capsys.readouterr().out.count("done") == 4


def test_a_run_is_found_from_another_directory_and_beside_another_bot(monkeypatch):
    run = cardsim.tournament([bot("one/b.py")], games=8, seed=1, out="one/run")
    bot("two/b.py", "return view.legal.highest()")
    monkeypatch.chdir("two")
    assert len(cardsim.replay(run, 0)) == 1
    assert cardsim.reproduce(Path("../one/run").rename("run"))["matches"].all()
