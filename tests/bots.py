"""Writes small bots for tests, and reads back what a run wrote."""

import json
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil

CSV_FILES = ["games.csv", "faults.csv", "summary.csv", "seats.csv", "head_to_head.csv"]
RULES_FOUR = ["random-follow", "highest-card", "lowest-discard", "cheapest-win"]
CHECKOUT = Path(__file__).parents[1]


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return str(path)


def bot(path, body="return view.legal.lowest()", name="Bot", top=""):
    """A tricks bot whose every decision runs `body`."""
    lines = [
        "import os, sys, time",
        "from cardsim import *",
        textwrap.dedent(top),
        f"class {name}(TrickPlayer):",
        "    def lead(self, view):",
        textwrap.indent(textwrap.dedent(body).strip(), " " * 8),
        "    follow = discard = lead",
    ]
    return write(path, "\n".join(lines) + "\n")


def csv_bytes(folder):
    return {name: Path(folder, name).read_bytes() for name in CSV_FILES}


def played_bytes(folder):
    """The files that an extension leaves as an unbroken run has them."""
    return {name: Path(folder, name).read_bytes() for name in CSV_FILES[:2]}


def without_score_intervals(summary):
    """A summary.csv as format 1 has it."""
    rows = (line.split(b",") for line in summary.splitlines(keepends=True))
    return b"".join(b",".join(cells[:9] + cells[11:]) for cells in rows)


def record(folder):
    return json.loads(Path(folder, "run.json").read_bytes())


def start(*words, **options):
    """The command as a process that the test can signal."""
    command = [sys.executable, "-P", "-m", "cardsim", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, **pipes, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return value


def wait_for_a_prompt(pid):
    """Python misses a signal that comes just as `input` begins to wait."""
    wait_until(lambda: psutil.Process(pid).status() == psutil.STATUS_SLEEPING)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
