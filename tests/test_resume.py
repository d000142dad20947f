"""Interruptions lose nothing, and `resume` ends with the bytes of an unbroken run."""

import os
import random
import signal
import time
from pathlib import Path

import pytest
from bots import bot, csv_bytes, played_bytes, record, start, wait_until

import cardsim
from cardsim.about import COMPILED

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")

# It forfeits now and then, and dawdles for as long as the file `slow` exists.
FITFUL = """
if not view.history:
    assert "2C" not in view.hand
    time.sleep(0.01 * os.path.exists("slow"))
return view.legal.lowest()
"""


def slow_run(games=3000):
    """A run under way in another process, and the bytes that it should end with."""
    line_up = [bot("b.py", FITFUL), "highest-card", "random-follow"]
    whole = cardsim.tournament(line_up, games=games, seed=1, on_fault="forfeit")
    Path("slow").touch()
    options = ["--games", games, "--seed", 1, "--on-fault", "forfeit", "--out", "run"]
    process = start("tournament", *line_up, *options)

    def has_played():
        assert process.poll() is None, (process.returncode, process.communicate())
        return Path("run/run.json").exists() and record("run")["games_played"]

    wait_until(has_played)
    return process, csv_bytes(whole.folder)


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM"])
@pytest.mark.slow
def test_ctrl_c_leaves_partial_reports_that_resume_completes(cli, how):
    process, expected = slow_run()
    assert "Another process is writing" in cli("resume", "run", status=2).stderr
    process.send_signal(getattr(signal, how))
    output, errors = process.communicate()
    assert process.returncode == 130
    assert "PARTIAL" in output
    assert "cardsim resume run" in errors
    partial = cardsim.load("run")
    assert record("run")["partial"]
    assert 0 < partial.summary["games"].sum() == 4 * len(partial.games) < 4 * 3000
    Path("slow").unlink()
    cli("reproduce", "run")
    cli("resume", "run")
    assert csv_bytes("run") == expected
    assert not Path("run/PARTIAL.txt").exists()


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_write(cli):
    process, expected = slow_run()
    process.kill()
    process.communicate()
    for name in ("games.csv", "faults.csv"):
        with Path("run", name).open("ab") as file:
            file.write(b"2999,half a li")
    Path("slow").unlink()
    killed = cardsim.load("run")
    assert killed.summary["games"].sum() == 4 * len(killed.games)
    assert killed.summary["faults"].sum() == len(killed.faults)
    cli("reproduce", "run")
    cli("resume", "run")
    assert csv_bytes("run") == expected


@pytest.mark.skipif(not COMPILED, reason="the files are written by the same code in both modes")
@pytest.mark.slow
def test_ten_kills_at_random_moments():
    process, expected = slow_run(games=12_000)
    moments = random.Random(1)
    for _ in range(10):
        time.sleep(moments.uniform(0, 2.2))
        assert process.poll() is None
        process.kill()
        process.communicate()
        process = start("resume", "run", "--workers", moments.randint(1, 2))
    Path("slow").unlink()
    process.communicate()
    assert csv_bytes("run") == expected


@posix
def test_a_full_disk(cli):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    process = start("tournament", "--games", 2000, "--seed", 1, "--out", "run", preexec_fn=limit)
    errors = process.communicate()[1]
    assert process.returncode == 1
    assert "cardsim resume run" in errors
    assert "Traceback" not in errors
    cli("resume", "run")
    assert csv_bytes("run") == csv_bytes(cardsim.tournament(games=2000, seed=1).folder)


@pytest.mark.parametrize("against", [[], ["long-suit"]])
def test_extending_equals_playing_it_all_at_once(against):
    line_up = ["Zoë=highest-card", "=1+1=random-follow", "NA=cheapest-win", 'a,"b=long-suit']
    short = cardsim.tournament(line_up, against=against, games=41, seed=1)
    whole = cardsim.tournament(line_up, against=against, games=150, seed=1)
    longer = cardsim.resume(short, games=150)
    assert played_bytes(short.folder) == played_bytes(whole.folder)
    assert longer.summary["win_rate"].equals(whole.summary["win_rate"])
    assert longer.command.startswith("cardsim reproduce")  # Only that gives its wider intervals.


def test_a_finished_run_is_left_alone(caplog):
    run = cardsim.tournament(games=40)
    before = record(run.folder)
    cardsim.resume(run)
    assert "already finished" in caplog.text
    with pytest.raises(cardsim.UsageError, match="new total"):
        cardsim.resume(run, games=10)
    assert record(run.folder) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: edit(lambda data: data.replace(b"bot", b"top", 1)), "has been edited"),
        (lambda: edit(lambda data: data + b"40,10\n"), "has been edited"),
        (lambda: edit(lambda data: data[:-9]), "has been edited"),
        (lambda: edit(lambda data: data.replace(b"\n", b"\r\n")), "re-saved"),
        (lambda: edit(lambda data: data.replace(b'"seed": 1', b'"seed": 2'), "run.json"), "edited"),
        (lambda: edit(lambda data: data.replace(b'"stop"', b'"forfeit"'), "run.json"), "edited"),
    ],
)
def test_resume_refuses_a_changed_run_and_touches_nothing(spoil, message):
    cardsim.tournament([bot("b.py")], games=40, seed=1, out="run")
    cardsim.resume("run")
    spoil()
    before = csv_bytes("run"), record("run")
    with pytest.raises(cardsim.UsageError, match=message):
        cardsim.resume("run", games=80)
    assert (csv_bytes("run"), record("run")) == before


def edit(change, name="games.csv"):
    Path("run", name).write_bytes(change(Path("run", name).read_bytes()))


def test_new_line_ends_in_a_bot_are_no_change():
    path = Path(bot("b.py"))
    run = cardsim.tournament([path], games=4)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode())
    assert len(cardsim.resume(run, games=8).games) == 8


def test_a_run_stopped_by_a_passing_hang_can_go_on():
    Path("slow").touch()
    file = bot("b.py", "time.sleep(60 * os.path.exists('slow'))\nreturn view.legal[0]")
    with pytest.raises(cardsim.BotFault):
        cardsim.tournament([file], games=8, move_time=0.5, out="run")
    Path("slow").unlink()
    assert not cardsim.resume("run").partial


def test_resume_removes_an_outdated_report_and_restores_a_lost_table():
    run = cardsim.tournament(games=40)
    before = csv_bytes(run.folder)
    (run.folder / "summary.csv").unlink()
    page = cardsim.report(cardsim.resume(run))
    assert csv_bytes(run.folder) == before
    cardsim.resume(run, games=80)
    assert not page.exists()
    assert not page.with_name("ratings.csv").exists()
