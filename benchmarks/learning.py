"""Times the environments against OpenSpiel's on Hearts, and runs the example of training.

    python benchmarks/learning.py [--scale 1] [--only speed|training]

Speeds are in decisions for each second of CPU time, and are the median of runs made in turn.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from measure import Bench

import cardsim

EXAMPLE = Path(__file__).resolve().parents[1] / "docs" / "examples" / "train_hearts.py"
ENVIRONMENTS = 256


def vector(decisions, game="hearts", against=None):
    """Each of these plays at random, and returns the CPU seconds for one decision."""
    envs = cardsim.vector_env(ENVIRONMENTS, game, against=against, autoreset_mode="SameStep")
    envs.reset(seed=1)
    steps, shape = max(decisions // ENVIRONMENTS, 1), envs.action_masks().shape
    noise = np.random.default_rng(1).integers(1, 256, (61, *shape), np.uint8)
    began = time.process_time()
    for step in range(steps):
        envs.step((envs.action_masks() * noise[step % 61]).argmax(axis=1))
    return (time.process_time() - began) / (steps * ENVIRONMENTS)


def aec(decisions):
    env, choose, made = cardsim.env("hearts"), random.Random(1).choice, 0
    env.reset(seed=1)
    began = time.process_time()
    while made < decisions:
        env.reset()
        for _ in env.agent_iter():
            seen, _, over, _, _ = env.last()
            env.step(None if over else choose(seen["action_mask"].nonzero()[0]))
            made += not over
    return (time.process_time() - began) / made


def stepped(decisions, forced):
    """With `forced`, it observes and counts the moves that have no alternative. We never do."""
    import pyspiel
    from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

    game, choose, made = pyspiel.load_game("hearts"), random.Random(1).choice, 0
    observer = make_observation(game, INFO_STATE_OBS_TYPE)  # The only one that its Hearts has.
    began = time.process_time()
    while made < decisions:
        state = game.new_initial_state()
        while not state.is_terminal():
            legal = state.legal_actions()
            if (player := state.current_player()) >= 0 and (forced or len(legal) > 1):
                observer.set_from(state, player)
                made += 1
            state.apply_action(choose(legal))
    return (time.process_time() - began) / made


def rl_environment(decisions):
    from open_spiel.python.rl_environment import Environment

    env, choose, made = Environment("hearts"), random.Random(1).choice, 0
    began = time.process_time()
    while made < decisions:
        step = env.reset()
        while not step.last():
            seen = step.observations
            step = env.step([choose(seen["legal_actions"][seen["current_player"]])])
            made += 1
    return (time.process_time() - began) / made


def speed(scale):
    def sized(measure, decisions, **options):
        return partial(measure, int(decisions * scale), **options)

    direct, wrapped = "OpenSpiel, stepped with an observer", "OpenSpiel, `rl_environment`"
    ours = "`vector_env(256)`, self-play"
    seconds = Bench(None, 5).medians(
        {
            ours: sized(vector, 2_000_000),
            direct: sized(stepped, 500_000, forced=False),
            "the same, counting its forced moves too": sized(stepped, 500_000, forced=True),
            "`env`": sized(aec, 200_000),
            wrapped: sized(rl_environment, 5_000),
            "`vector_env(256)` against three `ducker`": sized(vector, 300_000, against="ducker"),
        }
    )
    rivals = {ours: direct, "`env`": wrapped}
    print("| Hearts | decisions/s | |\n|---|---|---|")
    for name, each in seconds.items():
        ratio = f"{seconds[rivals[name]] / each:.1f} times the next " if name in rivals else ""
        print(f"| {name} | {1 / each:,.0f} | {ratio}|")


def training(_):
    """The example as a user runs it. It needs `pip install sb3-contrib`."""
    began, before = time.perf_counter(), sum(psutil.Process().cpu_times()[:4])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, EXAMPLE], cwd=folder, check=True)
    used = sum(psutil.Process().cpu_times()[:4]) - before
    print(f"The example took {time.perf_counter() - began:.0f} s, and {used:.0f} s of CPU time.")


if __name__ == "__main__":
    sections = {"speed": speed, "training": training}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="of the decisions that are timed")
    parser.add_argument("--only", choices=sections)
    arguments = parser.parse_args()
    for name, section in sections.items():
        if arguments.only in (None, name):
            section(arguments.scale)
