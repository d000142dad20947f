"""Times each command in each game, at a usual size and at ten times that.

    python benchmarks/commands.py [GAME...] [--cpu]

A GAME is a name or a file. It needs Linux, an otherwise idle machine and `pip install ".[tune]"`.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from measure import Bench

from cardsim.games import GAMES

EXAMPLES = Path(__file__).resolve().parent.parent / "docs/examples/games"
OWN_GAMES = [EXAMPLES / "sueca.py", EXAMPLES / "briscola.py"]


def commands(game, times):
    """The words of each command, in an order in which each finds the files that it needs."""
    # A `Rules` game runs in plain Python, so people play fewer of those.
    games = times * (1_000 if game.endswith("briscola.py") else 10_000)
    table = ["--game", game, "--seed", 1]
    run = ["tournament", "mine.py", "random", *table]
    return {
        "tournament": [*run, "--games", games, "--out", "run"],
        "isolated": [*run, "--games", games // 5, "--isolate"],
        "compare": [
            "compare",
            "a=mine.py",
            "b=mine.py",
            *table,
            "--margin",
            1e-6,
            "--games",
            games,
        ],
        "report": ["report", "run"],
        "reproduce": ["reproduce", "run"],
        "replay": ["replay", "run", f"1-{10 * times}"],
        "watch": ["replay", "run", f"1-{2 * times}", "--html", "games.html"],
        "analyse": ["analyse", "run", 0, "--move", 1, "--effort", times],
        "explain": ["explain", "run", "random", "--seconds", times / 2],
        "resume": ["resume", "run", "--games", 2 * games],
    }


def timed(bench, game):
    """Each command's seconds at both sizes. `check` has only one."""
    bench.command("new", "mine.py", "--game", game)()
    cells = {"check": f"{bench.command('check', 'mine.py', '--game', game)():.1f}"}
    seconds = []
    for times in (1, 10):
        seconds.append({n: bench.command(*words)() for n, words in commands(game, times).items()})
        shutil.rmtree(bench.folder / "run")
    usual, large = seconds
    return {name: f"{usual[name]:.1f} / {large[name]:.1f}" for name in usual} | cells


def main():
    """Prints a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("games", nargs="*", metavar="GAME", default=[*GAMES, *OWN_GAMES])
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    arguments = parser.parse_args()
    header = ["game", *commands("", 1), "check"]
    print(f"| {' | '.join(header)} |\n| --- |{' ---: |' * (len(header) - 1)}")
    for game in arguments.games:
        with tempfile.TemporaryDirectory() as folder:
            given = game if game in GAMES else str(Path(game).resolve())
            cells = timed(Bench(Path(folder), 1, cpu=arguments.cpu), given)
        print(f"| `{Path(game).name}` | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()
