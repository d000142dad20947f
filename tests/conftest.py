"""Fixtures and settings for all tests."""

import os
import signal
import subprocess
import sys
from tempfile import TemporaryDirectory

import forks
import pytest
from command import run_command
from hypothesis import HealthCheck, settings

# The tests keep every core busy, and NumPy's idle threads spin in each process that imports it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell's `&` and `nohup` have signals ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

settings.register_profile(
    "cardsim",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("cardsim")


def pytest_configure(config):
    """A bare `pytest` leaves out the slow tests. Naming a file, `-k` or `-m` chooses among all."""
    if not (config.option.file_or_dir or config.option.keyword or config.option.markexpr):
        config.option.markexpr = "not slow"


def pytest_xdist_auto_num_workers():
    """Many tests wait for a time limit or a pause, so it takes more workers than cores."""
    return 2 * os.process_cpu_count()


@pytest.fixture(autouse=True, scope="session")
def _forking():
    if sys.platform != "linux":
        yield
        return
    with TemporaryDirectory() as folder, forks.servers(folder):
        subprocess.Popen, forks.Popen.folder = forks.Popen, folder
        yield


@pytest.fixture(autouse=True)
def _spawning(request, monkeypatch):
    if request.node.get_closest_marker("spawns"):
        monkeypatch.setattr(forks.Popen, "folder", None)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    """Keeps results/ out of the checkout, and the checkout off the import path."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Runs the real command, checks its exit status and that no traceback of ours got out."""

    def run(*words, status=0, env=None, input=""):
        done = run_command([*map(str, words)], input, env)
        assert done.returncode == status, done.stdout + done.stderr
        assert not any(f"cardsim{os.sep}{part}" in done.stderr for part in ("cli", "runs", "core"))
        return done

    return run
