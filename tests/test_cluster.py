"""Runs on a real Dask scheduler and workers, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from bots import bot, csv_bytes, record, start, wait_until, write

import cardsim

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


@contextmanager
def dask_cluster(home, workers, env=None):
    """The scheduler's address, and the workers' processes."""

    def dask(*words):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *words, *loopback, "--scheduler-file", file]
        return subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL, env=env)

    file = home / "scheduler.json"
    processes = [dask("scheduler", "--port", "0")]
    try:
        address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]
        processes += [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(workers)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("cluster"), 2) as cluster:
        yield cluster


@pytest.fixture
def address(shared_cluster):
    return shared_cluster[0]


def test_bots_travel_with_their_helpers_and_data(address):
    write("mine/end.txt", "-1")
    write(
        "mine/utils.py",
        "import pathlib\nEND = int((pathlib.Path(__file__).parent / 'end.txt').read_text())",
    )
    body = "open(os.path.dirname(__file__) + '/x', 'w')\nreturn view.legal[utils.END]"
    line_up = [bot("mine/b.py", body, top="import utils"), "default"]
    remote = cardsim.tournament(line_up, games=60, seed=1, cluster=address)
    local = cardsim.tournament(line_up, games=60, seed=1)
    assert csv_bytes(remote.folder) == csv_bytes(local.folder)


def test_compare_resume_and_crashes_come_out_as_they_do_locally(address):
    crasher = bot("b.py", "'2C' in view.hand and os._exit(1)\nreturn view.legal[0]")
    plain, options = bot("plain.py"), {"games": 40, "seed": 1, "on_fault": "forfeit"}
    folders = []
    for cluster in (address, None):
        run = cardsim.tournament([crasher, "long-suit"], cluster=cluster, **options)
        cardsim.resume(run, games=90, cluster=cluster)
        duel = cardsim.compare("card-counter", "highest-card", seed=1, cluster=cluster)
        rules = {"game": "euchre", "rule": "to=5,stick=false"}
        match = cardsim.tournament([plain, "random"], cluster=cluster, **rules, **options)
        folders.append([csv_bytes(each.folder) for each in (run, duel, match)])
    assert folders[0] == folders[1]


def test_a_worker_killed_midway_changes_nothing(tmp_path):
    slow = tmp_path / "slow"
    body = f"view.history or time.sleep(0.02 * os.path.exists({str(slow)!r}))\nreturn view.legal[0]"
    options = {"strategies": [bot("b.py", body), "random-follow"], "games": 2000, "seed": 1}
    local = cardsim.tournament(**options)
    slow.touch()
    with dask_cluster(tmp_path, 2) as (address, workers), ThreadPoolExecutor() as threads:
        remote = threads.submit(cardsim.tournament, cluster=address, out="run", **options)
        wait_until(lambda: Path("run/run.json").exists() and record("run")["games_played"])
        workers[0].kill()
        slow.unlink()
        assert csv_bytes(remote.result().folder) == csv_bytes(local.folder)


def test_a_worker_with_another_version_is_named(tmp_path):
    write("old/cardsim/__init__.py", "__version__ = '0.1'")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "old")}
    with (
        dask_cluster(tmp_path, 1, env) as (address, _),
        pytest.raises(cardsim.UsageError, match=r"tcp://127\.0\.0\.1:\d+ has cardsim 0\.1"),
    ):
        cardsim.tournament(cluster=address)
    assert not Path("results").exists()


def test_an_unreachable_scheduler(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = cli("tournament", "--cluster", f"127.0.0.1:{unused.getsockname()[1]}", status=2)
    assert "No Dask scheduler answers" in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("results").exists()


def test_a_bot_that_only_loads_at_home_stops_the_run_and_is_not_blamed(address):
    file = bot("b.py", top=f"assert __file__ == {str(Path('b.py').resolve())!r}")
    with pytest.raises(cardsim.CardsimError, match="bot loads here, but on tcp"):
        cardsim.tournament([file], games=8, on_fault="forfeit", cluster=address, out="run")
    assert cardsim.resume("run").faults.empty


def test_a_class_is_isolated_there_as_here_and_nothing_outlives_the_run(shared_cluster):
    import psutil

    bot("class/ann/bot.py", "return view.legal[int(open('end.txt').read())]")
    write("class/ann/end.txt", "-1")
    options = {"against": "default", "games": 40, "seed": 1}
    address, workers = shared_cluster
    remote = cardsim.tournament("class", cluster=address, **options)
    assert csv_bytes(remote.folder) == csv_bytes(cardsim.tournament("class", **options).folder)
    if os.name == "posix":  # With one worker paused, Ctrl-C still ends a run at once.
        words = ["--games", 10**8, "--cluster", address, "--out", "run"]
        with start("tournament", "class", *words) as process:
            wait_until(lambda: Path("run/run.json").exists())
            workers[0].send_signal(signal.SIGSTOP)
            try:
                process.send_signal(signal.SIGINT)
                assert process.wait(timeout=20) == 130
            finally:
                workers[0].send_signal(signal.SIGCONT)
        assert Path("run/summary.csv").exists()
    assert wait_until(lambda: not any(psutil.Process(w.pid).children() for w in workers), 30)


def test_a_class_is_refused_by_another_python(address, monkeypatch):
    class Mine(cardsim.TrickPlayer):
        pass

    monkeypatch.setattr("cardsim.runs.workers.cluster._VERSIONS", (cardsim.__version__, "3.99"))
    with pytest.raises(cardsim.UsageError, match=r"has Python 3\.1\d, .* from Python 3\.99"):
        cardsim.tournament([Mine], cluster=address)
