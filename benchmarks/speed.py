"""Measures cardsim beside its peers, and prints the tables of docs/performance.md.

    python benchmarks/speed.py [SECTION...] [--repeats 3] [--size 1] [--cpu]

It needs Linux, an otherwise idle machine and `pip install ".[dev]"`.
"""

import argparse
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import peers
from classroom import write_class
from measure import Bench, peak_of_family
from own_games import own_games

import cardsim
from cardsim.about import COMPILED, WHY_SLOW

FOUR = ["random-follow", "highest-card", "lowest-discard", "cheapest-win"]
EIGHTS = ["--game", "crazy-eights"]
BEGINNER = Path(__file__).with_name("beginner.py").resolve()
GAMBLER = BEGINNER.with_name("gambler.py")
PLAIN = sorted(BEGINNER.with_name("plain").glob("*.py"))


def rivals(bench):
    """One core, against other engines"""
    cpp, python = peers.all_cpp(peers.OH_HELL), peers.python_bots(peers.OH_HELL)
    runs = {
        "OpenSpiel `oh_hell`, C++ bots": (200_000, cpp),
        "OpenSpiel `oh_hell`, Python bots": (40_000, python),
        "RLCard `bridge`, Python bots": (1_000, peers.rlcard_bridge()),
        "tricks, four plain Python bots": (4_000_000, FOUR),
        "tricks, four plain bots as a user's files": (3_000_000, PLAIN),
        "tricks, a beginner's bot and three of those": (1_000_000, [BEGINNER, *FOUR[1:]]),
        "the same, if that bot also uses `random`": (1_000_000, [GAMBLER, *FOUR[1:]]),
        "tricks, default line-up": (1_000_000, []),
    }
    rates = _rates(bench, runs)
    cpp_rate, python_rate, *_ = rates.values()
    yield "engine and bots", "games/s", "times OpenSpiel C++", "times OpenSpiel Python"
    for name, rate in rates.items():
        yield name, f"{rate:,.0f}", f"{rate / cpp_rate:.2f}", f"{rate / python_rate:.2f}"


def trick_games(bench):
    """One core, the other trick games with four plain Python bots"""
    runs = {}
    for game, theirs in peers.TRICK_GAMES.items():
        times = 2 if game == "euchre" else 1  # Its deals are short.
        runs[game, "OpenSpiel"] = (150_000 * times, peers.all_cpp(theirs))
        runs[game, "cardsim"] = (1_500_000 * times, [*PLAIN, "--game", game])
    rates = _rates(bench, runs)
    yield "game", "cardsim, games/s", "OpenSpiel with C++ bots, games/s", "times OpenSpiel"
    for game in peers.TRICK_GAMES:
        ours, theirs = rates[game, "cardsim"], rates[game, "OpenSpiel"]
        yield f"`{game}`", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"


def eights(bench):
    """One core, Crazy Eights"""
    plain = ["random-play", "save-eights"]
    runs = {
        "OpenSpiel `crazy_eights`, C++ bots": (150_000, peers.all_cpp(peers.CRAZY_EIGHTS)),
        "`random-play` and `save-eights`": (4_000_000, [*plain, *EIGHTS]),
        "default line-up": (400_000, EIGHTS),
    }
    lengths = [peers.moves_a_game(peers.CRAZY_EIGHTS), _moves(bench, plain), _moves(bench, [])]
    rates = _rates(bench, runs)
    speeds = [rate * length for rate, length in zip(rates.values(), lengths, strict=True)]
    yield "engine and bots", "games/s", "moves/s", "times OpenSpiel"
    for (name, rate), speed in zip(rates.items(), speeds, strict=True):
        yield name, f"{rate:,.0f}", f"{speed:,.0f}", f"{speed / speeds[0]:.2f}"


