"""Bots in notebooks and in archives within a folder."""

import shutil
from pathlib import Path

import pytest
from bots import record, write
from exports import bot_code, notebook, saved, tarred, zipped

import cardsim
from cardsim.bots.unpack.notebooks import cells_in, read_notebook, script_of

BOT = bot_code("return view.legal[TABLE['end']]")
TRIAL = "import cardsim\nrun = cardsim.tournament(Bot, 'default')\nrun.summary"
RUN = {"against": "highest-card", "games": 8, "seed": 1, "on_fault": "forfeit", "workers": 1}


def names_after(*cells):
    exec(script_of(cells).text, names := {})
    return names


@pytest.mark.parametrize(
    "setup",
    [
        "TABLE = {'end': -1}",
        "%pip install cardsim\n!ls (\nfiles = !ls\nTABLE = {'end': (5\n% 3) - 3}\nTABLE?",
        "TABLE = {}\nfor key in ['end']:\n    !echo\n    TABLE[key] = -1",
        "TABLE = {}; TABLE.update(end=-1); input()",
        "TABLE = {}\ndef put():\n    TABLE['end'] = -1\ndef learn():\n    put()\nlearn()",
        "def fill(table):\n    table['end'] = -1\nTABLE = {}\nfill(TABLE)",
        "TABLE = {}\nclass Coach:\n    def __init__(self, t): self.go = lambda: t.update(end=-1)\n"
        "coach = Coach(TABLE)\ncoach.go()",
        "  %time TABLE = {'end': -1}",
        "TABLE = None\ndef load():\n    global TABLE\n    TABLE = {'end': -1}\nload()",
    ],
)
def test_what_the_bot_needs_is_kept(setup):
    assert names_after(setup, BOT, TRIAL)["TABLE"] == {"end": -1}


@pytest.mark.parametrize(
    "cell",
    [
        TRIAL,
        "from cardsim import compare as c\nfor end in (0, 1):\n    TABLE['end'] = end\n    c(Bot)",
        "import cardsim as sim\nfor TABLE in ({}, {}):\n    sim.compare(Bot)",
        "import matplotlib.pyplot as plt\nplt.plot(TABLE)",
        "from google.colab import drive\ndrive.mount('/content')",
        "view = missing()\nassert Bot().lead(view) == TABLE",
        "print(TABLE.missing())",
        "Bot().lead(None)",
        "import unittest\nclass T(unittest.TestCase): pass\nunittest.main()",
        "def test_it():\n    assert not TABLE\ntest_it()",
        "if __name__ == '__main__':\n    TABLE = None",
        "this is not Python",
        "class Bot(TrickPlayer)",
    ],
)
def test_what_only_tries_the_bot_is_left_out(cell):
    names = names_after("TABLE = {'end': -1}", BOT, cell, BOT)
    assert {name for name in names if "__" not in name} == {"TABLE", "TrickPlayer", "Bot"}
    assert names["TABLE"] == {"end": -1}


@pytest.mark.parametrize(
    ("cell", "untrained"),
    [
        ("TABLE['end'] = int(run.summary['win_rate'][0])", ["TABLE"]),
        ("TABLE = cardsim.tune(Bot).best", ["TABLE"]),
        ("def train(t):\n    t['end'] = cardsim.compare(Bot).seed\ntrain(TABLE)", ["TABLE"]),
        ("Bot.risk = run.seed", ["Bot"]),
        ("for TABLE in ({}, {}):\n    cardsim.compare(Bot)\nTABLE = {'end': 0}", []),
        ("def rate(bot):\n    return cardsim.compare(bot)\nbest = rate(Bot)", []),
        ("print(TABLE, run)\nimport matplotlib.pyplot as plt\nplt.plot(TABLE)", []),
    ],
)
def test_what_a_notebook_learns_by_playing_is_named(cell, untrained):
    assert script_of(["TABLE = {'end': -1}", BOT, TRIAL, cell]).untrained == untrained


def test_a_notebook_that_trains_by_playing_does_not_play_untrained():
    write("class/ann.ipynb", notebook("TABLE = {}", BOT, TRIAL, "TABLE['end'] = run.seed"))
    for given in ("class", "class/ann.ipynb"):
        with pytest.raises(cardsim.UsageError, match=r"ann\.ipynb sets TABLE by playing"):
            cardsim.tournament(given, **RUN)


def test_a_broken_last_version_is_not_replaced_by_an_earlier_one():
    with pytest.raises(SyntaxError):
        names_after(BOT, "class Bot(TrickPlayer)")


def test_written_files_and_exported_scripts_are_read():
    cells = ["%%writefile ../a.py\nA = 1", "%%writefile -a a.py\nB = 2", "%%bash\nclass X(Player):"]
    script, written = read_notebook(Path(write("n.ipynb", notebook(*cells))))
    assert (script.text, written) == ("", {"a.py": "A = 1\nB = 2\n"})
    exported = (
        f"# In[1]:\nget_ipython().system('ls')\nTABLE = 1\n# In[ ]:\n{BOT}\n# In[3]:\n{TRIAL}"
    )
    assert names_after(*cells_in(exported))["TABLE"] == 1


def test_a_folder_plays_its_archives_and_notebooks_and_the_run_keeps_them():
    highest = bot_code("return view.legal[-1]")
    reads = {"hw/bot.py": bot_code("return view.legal[int(open('end').read())]"), "hw/end": "-1"}
    writes = notebook(f"%%writefile bot.py\n{highest}", "!cardsim check bot.py")
    files = {
        "ann.py": highest,
        "ann.ipynb": notebook(bot_code()),
        "bo.ipynb": notebook("from bo_utils import TABLE", BOT, TRIAL),
        "bo_utils.py": "TABLE = {'end': -1}",
        "cy/work.zip": zipped({"inner.tar.zst": tarred(reads, "zst")}),
        "di.zip": zipped({"hw.ipynb": writes}),
        "ed.zip": zipped({"../ann.py": ""}),
    }
    saved("class", files | {"all.zip": zipped(files)})
    run = cardsim.tournament("class", **RUN)
    assert sorted(run.summary["source"]) == [
        *("ann.py", "bo.ipynb/bo.ipynb.py", "cy/bot.py", "di.zip/bot.py")
    ]
    assert (run.summary["mean_score"].nunique(), len(run.faults)) == (1, 0)
    causes = ["unpacked beside it", "ann.py plays in its place", "leads out of its folder"]
    notes = record(run.folder)["left_out"]
    assert [cause in note for cause, note in zip(causes, notes, strict=True)] == [True] * 3
    shutil.rmtree("class")
    assert cardsim.reproduce(run)["matches"].all()


def test_a_named_notebook_has_the_files_beside_it(caplog):
    write("end.txt", "-1")
    write("my bot.ipynb", notebook("TABLE = {'end': int(open('end.txt').read())}", BOT, TRIAL))
    run = cardsim.tournament("my bot.ipynb", **RUN)
    assert (run.summary["strategy"].tolist(), len(run.faults)) == (["bot"], 0)
    assert cardsim.reproduce(run)["matches"].all()
    assert "my bot" not in caplog.text
    with pytest.raises(cardsim.UsageError, match=r"empty\.ipynb defines no bot"):
        cardsim.check(write("empty.ipynb", notebook("1 + 1")))
