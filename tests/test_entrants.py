"""From STRATEGY arguments and folders of submissions to labelled entrants."""

import os
import sys
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from bots import bot, record, write
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import cardsim
from cardsim.bots.entrant import Entrant, kebab
from cardsim.bots.select.labels import distinct
from cardsim.bots.select.spec import Spec, parse


def labels(*strategies, **options):
    run = cardsim.tournament(strategies, games=40, seed=1, **options)
    return [entrant["label"] for entrant in record(run.folder)["entrants"]]


TWINS = [f"{end}=mix:lead={end},follow={end},discard={end}" for end in ("highest", "lowest")]


def scores(run):
    return dict(zip(run.summary["strategy"], run.summary["mean_score"], strict=True))


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("mix", Spec("mix")),
        (" v2 = bots/mine.py::Thrifty ", Spec("bots/mine.py", "v2", "Thrifty")),
        (r"C:\bots\b.py::B:n=1", Spec(r"C:\bots\b.py", "", "B", ({"n": "1"},))),
        ("=1+1=mix", Spec("mix", "=1+1")),
        ("m=mix:a=1|2, b=x", Spec("mix", "m", "", ({"a": "1", "b": "x"}, {"a": "2", "b": "x"}))),
        ("js=exec:node bot.js --a=b:c", Spec("exec:node bot.js --a=b:c", "js")),
    ],
)
def test_parsing(text, spec):
    assert parse(text) == spec


@given(st.text(st.sampled_from("ab=:|,/\\ ."), max_size=12))
def test_any_text_parses_or_is_refused(text):
    try:
        assert parse(text).grid
    except cardsim.UsageError as error:
        assert repr(text) in str(error)  # noqa: PT017


@given(st.lists(st.tuples(st.sampled_from(["a", "a-2", "x/a", ""]), st.sampled_from("ab"))))
def test_labels_are_always_distinct(wishes):
    entrants = [Entrant("file", f"{stem}.py", "/x", "A", label=label) for label, stem in wishes]
    assert len({each.label for each in distinct(entrants)}) == len(wishes)


def test_kebab_case():
    names = ["Thrifty", "MyMCTSBot", "Bot2Go", "my_bot"]
    assert list(map(kebab, names)) == ["thrifty", "my-mcts-bot", "bot2-go", "my-bot"]


def test_a_file_enters_the_bots_that_it_defines():
    write(
        "b.py",
        """
        from cardsim import EightsPlayer, TrickPlayer
        from cardsim.strategies.tricks.long_suit import LongSuit
        class _Base(TrickPlayer): pass
        class One(_Base): pass
        class Two(LongSuit): pass
        class OtherGame(EightsPlayer): pass
        Alias = One
        """,
    )
    assert labels("b.py") == ["one", "two"]
    assert labels("b.py::Two", "v=b.py", "Long_Suit") == ["two", "v/one", "v/two", "long-suit"]


def test_a_grid_enters_every_combination_with_typed_values():
    write(
        "b.py",
        """
        import dataclasses, cardsim
        @dataclasses.dataclass
        class B(cardsim.TrickPlayer):
            n: int = 1
            on: bool = False
            word: str = ""
        """,
    )
    run = cardsim.tournament("b.py:n=1|2e1,on=TRUE,word=007", games=8)
    assert [each["parameters"] for each in record(run.folder)["entrants"]] == [
        {"n": 1, "on": True, "word": "007"},
        {"n": 20, "on": True, "word": "007"},
    ]


def test_mix_plays_as_the_bots_it_borrows_from():
    mixed = "mix:lead=count,follow=count,discard=count"
    run = cardsim.tournament([f"m={mixed}", "card-counter"], against="default", games=40)
    assert scores(run)["m"] == scores(run)["card-counter"]


def test_two_classes_with_one_name_get_two_rows():
    files = bot("alice/bot.py"), bot("bob/bot.py"), bot("mine.py", name="LongSuit")
    assert labels(*files, "long-suit") == ["alice/bot", "bob/bot", "mine", "long-suit"]


IMPORTS = {
    "plain": ("utils.py", "import utils", "return utils.pick(view)"),
    "late": ("utils.py", "", "from utils import pick\nreturn pick(view)"),
    "relative": ("utils.py", "from .utils import pick", "return pick(view)"),
    "package": ("lib/utils.py", "import lib.utils", "return lib.utils.pick(view)"),
    "path": (
        "lib/utils.py",
        "sys.path.append(os.path.join(os.path.dirname(__file__), 'lib'))\nimport utils",
        "return utils.pick(view)",
    ),
}


