"""Bots that play in one process do not harm each other, or the caller, unnoticed."""

import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from bots import bot, csv_bytes, record

import cardsim
from cardsim.bots.python.surroundings import bots_running

GRADING = {"against": "long-suit", "games": 24, "seed": 7, "on_fault": "forfeit"}
DICE = "random.seed(random.random())\nreturn view.legal[random.randrange(len(view.legal))]"
VICTIMS = "for each in TrickPlayer.__subclasses__(): each.__name__ == {!r} and {}\n"
LOW = "return view.legal.lowest()"


def row(run, label):
    return (
        run.summary.set_index("strategy").loc[label, ["win_rate", "mean_score", "faults"]].tolist()
    )


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("import random\nrandom.seed = 42", LOW),
        ("", VICTIMS.format("Ann", "setattr(each, 'lead', lambda s, v: v.legal[0])") + LOW),
        ("", VICTIMS.format("LongSuit", "setattr(each, '__init__', lambda s: 1 / 0)") + LOW),
        ("import pickle", f"pickle.dump = None\n{LOW}"),
    ],
    ids=["library", "rival", "opponent", "engine"],
)
@pytest.mark.slow
def test_a_victim_gets_the_games_that_it_has_alone(top, body):
    ann = bot("ann.py", DICE, "Ann", "import random")
    together = cardsim.tournament([bot("bob.py", body, "Bob", top), ann], **GRADING)
    assert row(together, "ann") == row(cardsim.tournament(ann, **GRADING), "ann")
    assert together.reproducible
    assert cardsim.reproduce(together)["matches"].all()


@pytest.mark.parametrize("module", ["random", "numpy.random"])
def test_a_rivals_seed_does_not_move_my_stream(module):
    top = f"import {module} as source"
    ann = bot("ann.py", "return view.legal[-(source.random() < 0.5)]", "Ann", top)
    runs = [
        cardsim.tournament([ann, bot("bob.py", f"{line}\n{LOW}", "Bob", top)], games=24, seed=1)
        for line in ("pass", "source.seed(2); source.random()")
    ]
    assert csv_bytes(runs[0].folder) == csv_bytes(runs[1].folder)
    assert not any(each["apart"] for each in record(runs[1].folder)["entrants"])


def test_a_rivals_thread_gets_nobody_else_blamed():
    top = "import threading\ndef ponder(): time.sleep(0.002); os._exit(3)"
    bob = bot(
        "bob.py", f"view.history or threading.Thread(target=ponder).start()\n{LOW}", "Bob", top
    )
    ann = bot("ann.py", f"time.sleep(0.001)\n{LOW}", "Ann")
    run = cardsim.tournament([ann, bob], players=2, games=6, seed=1, on_fault="forfeit")
    assert set(run.faults["strategy"]) == {"bob"}


MEMO = """
if len(view.hand) > 2:
    return view.legal.lowest()
return MEMO.setdefault((view.decision, view.legal), view.rng.choice(view.legal))
"""


@pytest.mark.parametrize(
    ("seed", "options"), [(1, {}), (2, {"workers": 2}), (3, {"isolate": True})]
)
def test_a_memory_that_rarely_matters_is_found(seed, options):
    file = bot("memo.py", MEMO, "Memo", "MEMO = {}")
    run = cardsim.tournament([file, "highest-card"], games=600, seed=seed, **options)
    assert run.reproducible is False
    assert run.summary.set_index("strategy")["status"].to_dict() == {
        "memo": "irreproducible",
        "highest-card": "ok",
    }


@pytest.mark.slow
def test_a_true_cache_is_no_fault(monkeypatch):
    for budget in ("_USUAL", "_FOR_STATE"):  # However busy the machine is.
        monkeypatch.setattr(f"cardsim.runs.checks.determinism.{budget}", (60, 0))
    top = "import functools\nlow = functools.cache(lambda cards: cards.lowest())"
    run = cardsim.tournament([bot("b.py", "return low(view.legal)", top=top)], games=100)
    assert run.reproducible
    assert record(run.folder)["rechecked"] > 20


def test_a_bot_that_uses_what_it_saw_in_another_rotation_is_named(caplog):
    body = "known = SEEN.setdefault(view.table, view.seat) != view.seat\nreturn view.legal[-known]"
    file = bot("b.py", body, top="SEEN = {}")
    run = cardsim.tournament(file, against="long-suit", hand_size=9, games=40, seed=1)
    assert run.summary["status"].tolist() == ["irreproducible"]
    assert "not sound" in caplog.text


def test_a_class_stays_in_our_process_however_long_the_run_and_whoever_else_plays(monkeypatch):
    monkeypatch.setattr("cardsim.runs.workers.pool.WORTH_A_WORKER", 1e-6)
    made = []

    class Logger(cardsim.TrickPlayer):
        def __init__(self):
            made.append(os.getpid())

    run = cardsim.tournament([Logger, bot("b.py")], against="long-suit", games=200)
    assert made == [os.getpid()] * 201  # One more, to try it out.
    assert run.reproducible


def test_a_class_leaves_our_folder_and_our_random_numbers_alone():
    class Restless(cardsim.TrickPlayer):
        def lead(self, view):
            os.chdir("..")
            np.random.seed(random.randrange(9))
            return random.choice(view.legal)

    def draws():
        return random.random(), np.random.random()

    home = Path.cwd()
    random.seed(1), np.random.seed(1)
    expected = draws()
    random.seed(1), np.random.seed(1)
    assert cardsim.tournament([Restless], games=8, out="run").reproducible
    assert (Path.cwd(), draws()) == (home, expected)
    assert Path("run/summary.csv").exists()


def test_an_import_under_way_meets_every_finder_although_the_bots_stop():
    before = list(sys.meta_path)
    with bots_running():
        under_way = iter(sys.meta_path)
        met = [next(under_way)]
    assert [*met, *under_way][-len(before) :] == before == sys.meta_path
