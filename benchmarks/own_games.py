"""The section of speed.py on users' games."""

import random
import time
from functools import partial
from pathlib import Path

import peers
from games import openspiel_briscola

from cardsim import Rng
from cardsim.games import find_game

HERE = Path(__file__).parent.resolve()
EXAMPLES = HERE.parent / "docs" / "examples" / "games"
GAMES = {"briscola": 150_000, "go_fish": 30_000, "president": 25_000}


def own_games(bench):
    """One core, users' games"""
    plain = sorted((HERE / "plain").glob("*.py"))
    theirs = peers.python_bots(openspiel_briscola.NAME)
    runs = {
        "shipped": (600_000, bench.solo(*plain, "--game", "hearts", games=600_000)),
        "described": (
            600_000,
            bench.solo(*plain, "--game", HERE / "games" / "described_hearts.py", games=600_000),
        ),
        "OpenSpiel": (10_000, partial(peers.seconds_of, theirs, 10_000)),
    }
    for name, games in GAMES.items():
        file = EXAMPLES / f"{name}.py"
        runs[name] = games, bench.solo("a=random", "b=random", "--game", file, games=games)
        runs[name, "alone"] = games, partial(_seconds_alone, file, games)
    seconds = bench.medians({name: measure for name, (_, measure) in runs.items()})
    rate = {name: games / seconds[name] for name, (games, _) in runs.items()}
    yield "game", "games/s", "comparison"
    ratio = rate["described"] / rate["shipped"]
    yield "Hearts as `TrickRules`", f"{rate['described']:,.0f}", f"{ratio:.2f} times `hearts`"
    ratio = rate["briscola"] / rate["OpenSpiel"]
    yield (
        "Briscola as an OpenSpiel Python game",
        f"{rate['OpenSpiel']:,.0f}",
        f"`briscola.py` is {ratio:.1f} times as fast",
    )
    for name in GAMES:
        share = rate[name] / rate[name, "alone"]
        yield f"`{name}.py`", f"{rate[name]:,.0f}", f"{share:.0%} of the time is in that file"


def _seconds_alone(file, games, batch=250):
    """The time that the game's own methods take in as many random games, with no engine or bot."""
    game, luck, seconds = find_game(file), random.Random(0), 0.0
    size, played = game.size(4), []
    for seed in range(batch):
        start = game.deal(size, Rng(seed))
        position, moves = start.copy(), []
        while not position.over:
            moves.append((luck.choice(position.moves), len(position.moves) > 1))
            position.play(moves[-1][0])
        played.append((start, moves))
    for _ in range(games // batch):
        states = [(start.copy().state, moves) for start, moves in played]
        began = time.perf_counter()
        for state, moves in states:
            for move, has_a_choice in moves:
                state.legal()
                if has_a_choice:
                    state.visible(state.turn)
                state.play(move)
            for seat in range(4):
                state.score(seat)
        seconds += time.perf_counter() - began
    return seconds