@pytest.mark.parametrize("trust", [False, True])
def test_each_submission_gets_its_own_helpers(trust):
    students = list(product(IMPORTS, ["highest", "lowest"]))
    for way, end in students:
        helper, top, body = IMPORTS[way]
        bot(f"class/{way}-{end}/bot.py", body, top=top)
        write(f"class/{way}-{end}/{helper}", f"def pick(view): return view.legal.{end}()")
    run = cardsim.tournament(["class", *TWINS], against="long-suit", games=12, seed=1, trust=trust)
    got = scores(run)
    hashes = {each["label"]: each["hashes"] for each in record(run.folder)["entrants"]}
    assert got["highest"] != got["lowest"]
    for way, end in students:
        assert got[f"{way}-{end}/bot"] == got[end], way
        assert f"{way}-{end}/{IMPORTS[way][0]}" in hashes[f"{way}-{end}/bot"]
    assert not list(Path("class").rglob("__pycache__"))


def test_a_folder_as_it_comes_from_a_course_site(caplog):
    zoe = unicodedata.normalize("NFD", "Zoë Müller_17_assignsubmission_file")
    bot(f"class/{zoe}/hand in/My Bot (2).PY")
    bot("class/ann/bot.py")
    Path("class/ann/bot.py").write_bytes(
        b"\xef\xbb\xbf" + Path("class/ann/bot.py").read_bytes().replace(b"\n", b"\r\n")
    )
    write("class/ann/try_it.py", "open('ran.txt', 'w'); input()")
    write("class/ann/test_bot.py", "import nowhere\nclass T(nowhere.Case): pass")
    write("class/ann/notes.txt", "class Player")
    bot("class/ann/.venv/lib/old.py")
    bot("class/__MACOSX/ann/bot.py")
    write("class/ben/bot.py", "from cardsim import TrickPlayer\nclass Bot(TrickPlayer)\n")
    write("class/cy/work.zip", "")
    run = cardsim.tournament("class", games=8, seed=1, on_fault="forfeit")
    summary = run.summary.set_index("strategy")
    assert set(summary.index) == {
        "Zoë Müller_17_assignsubmission_file/hand in/My Bot (2)",
        "ann/bot",
        "ben/bot",
    }
    assert summary.loc["ben/bot", ["rank", "games", "win_rate", "status"]].tolist() == [
        3,
        0,
        0,
        "failed",
    ]
    assert "SyntaxError" in run.faults["cause"].item()
    assert "cy is left out: it has no bot that can be read. work.zip cannot be" in caplog.text
    assert not Path("ran.txt").exists()
    with pytest.raises(cardsim.UsageError, match="SyntaxError"):
        cardsim.tournament("class")


@pytest.mark.slow
def test_an_import_that_goes_wrong_is_listed_and_the_run_goes_on():
    causes = {
        "while True: pass": "to load",
        "os._exit(3)": "status 3",
        "sys.exit()": "SystemExit",
        "input()": "standard input",
        "import cardsim; cardsim.tournament(__file__)": "__main__",
    }
    for number, top in enumerate(causes):
        bot(f"class/bad{number}.py", top=top)
    bot("class/good.py", name="Good")
    run = cardsim.tournament("class", games=8, on_fault="forfeit", load_time=2)
    assert run.summary["status"].tolist() == ["ok"] + ["failed"] * len(causes)
    told = run.faults.sort_values("strategy")["cause"]
    for cause, line in zip(causes.values(), told, strict=True):
        assert cause in line


def test_a_bot_called_random_does_not_replace_the_module():
    body = "return random.choice(view.legal)"
    bot("class/random.py", body, "Dice", top="import random")
    bot("class/other.py", body, "Other", top="import random")
    assert labels("class") == ["other", "dice"]


@pytest.mark.slow
def test_editing_a_file_during_the_run_does_not_change_the_run():
    file = bot("b.py", "open(__file__, 'w').write('broken(')\nreturn view.legal.lowest()")
    assert cardsim.tournament([file], games=30, workers=2).reproducible


def test_decisions_are_found_wherever_python_would_find_them():
    ways = [
        "def __init__(self): self.lead = self.follow = self.discard = low",
        "def __init__(self): [setattr(self, n, low) for n in ('lead', 'follow', 'discard')]",
        "def __init__(self): self.__dict__.update(lead=low, follow=low, discard=low)",
        "def __getattribute__(self, name): return low",
        "lead = follow = discard = staticmethod(low)",
        "lead = follow = discard = classmethod(lambda cls, view: low(view))",
    ]
    top = (
        "import cardsim\ndef low(view): return view.legal.lowest()\nclass Odd(cardsim.TrickPlayer):"
    )
    files = [write(f"odd{number}.py", f"{top}\n {way}") for number, way in enumerate(ways)]
    got = scores(cardsim.tournament([*files, bot("b.py")], against="default", games=24, seed=1))
    assert list(got.values()) == [got["bot"]] * (len(ways) + 1)