def tables(bench):
    """One core, other tables and bots"""
    sweep = [f"v{number}=default" for number in range(33)] + ["a=long-suit", "b=cheapest-win"]
    runs = {
        "tricks, 2 players": (400_000, ["--players", 2]),
        "tricks, 13 players": (400_000, ["--players", 13]),
        "Crazy Eights, 2 players": (150_000, [*EIGHTS, "--players", 2]),
        "Crazy Eights, 13 players": (150_000, [*EIGHTS, "--players", 13]),
        "tricks, 2 entrants": (400_000, ["long-suit", "cheapest-win"]),
        "tricks, 6 entrants": (400_000, []),
        "tricks, 200 entrants": (400_000, sweep),
        "tricks, `ismcts` and three plain bots": (150, ["ismcts", *FOUR[1:]]),
    }
    yield "run", "games", "games/s"
    for name, rate in _rates(bench, runs).items():
        yield name, f"{runs[name][0] * bench.size:,.0f}", f"{rate:,.0f}"


def entrants(bench):
    """One core, many entrants"""
    bots, counts, lengths = [*FOUR, "long-suit"], (10, 1_000), (100_000, 1_000_000)
    seconds = bench.medians(
        {
            (games, count): bench.solo(*(f"v{n}={bots[n % 5]}" for n in range(count)), games=games)
            for games in lengths
            for count in counts
        }
    )
    yield "games", "10 entrants, s", "1,000 entrants, s", "times as long"
    for games in lengths:
        few, many = (seconds[games, count] for count in counts)
        yield f"{games:,}", f"{few:.1f}", f"{many:.1f}", f"{many / few:.1f}"


def sizes(bench):
    """All cores, from small runs to large"""
    counts = [100, 10_000, 1_000_000, 10_000_000]
    library = partial(_library_seconds, bench)
    library(100)  # The first call loads pandas.
    seconds = bench.medians(
        {n: bench.tournament(games=n, out=f"run-{n}", weigh_as=n) for n in counts}
        | {("library", n): partial(library, n) for n in counts[:3]}
    )
    yield "games", "command, s", "library call, s", "peak memory, MB"
    for n in counts:
        call = f"{seconds['library', n]:.3f}" if ("library", n) in seconds else ""
        yield f"{n:,}", f"{seconds[n]:.2f}", call, f"{bench.megabytes[n]:.0f}"


def commands(bench):
    """All cores, the other commands"""
    for games in (1_000_000, 10_000_000):
        if not (bench.folder / f"run-{games}").exists():
            bench.tournament(games=games, out=f"run-{games}")()
    pair = ["cheapest-win", "lowest-discard", "--seed", 1]
    quick = {
        '`python -c "import pandas"`': lambda: bench.process(sys.executable, "-c", "import pandas"),
        "`--help`": bench.command("--help"),
        "`replay` of the last of 10 million games": bench.command(
            "replay", "run-10000000", 9_999_999
        ),
        "`tournament --players 4 --games 10000`": bench.tournament(games=10_000),
        "`compare cheapest-win lowest-discard`": bench.command("compare", *pair),
    }
    slow = {
        "`tournament` of a million games": bench.tournament(games=1_000_000),
        "`report` of them": bench.command("report", "run"),
        "`reproduce` of them": bench.command("reproduce", "run"),
        "`resume` of them for 1,000 more": bench.command("resume", "run", "--games", 1_001_000),
    }
    yield "command", "seconds", "times the first of its group"
    for seconds in (bench.medians(quick, 5 * bench.repeats), bench.medians(slow)):
        for name, time_taken in seconds.items():
            yield name, f"{time_taken:.2f}", f"{time_taken / next(iter(seconds.values())):.2f}"


def scaling(bench):
    """More workers"""
    searchers = ["ismcts", "monte-carlo"]
    plain = bench.medians(
        {n: bench.tournament(*FOUR, "--workers", n, games=1_500_000) for n in (1, 2)}
    )
    with bench.cluster(2) as address:
        places = {"local": ["--workers", 2], "dask": ["--cluster", address]}
        search = bench.medians(
            {n: bench.tournament(*searchers, *places[n], games=800) for n in places}
        )
    yield "measure", "result"
    yield "two workers against one, 1.5 million games", f"{plain[1] / plain[2]:.2f} times as fast"
    slower = search["dask"] / search["local"] - 1
    yield (
        f"Dask on loopback against two local workers, {search['local']:.0f} s of search",
        f"{slower:+.0%} time",
    )


