"""`cardsim tune`."""

import csv
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from bots import CHECKOUT, write
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim import Entry, TrickPlayer, UsageError
from cardsim.bots.select.parameters import constructor_of
from cardsim.bots.select.spec import read_choices
from cardsim.tuning.proposals import Proposals
from cardsim.tuning.search import Search, is_hopeless, looks_until
from cardsim.tuning.space import read_space

pytestmark = pytest.mark.xdist_group("tune")  # Optuna and matplotlib load once.

# Its best setting is risk=0.7, depth=3, style=b. The further from it, the more often it blunders.
KNOWN = (CHECKOUT / "benchmarks" / "known_best.py").read_text("utf-8")
exec(KNOWN, SCOPE := {"__name__": __name__})
KnownBest = SCOPE["KnownBest"]
RANGES = "risk=0..1,depth=1..6,style=a|b"
QUICK = {"games": 64, "final_games": 16, "players": 2, "seed": 1, "against": "highest-card"}


@pytest.fixture
def no_chart(monkeypatch):
    monkeypatch.setattr("cardsim.api.tuning.Tuning.chart", type("Blank", (), {"png": bytes}))


class Typed:
    def __init__(
        self, real: float, count: int, f=0.5, n=2, free=None, maybe: float | None = None, word="a"
    ):
        pass


def space_of(text):
    return read_space(constructor_of(Typed), read_choices(text, text))


def proposed(text, count):
    proposals, found = Proposals(space_of(text), 1, 1), []
    while len(found) < count and (setting := proposals.next()):
        proposals.tell(setting, len(found) % 3)
        found.append(setting)
    return found


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((f"{name}=0..3", float) for name in ("real", "f", "maybe")),
        *((f"{name}=0..3", int) for name in ("count", "n", "free")),
        *(("n=0.0..3", float), ("free=0..1.5", float), ("count=1.0..1e3:log", int)),
    ],
)
def test_a_range_is_of_the_kind_that_the_bot_asks_for(text, kind):
    assert {type(*setting.values()) for setting in proposed(text, 3)[1:]} == {kind}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("count=-2..1", [-2, -1, 0, 1]),
        ("count = 2 .. 9 : 3", [2, 5, 8]),
        ("real=-0.1..0.3:0.1", [-0.1, 0.0, 0.1, 0.2, 0.3]),
        ("count=1..14:LOG", list(range(1, 15))),
        ("word=../a|b", ["../a", "b"]),
        ("real=1..1,count=3|4|4.0", [3, 4]),
    ],
)
def test_a_small_space_is_tried_whole_and_once(text, values):
    assert sorted(value for each in proposed(text, 99) for value in each.values()) == values


@given(st.integers(-999, 999), st.integers(1, 10**6), st.integers(-9, 6), st.floats(0, 1))
def test_a_real_value_stays_in_its_range_and_moves_little(start, width, power, place):
    low, high = float(f"{start}e{power}"), float(f"{start + width}e{power}")
    axis = space_of(f"real={start}e{power}..{start + width}e{power}").axes["real"]
    value = min(low + place * (high - low), high)
    assert low <= axis.rounded(value) <= high
    assert abs(axis.rounded(value) - value) <= (high - low) / 1000


def test_a_log_range_gives_each_power_its_share():
    values = [each["real"] for each in proposed("real=1e-8..1:log", 10)]
    assert 2 <= sum(value < 1e-4 for value in values) <= 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("real=1..-1", r"backwards. Write real=-1\.\.1"),
        ("reel=0..1", "Did you mean real?"),
        ("count=0..1.5", "whole numbers"),
        ("real=0..1:log", "above 0"),
        *((f"real=0..1:{step}", "The step") for step in (0, -1, 2)),
        *((f"real={r}", "LOW..HIGH") for r in ("0...1", "0..", "..1", "0..1|2", "0..1:big")),
        ("real=0..1e99", "limits"),
        ("word=1..3", "not a number"),
        ("count=a|b", "whole number"),
        ("count=3", "nothing to search"),
    ],
)
def test_a_range_that_cannot_be_searched_is_explained(text, message):
    with pytest.raises(UsageError, match=message):
        space_of(text)


