"""A run folder keeps what played, and resume never blends two versions of a bot."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from bots import bot, csv_bytes, played_bytes, record, write

import cardsim
from cardsim.runs.store import folder as store
from cardsim.runs.store import writers

READS = "import helper\nreturn view.legal[helper.END * int(open('../ends.txt').read())]"


def my_bot():
    write("mine/helper.py", "END = -1")
    write("ends.txt", "1")
    write("mine/logs/log.txt", "")
    return bot("mine/b.py", READS, top="open('logs/log.txt', 'a').write('loaded')")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: bot("mine/b.py"),
        lambda: write("mine/helper.py", "END = 0"),
        lambda: write("ends.txt", "0"),
        lambda: shutil.rmtree("mine"),
    ],
    ids=["bot", "helper", "data outside its folder", "gone"],
)
@pytest.mark.slow
def test_the_runs_own_copy_plays_on(spoil, caplog):
    line_up = [my_bot(), "long-suit"]
    short, whole = (cardsim.tournament(line_up, games=games, seed=1) for games in (4, 8))
    spoil()
    assert played_bytes(cardsim.resume(short, games=8).folder) == played_bytes(whole.folder)
    assert "The run's own copy plays." in caplog.text
    assert cardsim.reproduce(short)["matches"].all()
    assert cardsim.replay(short, 3)["scores"][0] == whole.games.filter(like="score").loc[3].tolist()


@pytest.mark.parametrize(
    "reading",
    [
        "open(os.pardir + '/ends.db', 'r+b').read()[63]",
        "sqlite3.connect(os.pardir + '/ends.db').execute('pragma user_version').fetchone()[0]",
    ],
)
@pytest.mark.slow
def test_a_file_that_could_be_written_but_is_only_read_is_kept(reading):
    def set_end(end):
        with closing(sqlite3.connect("ends.db")) as database:
            database.execute(f"pragma user_version = {end}")

    set_end(1)
    line_up = [
        bot("mine/b.py", f"return view.legal[-{reading}]", top="import sqlite3"),
        "long-suit",
    ]
    short, whole = (cardsim.tournament(line_up, games=games, seed=1) for games in (4, 8))
    set_end(0)
    assert played_bytes(cardsim.resume(short, games=8).folder) == played_bytes(whole.folder)


def test_a_programs_helper_is_kept_too():
    write("prog/strategy.py", "END = -1")
    answer = "print(json.dumps({'move': json.loads(line)['legal'][strategy.END]}), flush=True)"
    greet = "import json, sys, strategy\ninput(); print('{\"protocol\": 1}', flush=True)"
    write("prog/main.py", f"{greet}\nfor line in sys.stdin: {answer}")
    line_up = [f'exec:"{sys.executable}" prog/main.py', "long-suit"]
    short, whole = (cardsim.tournament(line_up, players=2, games=n, seed=1) for n in (4, 8))
    write("prog/strategy.py", "END = 0")
    assert played_bytes(cardsim.resume(short, games=8).folder) == played_bytes(whole.folder)


def test_what_no_copy_can_restore_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("END", "0")
    write("end.txt", "0")
    body = "return view.legal[int({})]"
    by_path = bot("a.py", body.format(f"open({str(tmp_path / 'end.txt')!r}).read()"))
    by_variable = bot("b.py", body.format("os.environ['END']"))
    runs = [
        cardsim.tournament([each, "long-suit"], games=8, seed=1) for each in (by_path, by_variable)
    ]
    monkeypatch.setenv("END", "-1")
    write("end.txt", "-1")
    for run in runs:
        before = csv_bytes(run.folder), record(run.folder)
        with pytest.raises(cardsim.UsageError, match="would mix two different runs"):
            cardsim.resume(run, games=16)
        assert (csv_bytes(run.folder), record(run.folder)) == before


def test_a_file_that_changes_during_a_run_stops_it():
    write("end.txt", "0")
    top = "import subprocess\nCALLS = []"
    edit = "len(CALLS) == 99 and subprocess.run([sys.executable, '-c', EDIT])"
    body = f"CALLS.append(1); {edit}\nreturn view.legal[int(open('end.txt').read())]"
    file = bot("b.py", body, top=top + "\nEDIT = \"open('end.txt', 'w').write('-1')\"")
    with pytest.raises(cardsim.CardsimError, match=r"end\.txt has changed since bot first used it"):
        cardsim.tournament(file, games=400, workers=1)


def test_replay_shows_what_played_and_still_runs_the_edited_file(cli):
    run = cardsim.tournament([bot("b.py"), "highest-card"], games=8, seed=1)
    before = cli("replay", run.folder, 3, "--json")
    assert "changed" not in before.stderr
    bot("b.py", "print('new print')\nreturn view.legal.highest()")
    after = cli("replay", run.folder, 3, "--json")
    assert after.stdout == before.stdout
    assert "new print" in after.stderr
    assert "--current" in after.stderr
    current = json.loads(cli("replay", run.folder, 3, "--json", "--current").stdout)
    fresh = cardsim.tournament(["b.py", "highest-card"], games=8, seed=1)
    assert (
        current["moves"]
        == cardsim.replay(fresh, 3)["moves"][0]
        != json.loads(after.stdout)["moves"]
    )


def test_a_fault_in_other_words_still_reproduces(cli):
    file = bot("b.py", "raise ValueError(os.environ.get('WORDS'))")
    folder = cardsim.tournament([file, "long-suit"], games=4, on_fault="forfeit").folder
    assert "the same faults, in other words" in cli("reproduce", folder, env={"WORDS": "x"}).stdout


def test_a_reader_of_run_json_cannot_end_a_run(monkeypatch):
    def as_on_windows(draft, path):
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        patch.setattr(store, "PATIENCE", 0.01)
        patch.setattr(writers, "CHECKPOINT_SECONDS", 0)
        cardsim.tournament(games=40, out="run")
    assert not cardsim.load("run").partial
    assert not list(Path("run").glob(".*.new"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock")
def test_a_drive_without_locks_gets_a_true_message(monkeypatch):
    import errno

    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(cardsim.UsageError, match="cannot lock files"):
        cardsim.tournament(games=4)
