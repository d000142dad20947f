"""How much faster a small network plays in batches, and how fast decisions become a data set.

    python benchmarks/policy.py [--games 20000] [--libraries numpy torch onnx]

The network has one hidden layer of 64 and fills all four seats of Hearts. The baseline is an
ordinary bot that encodes its view and calls the same function for each decision. Each rate is that
of one worker with one thread, in CPU time, without loading or the run's reports.
"""

import argparse
import contextlib
import importlib.util
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import cardsim
from cardsim.bots.remote.processes import ONE_THREAD
from cardsim.games import GAMES
from cardsim.runs.batches import Chunk
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.settings import checked_settings
from cardsim.runs.workers.pool import lone_worker, play_on

HIDDEN = 64
MODELS = {
    "numpy": """
import numpy as np
first, second = np.load("first.npy"), np.load("second.npy")

def act(observations, masks):
    logits = np.maximum(observations @ first, 0) @ second
    return np.where(masks, logits, -np.inf).argmax(1)
""",
    "torch": """
import numpy as np, torch
first, second = np.load("first.npy"), np.load("second.npy")
net = torch.nn.Sequential(
    torch.nn.Linear(*first.shape, bias=False), torch.nn.ReLU(),
    torch.nn.Linear(*second.shape, bias=False),
)
net.load_state_dict({"0.weight": torch.tensor(first.T), "2.weight": torch.tensor(second.T)})

@torch.inference_mode()
def act(observations, masks):
    logits = net(torch.from_numpy(observations))
    return logits.masked_fill(~torch.from_numpy(masks), -torch.inf).argmax(1).numpy()
""",
    "onnx": """
import numpy as np, onnxruntime
session = onnxruntime.InferenceSession("net.onnx")

def act(observations, masks):
    (logits,) = session.run(None, {"observations": observations})
    return np.where(masks, logits, -np.inf).argmax(1)
""",
}
BOTS = """
import cardsim
from cardsim.games import GAMES

encoding = GAMES["hearts"].encoding(GAMES["hearts"].size(4))

class Batched(cardsim.PolicyPlayer):
    def policy(self, observations, masks):
        return act(observations, masks)

class Single(cardsim.HeartsPlayer):
    def lead(self, view):
        observation, mask = encoding.encode(view)
        return encoding.move(view, act(observation[None], mask[None])[0])

    follow = discard = give = lead
"""


def write_model(libraries):
    encoding, rng = GAMES["hearts"].encoding(GAMES["hearts"].size(4)), np.random.default_rng(1)
    shapes = {"first": (encoding.size, HIDDEN), "second": (HIDDEN, encoding.actions)}
    weights = {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    for name, values in weights.items():
        np.save(name, values)
    if "onnx" in libraries:
        import onnx.parser

        model = onnx.parser.parse_model("""
            <ir_version: 10, opset_import: ["": 21]>
            net (float[N, S] observations) => (float[N, A] logits) {
                sums = MatMul(observations, first)
                hidden = Relu(sums)
                logits = MatMul(hidden, second)
            }""")
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(values, name) for name, values in weights.items()
        )
        onnx.save(model, "net.onnx")


def cpu_seconds():
    return sum(os.times()[:4])


def rate(bot, games):
    """Games a second in chunks as a worker gets them, and the share of the time that is the bot's.

    The first chunk is not timed.
    """
    settings = checked_settings("hearts", 4, games, 1)
    with (
        open_lineup(settings, [[bot]]) as lineup,
        lone_worker(Job(settings, lineup.entrants())) as worker,
    ):
        seconds = []
        for first in range(4):
            chunk, began = range(first, games, 4), time.process_time()
            batch = play_on(worker, Chunk(chunk, Ledger().rulings(chunk), math.inf))
            assert batch.games == chunk
            seconds.append(time.process_time() - began)
    return 3 * len(chunk) / sum(seconds[1:]), batch.usage[0].seconds / batch.seconds


def data_rates(games):
    run = cardsim.tournament("default", game="hearts", games=games, seed=1, progress=False)
    jobs = {"in chunks": lambda: sum(len(chunk.moves) for chunk in run.decisions(workers=1))}
    for name in ("data.arrow", "data.parquet") if importlib.util.find_spec("pyarrow") else ():
        jobs[name] = lambda name=name: run.decisions(workers=1).write(name)
    for name, job in jobs.items():
        began = cpu_seconds()
        rows = job()
        size = f", {Path(name).stat().st_size / rows:.0f} bytes each" if "." in name else ""
        print(f"decisions {name}: {rows / (cpu_seconds() - began):,.0f} a second{size}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--libraries", nargs="*", choices=MODELS, default=list(MODELS))
    asked = parser.parse_args()
    if not ONE_THREAD.items() <= os.environ.items():  # NumPy has started its threads already.
        sys.exit(subprocess.call([sys.executable, *sys.argv], env=os.environ | ONE_THREAD))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_model(asked.libraries)
        for library in asked.libraries:
            exec(MODELS[library] + BOTS, names := {"__name__": __name__})
            single, _ = rate(names["Single"], asked.games // 10)
            batched, share = rate(names["Batched"], asked.games)
            print(
                f"{library}: {batched:,.0f} games a second in batches, and {single:,.0f} called "
                f"for each decision: {batched / single:.1f} times, with {share:.0%} in the model"
            )
        data_rates(asked.games // 4)


if __name__ == "__main__":
    main()
