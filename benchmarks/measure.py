"""Times whole commands in turn, so that a change in the machine's mood falls on all alike."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

CARDSIM = str(Path(sys.executable).with_name("cardsim"))
# A process starts with its parent's peak memory on record, so a small parent does the weighing.
WEIGH = [
    sys.executable,
    "-Sc",
    "import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ);"
    "_, status, usage = os.wait4(child, 0); print(usage.ru_maxrss); sys.exit(status > 0)",
]


class Bench:
    """Named measurements, each a function that returns seconds."""

    def __init__(self, folder, repeats, size=1, cpu=False):
        self.folder = folder
        self.repeats = repeats
        self.size = size  # The part of its games that a measurement of a rate plays.
        self.clock = _cpu_seconds if cpu else time.perf_counter
        self.megabytes = {}  # The peak of the largest process of each command.

    def medians(self, measurements, repeats=None):
        """The median of each measurement."""
        seconds = defaultdict(list)
        for _ in range(repeats or self.repeats):
            for name, measure in measurements.items():
                seconds[name].append(measure())
        return {name: median(each) for name, each in seconds.items()}

    def process(self, *words, one_core=False, weigh_as=None):
        """The seconds that a command takes from start to exit."""
        began = self.clock()
        done = subprocess.run(
            [*(WEIGH if weigh_as else ()), *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            check=True,
            preexec_fn=_keep_to_one_core if one_core else None,
        )
        if weigh_as:
            self.megabytes[weigh_as] = int(done.stdout.split()[-1]) / 1024
        return self.clock() - began

    def command(self, *words, **options):
        """A measurement of a cardsim command."""
        return lambda: self.process(CARDSIM, *words, **options)

    def tournament(self, *words, games, out="run", **options):
        """A measurement of a tournament. Its folder stays until the next one of that name."""

        def measure():
            shutil.rmtree(self.folder / out, ignore_errors=True)
            flags = ["--games", games, "--seed", 1, "--out", out]
            return self.process(CARDSIM, "tournament", *words, *flags, **options)

        return measure

    def solo(self, *words, games):
        """The same with one worker, and with the whole command kept to one core."""
        return self.tournament(*words, "--workers", 1, games=games, one_core=True)

    @contextmanager
    def cluster(self, workers):
        """The address of a Dask scheduler on loopback, with its workers ready."""
        from distributed import Client

        file = self.folder / "scheduler.json"
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        roles = [["scheduler", "--port", "0"]] + [
            ["worker", "--nthreads", "1", "--no-nanny"]
        ] * workers
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *role, *shared, "--scheduler-file", file],
                cwd=self.folder,
                stderr=subprocess.DEVNULL,
            )
            for role in roles
        ]
        try:
            with Client(scheduler_file=str(file), timeout=60) as client:
                client.wait_for_workers(workers)
            yield json.loads(file.read_text())["address"]
        finally:
            for process in processes:
                process.kill()
                process.wait()


def peak_of_family(measurement):
    """The most megabytes that its processes held at once: proportional, and resident."""
    peaks = [0, 0]
    with ThreadPoolExecutor(1) as threads:
        running = threads.submit(measurement)
        while not running.done():
            with suppress(psutil.Error):
                sizes = [p.memory_full_info() for p in psutil.Process().children(recursive=True)]
                totals = sum(each.pss for each in sizes), sum(each.rss for each in sizes)
                peaks = list(map(max, peaks, totals, strict=True))
            time.sleep(0.1)
        running.result()
    return [peak / 1e6 for peak in peaks]


def _cpu_seconds():
    """Those of this process, and of its descendants that have ended."""
    return sum(os.times()[:4])


def _keep_to_one_core():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