def guarding(bench):
    """Other people's bots"""
    sound, flawed = (write_class(bench.folder / f"class {n}", broken=bool(n)) for n in (0, 1))
    forgiving = ["--on-fault", "forfeit", "--move-time", 1]
    grading = [sound, "--against", "default", *forgiving]
    seconds = bench.medians(
        {
            "trusted": bench.tournament(*grading, "--trust", games=2_000),
            "isolated": bench.tournament(*grading, games=2_000),
            "class": bench.tournament(flawed, *forgiving, "--load-time", 2, games=100_000),
            # Shipped bots alone are not watched unless --move-time is given.
            "free": bench.solo(*FOUR, games=1_000_000),
            "watched": bench.solo(*FOUR, *forgiving, games=1_000_000),
            "free line-up": bench.solo(games=600_000),
            "watched line-up": bench.solo(*forgiving, games=600_000),
        }
    )
    shared, resident = peak_of_family(bench.tournament(*grading, games=2_000))
    yield "measure", "result"
    yield "100 submissions, 2,000 games each, with `--trust`", f"{seconds['trusted']:.1f} s"
    ratio = seconds["isolated"] / seconds["trusted"]
    yield "the same, isolated", f"{seconds['isolated']:.1f} s, {ratio:.1f} times as long"
    yield "peak memory of all its processes", f"{shared:,.0f} MB, or {resident:,.0f} MB resident"
    yield "100 isolated submissions, 10 of them broken, 100,000 games", f"{seconds['class']:.1f} s"
    for which, bots in {"": "four plain Python bots", " line-up": "the default line-up"}.items():
        cost = seconds[f"watched{which}"] / seconds[f"free{which}"] - 1
        yield f"cost of watching {bots} for faults", f"{cost:+.1%} time"


def _rates(bench, runs):
    """Games a second, for a peer's function or for the arguments of a tournament."""
    runs = {name: (round(games * bench.size), how) for name, (games, how) in runs.items()}
    seconds = bench.medians(
        {
            name: partial(peers.seconds_of, how, games, bench.clock)
            if callable(how)
            else bench.solo(*how, games=games)
            for name, (games, how) in runs.items()
        }
    )
    return {name: runs[name][0] / seconds[name] for name in runs}


def _library_seconds(bench, games, strategies=(), **options):
    shutil.rmtree(bench.folder / "library", ignore_errors=True)
    began = time.perf_counter()
    cardsim.tournament(strategies, games=games, seed=1, out=bench.folder / "library", **options)
    return time.perf_counter() - began


def _moves(bench, strategies, games=5_000):
    """Mean moves a game. As in OpenSpiel, a draw, a pass and the naming of a suit are moves."""
    _library_seconds(bench, games, strategies, game="crazy-eights")
    played = cardsim.replay(bench.folder / "library", f"0-{games - 1}")["moves"]
    return sum(1 + (":" in move) for moves in played for _, move in moves) / games


def main():
    """Prints the chosen sections as Markdown."""
    sections = {"rivals": rivals, "games": trick_games, "own": own_games}
    for section in (eights, tables, entrants, sizes, commands, scaling, guarding):
        sections[section.__name__] = section
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--size", type=float, default=1, help="the part of the games to play")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    arguments = parser.parse_args()
    if not COMPILED:
        parser.error(WHY_SLOW)
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"There is no section {unknown.pop()}.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.repeats, arguments.size, arguments.cpu)
        for name in arguments.sections or sections:
            header, *rows = sections[name](bench)
            print(f"\n### {sections[name].__doc__}\n")
            for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
