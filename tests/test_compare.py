"""`cardsim compare`."""

import json
import shlex
from pathlib import Path

import pytest

import cardsim

STRONG, WEAK = "card-counter", "random-follow"
CLOSE = ("cheapest-win", "lowest-discard")


def compare(*bots, **options):
    return cardsim.compare(*bots, **{"seed": 1, "workers": 1, **options})


def csv_files(run):
    return {path.name: path.read_bytes() for path in run.folder.glob("*.csv")}


def test_swapping_the_sides_mirrors_the_result():
    ahead, behind = compare(STRONG, WEAK), compare(WEAK, STRONG)
    assert (ahead.verdict, behind.verdict) == ("better", "worse")
    assert 0 < ahead.ci_low == -behind.ci_high < ahead.difference == -behind.difference
    rates = ahead.summary.set_index("strategy")["win_rate"]
    assert ahead.difference == pytest.approx(rates[STRONG] - rates[WEAK], abs=2e-6)
    assert ahead.head_to_head["ci_low"][0] == ahead.ci_low


def test_a_bot_equals_itself_and_a_wider_margin_says_so_sooner():
    wide, narrow = (compare(WEAK, WEAK, margin=margin) for margin in (0.2, 0.05))
    assert (wide.verdict, narrow.verdict, narrow.difference) == ("equal", "equal", 0)
    assert -0.05 < narrow.ci_low < 0 < narrow.ci_high < 0.05
    assert len(wide.games) < len(narrow.games)
    assert narrow.examples == []


def test_it_is_unclear_at_the_cap_and_resumes_to_the_unbroken_result():
    capped = compare(*CLOSE, games=205)
    assert (capped.verdict, len(capped.games)) == ("unclear", 200)
    resumed = cardsim.resume(capped, games=100_000, workers=1)
    unbroken = compare(*CLOSE, games=100_000, workers=3)
    assert resumed.verdict == "better"
    assert resumed.examples == unbroken.examples
    assert csv_files(resumed) == csv_files(unbroken)


def test_it_stops_when_one_side_never_wins():
    Path("broken.py").write_text(
        "from cardsim import TrickPlayer\n"
        "class Broken(TrickPlayer):\n"
        "    lead = follow = discard = lambda self, view: None\n"
    )
    run = compare("broken.py", STRONG, on_fault="forfeit")
    assert (run.verdict, run.summary["win_rate"].min()) == ("worse", 0)
    assert -1 <= run.ci_low < run.ci_high < 0


@pytest.mark.parametrize("margin", [-0.1, 1, float("nan")])
def test_a_bad_margin_is_refused(margin):
    with pytest.raises(cardsim.UsageError, match="--margin"):
        compare(*CLOSE, margin=margin)


def test_json(cli):
    words = ["long-suit", "random-play", "--game", "crazy-eights", "--games", 80, "--seed", 1]
    result = json.loads(cli("compare", *words, "--json").stdout)
    assert (result["verdict"], result["games"]) == ("unclear", 80)
    assert result["ci_low"] < result["difference"] < result["ci_high"]


def test_an_examples_command_replays_the_parting(cli):
    lines = cli("compare", STRONG, WEAK, "--seed", 1, "--out", "run").stdout.splitlines()
    assert lines[0].startswith(f"{STRONG} is better than {WEAK}")
    words = shlex.split(next(line for line in lines if "cardsim replay" in line))
    a, b = map(json.loads, cli(*words[1:], "--json").stdout.splitlines())
    example = cardsim.load("run").examples[0]
    seat, move = example["seat"], example["move"] - 1
    assert (a["strategies"][seat], b["strategies"][seat]) == (STRONG, WEAK)
    assert (a["hands"], a["moves"][:move]) == (b["hands"], b["moves"][:move])
    assert (a["moves"][move], b["moves"][move]) == ([seat, example["a"]], [seat, example["b"]])
    assert a["winners"] != b["winners"]