def test_a_trial_that_would_have_won_is_seldom_dropped_and_a_bad_one_soon():
    rng = np.random.default_rng(1)

    def first_drop(edge):
        gains = rng.choice([-0.5, -0.25, 0, 0.25, 0.5], 1000, p=[0.05, 0.2, 0.5, 0.2, 0.05])
        gains += edge - gains.mean()
        return next((n for n in looks_until(1000)[:-1] if is_hopeless(gains[:n], 1000)), 1000)

    assert np.mean([first_drop(0.005) < 1000 for _ in range(150)]) < 0.06
    assert np.mean([first_drop(-0.1) for _ in range(50)]) < 80


def test_it_finds_the_known_best_setting_and_measures_it_on_other_deals():
    options = {"against": "highest-card", "players": 2, "by": "score", "out": False}
    tuning = cardsim.tune(KnownBest, RANGES, trials=50, games=200, seed=1, **options)
    assert tuning.parameters == {"risk": pytest.approx(0.7, abs=0.12), "depth": 3, "style": "b"}
    assert tuning.gain.verdict == "better"
    trials = tuning.trials
    assert trials.iloc[0, 1:4].tolist() == [0.2, 5, "a"]
    assert trials["games"].sum() < 0.6 * 50 * 200

    def mean(games, seed):
        run = cardsim.tournament(tuning.strategy, games=games, seed=seed, **options)
        return run.summary["mean_score"][0]

    assert mean(200, 1) == trials["mean_score"][trials["status"] == "finished"].max()
    assert tuning.run.seed != 1
    assert mean(800, tuning.run.seed) == tuning.summary["mean_score"][0]
    assert not list(Path().iterdir())


@pytest.mark.parametrize("game", ["hearts", "spades", CHECKOUT / "docs/examples/games/briscola.py"])
def test_a_shipped_bot_is_tuned_by_its_games_measure(game):
    options = {"game": game, "by": "score", "games": 4, "seed": 2, "out": False}
    tuning = cardsim.tune("ismcts:iterations=1|3", final_games=1, **options)
    figure = tuning.trials.columns[-2]
    run = cardsim.tournament("ismcts:iterations=1|3", against="default", **options)
    assert tuning.strategy == run.summary["strategy"][0]
    assert sorted(tuning.trials[figure]) == sorted(run.summary[figure])


