"""Limits on time and memory fall on the bot that passes them, and on nobody else."""

import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
from bots import bot, record, start, wait_until

import cardsim

pytestmark = pytest.mark.slow

GRADING = {"against": "long-suit", "games": 40, "seed": 7, "on_fault": "forfeit"}
LOW = "return view.legal.lowest()"


@pytest.mark.parametrize(
    "greed",
    [
        "KEPT.append(bytearray(9_000_000))",
        "KEPT.append(m := mmap.mmap(-1, 200 << 20)); m[::4096] = bytes(51200); time.sleep(1)",
    ],
    ids=["leak", "shared"],
)
def test_a_greedy_bot_meets_its_own_limit(greed):
    bot("class/bob.py", f"{greed}\n{LOW}", "Bob", "import mmap\nKEPT = []")
    bot("class/ann.py", f"bytearray(20_000_000)\n{LOW}", "Ann")
    run = cardsim.tournament("class", memory=100, **GRADING | {"games": 8})
    assert set(run.faults["strategy"]) == {"bob"}
    assert "over 100 MB" in run.faults["cause"][0]


@pytest.mark.parametrize("size", [0, 1_000_000])
def test_many_small_files_count_too(size):
    fill = f"for n in range({120 if size else 27_000}): Path.home().joinpath(str(n)).write_bytes(B)"
    top = f"from pathlib import Path\nB = bytes({size})"
    bot("class/bob.py", f"os.chdir('/')\n{fill}\ntime.sleep(5)\n{LOW}", "Bob", top)
    bot("class/ann.py", f"Path('log').write_bytes(B); time.sleep(0.05)\n{LOW}", "Ann", top)
    run = cardsim.tournament("class", memory=100, time_budget=9, **GRADING | {"games": 1})
    assert run.faults["strategy"].tolist() == ["bob"]
    assert "over 100 MB of files" in run.faults["cause"][0]


def test_a_slow_bot_is_retired_by_its_budget_and_the_record_repeats_that():
    bot("class/bob.py", f"time.sleep(0.01)\n{LOW}", "Bob")
    bot("class/ann.py", name="Ann")
    run = cardsim.tournament("class", time_budget=0.005, **GRADING | {"games": 200})
    assert run.summary["status"].tolist() == ["ok", "retired"]
    assert run.faults["kind"][:2].tolist() == ["overtime", "retired"]
    assert "--time-budget" in run.faults["cause"][0]
    assert len(run.faults) > 100
    assert cardsim.reproduce(run)["matches"].all()


def test_think_time_is_in_the_reports(cli):
    file = bot("b.py", f"view.history or time.sleep(0.08)\n{LOW}")
    options = ["--against", "long-suit", "--games", 8, "--out", "run"]
    assert "Slowest bot " in cli("tournament", file, *options).stdout
    times = cardsim.load("run").think_time
    assert times["long-suit"] < 0.008 < times["bot"]  # It opens one game in four.
    assert "ms a game" in cardsim.report("run").read_text("utf-8")


def test_loading_has_a_limit_of_its_own():
    file = bot("b.py", top="time.sleep(0.6)")
    assert cardsim.tournament(file, against="long-suit", games=1, move_time=0.2).faults.empty
    with pytest.raises(cardsim.UsageError, match=r"over 0\.2 s to load.*--load-time"):
        cardsim.tournament(file, load_time=0.2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells waiting from sleeping")
def test_neither_a_pause_nor_a_busy_machine_is_a_timeout():
    body = f"""
if not (view.history or os.path.exists('began')):
    open('began', 'w')
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    end = time.process_time() + 0.3
    rivals = [subprocess.Popen(['timeout', '1.5', 'yes']) for _ in range(4)]
    while time.process_time() < end: pass
{LOW}"""
    file = bot("b.py", body, top="import subprocess")
    with start("tournament", file, "--games", 4, "--move-time", 0.6, "--out", "run") as process:
        wait_until(Path("began").exists)
        family = [parent := psutil.Process(process.pid), *parent.children()]
        for sign in (signal.SIGSTOP, signal.SIGCONT):
            for each in family:
                each.send_signal(sign)
            time.sleep(1)
        assert process.wait() == 0
    assert record("run")["incidents"] == []