def test_one_students_file_is_not_anothers_module():
    bot("class/statistics.py", name="Flat")
    write("class/utils.py", "")
    bot("class/ann/bot.py", "statistics.mean([1])\nreturn view.legal[0]", top="import statistics")
    bot("class/bo/bot.py", top="import utils")
    faults = cardsim.tournament("class", games=8, on_fault="forfeit").faults
    assert faults["strategy"].tolist() == ["bo/bot"]


def test_a_wrapper_folder_hides_nobody_and_a_stray_file_fails_nobody(caplog):
    bot("HW 3: bots/week/ann/bot.py" if os.name != "nt" else "HW 3/week/ann/bot.py")
    root = next(Path().iterdir())
    write(root / "week/ann/scratch.py", "from cardsim import TrickPlayer\nimport nowhere")
    write(root / "week/cy/bot.py", "from cardsim import TrickPlayer\nclass Bot: pass")
    write(root / "week/di/work.zip", "")
    summary = cardsim.tournament(str(root), games=4, on_fault="forfeit").summary
    assert summary[["source", "status"]].values.tolist() == [
        ["ann/bot.py", "ok"],
        ["cy/bot.py", "failed"],
    ]
    assert "di is left out" in caplog.text


LOADINGS = [
    "END = int(open('end.txt').read())",
    "os.chdir(os.path.dirname(__file__)); END = int(open('end.txt').read())",
    "import importlib; END = importlib.import_module('model').Model().end",
    "import model, pickle; END = pickle.loads(b'cmodel\\nModel\\n.')().end",
    "import pickle; END = pickle.loads(b'cmodel\\nModel\\n.')().end",
]


@pytest.mark.parametrize("when", ["import", "creation"])
@pytest.mark.slow
def test_a_bot_loads_as_it_would_in_its_own_folder(when):
    twins = {}
    for (number, loading), twin in product(enumerate(LOADINGS), ["lowest", "highest"]):
        at_import, at_creation = (loading, "pass") if when == "import" else ("", loading)
        student, end = f"{twin}{number}", -(twin == "highest")
        twins[f"{student}/bot"] = twin
        write(f"class/{student}/end.txt", str(end))
        write(f"class/{student}/model.py", f"class Model: end = {end}")
        write(
            f"class/{student}/bot.py",
            f"""
            import os, cardsim
            {at_import}
            class Bot(cardsim.TrickPlayer):
                def __init__(self):
                    {at_creation}
                    self.end = END
                def lead(self, view): return view.legal[self.end]
                follow = discard = lead
            """,
        )
    run = cardsim.tournament(["class", *TWINS], against="long-suit", games=8, seed=1)
    got = scores(run)
    assert got["lowest"] != got["highest"]
    assert {label: got[label] for label in twins} == {k: got[twin] for k, twin in twins.items()}
    assert len(cardsim.replay(run, "0-11")) == 12


def test_annotations_may_name_what_only_a_type_checker_imports():
    game = "class G(cardsim.TrickRules):\n def score(self, deal: Deal, seat: Seat): return seat"
    player = "class B(cardsim.TrickPlayer):\n def __init__(s, n: int, x: Risk = 1): assert n == 2"
    write("g.py", f"import cardsim\n{game}")
    write("b.py", f"import cardsim\n{player}")
    run = cardsim.tournament(["b.py:n=2.0,x=3", "random"], game="g.py", games=4)
    assert run.games.filter(like="score").values.tolist() == [[0, 1, 2, 3]] * 4


@pytest.mark.skipif(sys.version_info < (3, 15), reason="needs lazy imports")
@pytest.mark.parametrize("isolate", [False, True])
def test_a_lazy_import_finds_the_bots_own_helper(isolate):
    for name, end in (("ann", 0), ("bob", -1)):
        top = "lazy import helper\nlazy from other import STEP"
        bot(f"{name}/bot.py", "return view.legal[helper.END * STEP]", name.title(), top=top)
        write(f"{name}/helper.py", f"END = {end}")
        write(f"{name}/other.py", "STEP = 1")
    bot("low.py", "return view.legal[0]", "Ann")
    bot("high.py", "return view.legal[-1]", "Bob")
    lazy = cardsim.tournament(["ann/bot.py", "bob/bot.py"], games=20, seed=1, trust=not isolate)
    plain = cardsim.tournament(["low.py", "high.py"], games=20, seed=1)
    assert lazy.games.equals(plain.games)


def test_namesakes_that_are_also_the_opponents_keep_their_paths():
    both = [Entrant("file", "bot.py", f"/{folder}", "Bot") for folder in "ab"]
    labelled = distinct([*both, *(replace(each, opponent=True) for each in both)])
    expected = ["a/bot", "b/bot", "a/bot (opponent)", "b/bot (opponent)"]
    assert [each.label for each in labelled] == expected