def test_the_command_ends_with_a_strategy_to_paste(cli):
    write("my bots/best.py", KNOWN)
    typed = "Zoë=my bots/best.py:risk=0..1,depth=3,style=b|=a$"
    done = cli("tune", typed, "--trials", 4, "--games", 40, "--seed", 1, "--out", "found")
    (strategy,) = shlex.split(done.stdout.splitlines()[-1])
    assert strategy.startswith("Zoë=my bots/best.py:risk=0.")
    assert ",depth=3,style=" in strategy
    assert f"Repeat  cardsim tune '{typed}' --trials 4" in done.stdout
    with Path("found/trials.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["style"] for row in rows} == {"b", "'=a$"}
    best = max(float(row["win_rate"]) for row in rows if row["status"] == "finished")
    run = cardsim.tournament(strategy, against="default", games=40, seed=1, out=False)
    assert run.summary["win_rate"][0] == best
    assert Path("found/chart.png").read_bytes().startswith(b"\x89PNG")
    assert not Path("found/PARTIAL.txt").exists()
    with pytest.raises(UsageError, match="holds a search"):
        cardsim.load("found")


def test_a_broken_search_goes_on_as_an_unbroken_one(no_chart, monkeypatch):
    write("best.py", KNOWN + "\nimport pathlib\npathlib.Path('table' + '.txt').read_text()\n")
    write("table.txt", "1")
    typed, options = f"best.py:{RANGES}", QUICK | {"trials": 14}
    whole = cardsim.tune(KnownBest, RANGES, **options, out=False)

    def interrupted(search, *arguments, original=Search._try):
        if len(search._trials) == 11:
            raise KeyboardInterrupt
        return original(search, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Search, "_try", interrupted)
        with pytest.raises(
            KeyboardInterrupt, match=r"11 trials. To go on: cardsim tune .* --out a"
        ):
            cardsim.tune(typed, **options, workers=2, out="a")
    assert "--out a" in Path("a/PARTIAL.txt").read_text("utf-8")
    for name, message in (("best.py", "another version of the bot"), ("table.txt", "table.txt")):
        before = Path(name).read_bytes()
        Path(name).write_bytes(before + b"# edited")
        with pytest.raises(UsageError, match=message):
            cardsim.tune(typed, **options, out="a")
        Path(name).write_bytes(before)
    again = cardsim.tune(typed, **options | {"seed": None}, workers=1, out="a")
    assert again.history == whole.history
    assert again.gain == whole.gain


def test_a_finished_search_keeps_its_runs_and_refuses_a_class_that_has_changed_unseen(no_chart):
    class Outer(KnownBest):
        def lead(self, view):
            return sorted(view.legal)[place]

    place = -1
    cardsim.tune(Outer, "depth=1..6", trials=1, **QUICK, out="a")
    with pytest.raises(UsageError, match="another --games"):
        cardsim.tune(Outer, "depth=1..6", **QUICK | {"games": 32}, out="a")
    before = Path("a/final/games.csv").read_bytes()
    cardsim.tune(Outer, "depth=1..6", trials=1, **QUICK | {"final_games": 2}, out="a")
    assert Path("a/final-1/games.csv").read_bytes() == before
    place = 0
    with pytest.raises(UsageError, match="now plays differently"):
        cardsim.tune(Outer, "depth=1..6", **QUICK, out="a")
    assert len(json.loads(Path("a/search.json").read_bytes())["trials"]) == 1


def test_a_policy_is_made_anew_for_each_setting():
    class Edge(cardsim.PolicyPlayer):
        trained_on, batch_size = "tricks", 4

        def __init__(self, end):
            self.end = end

        def policy(self, observations, masks):
            return (masks * (99 + self.end * np.arange(masks.shape[1]))).argmax(axis=1)

    trials = cardsim.tune(Edge, "end=-1|1", **QUICK | {"games": 16}, out=False).trials
    options = {"games": 16, "players": 2, "seed": 1, "against": "highest-card", "out": False}
    for end, rate in zip(trials["end"], trials["win_rate"], strict=True):
        assert cardsim.tournament(Entry(Edge, end=end), **options).summary["win_rate"][0] == rate
    assert trials["win_rate"].nunique() == 2


def test_a_policy_that_needs_a_value_keeps_its_game_and_its_batch_size():
    class Needy(cardsim.PolicyPlayer):
        trained_on = "tricks"

        def __init__(self, end, rows=3):
            self.batch_size = rows

        def policy(self, observations, masks):
            return masks.argmax(axis=1)

    options = {"games": 4, "final_games": 4, "out": False}
    found = cardsim.tune(Needy, "end=0|1,rows=2", **options)
    assert found.run.record.entrants[0].batch_size == 2
    with pytest.raises(UsageError, match="trained on tricks"):
        cardsim.tune(Needy, "end=0|1", game="hearts", **options)


class Fragile(TrickPlayer):
    def __init__(self, way, also=None):
        self.way = way
        if way == "refuse":
            raise ValueError("not that")

    def lead(self, view):
        while self.way == "hang":
            pass
        return "nonsense" if self.way == "illegal" else view.legal.highest()


def test_settings_that_fail_cost_only_their_own_trials():
    ways = "way=refuse|hang|illegal|fine"
    tuning = cardsim.tune(Entry(Fragile, also=[1]), ways, move_time=0.1, **QUICK, out=False)
    causes = dict(zip(tuning.trials["way"], tuning.trials["cause"], strict=True))
    assert "not that" in causes["refuse"]
    assert "took over 0.1 s" in causes["hang"]
    assert "nonsense" in causes["illegal"]
    assert repr(tuning.strategy) == "Entry(Fragile, also=[1], way='fine')"
    assert tuning.verdict == "The defaults are not measured, since way has none."


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((Fragile, "way=refuse|illegal"), {}, "Every trial failed"),
        ((Fragile, "also=1..2"), {}, "way of Fragile has no default"),
        ((KnownBest, RANGES), {"against": Entry(Fragile, way="illegal")}, "the opponent fragile"),
        (("default:a=1..2",), {}, "tune takes one"),
        ((KnownBest, {"risk": (0, 1)}), {}, "as text"),
        ((KnownBest, RANGES), {"trials": 10**6}, "--trials must be"),
    ],
)
def test_a_search_that_cannot_work_says_why(arguments, options, message):
    with pytest.raises(cardsim.CardsimError, match=message):
        cardsim.tune(*arguments, **QUICK | options, out=False)


def test_without_optuna_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(UsageError, match=r'^[^\n]*pip install "\.\[tune\]"$'):
        cardsim.tune(KnownBest, RANGES)
