"""Times `cardsim grade` on a class with one broken bot in ten, and again with two bots changed."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from classroom import write_class


def timed(name: str, folder: Path, *options: str) -> float:
    """Grades the class as a zip, and prints the time that it took."""
    shutil.make_archive(str(folder / "export"), "zip", folder / "class")
    words = ["grade", "export.zip", "--roster", "roster.csv", "--out", "grades", *options]
    began, busy = time.perf_counter(), machine_time()
    done = subprocess.run(
        [sys.executable, "-P", "-m", "cardsim", *words], cwd=folder, capture_output=True, text=True
    )
    seconds, used = time.perf_counter() - began, machine_time() - busy
    if done.returncode:
        sys.exit(done.stderr)
    print(f"{name}: {seconds:.1f} s, with the machine's cores busy for {used:.1f} s in all")
    print(*(f"    {line}" for line in done.stdout.splitlines()[2:5] if line), sep="\n")
    return seconds


def machine_time() -> float:
    """A process's own count would miss the bots, which are not its children when they end."""
    times = psutil.cpu_times()
    return times.user + times.system + getattr(times, "nice", 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `grade`.")
    parser.add_argument("--students", type=int, default=100)
    asked, options = parser.parse_known_args()
    options = ["--seed", "1", "--workers", str(min(os.cpu_count() or 1, 2)), *options]
    with TemporaryDirectory() as name:
        folder = Path(name)
        homes = sorted(write_class(folder / "class", students=asked.students).iterdir())
        rows = (f"{home.name},{1000 + number}\n" for number, home in enumerate(homes))
        (folder / "roster.csv").write_text("".join(["Name,ID\n", *rows]))
        first = timed(f"{asked.students} students", folder, *options)
        for home in homes[:2]:
            (home / "utils.py").write_text("def lead(cards): return cards.highest()")
        again = timed("again, with two changed", folder, *options)
    print(f"The rerun took {again / first:.1%} of the first run's time.")


if __name__ == "__main__":
    main()
