"""In a shared folder, an isolated bot gets a loose file only by the layout or the user's word."""

import io
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from bots import bot, csv_bytes, write
from typer.testing import CliRunner

import cardsim
from cardsim.bots.remote import sandbox
from cardsim.bots.select.doubts import FilesInDoubt
from cardsim.bots.select.loose import own_files
from cardsim.bots.select.wishes import Wishes
from cardsim.cli import app
from cardsim.cli.asking import asking

GRADING = {"against": "long-suit", "games": 1, "seed": 7, "on_fault": "forfeit"}
confined = pytest.mark.skipif(bool(sandbox.gaps()), reason="this system cannot confine bots")
links = pytest.mark.skipif(sys.platform == "win32", reason="needs links")


def fate(file, code=None, main="class/ann.py", rivals=("class/bob.py",), **wishes):
    """What becomes of a file of the bot's folder, which by default its code opens."""
    path = Path(main).parent / file
    if not path.exists():
        write(path, "1")
    bot(main, top=f"open({file!r})" if code is None else code)
    entered = {Path(each if Path(each).exists() else bot(each)).resolve() for each in rivals}
    own = own_files(Path(main).resolve(), entered, Wishes(**wishes))
    if Path.cwd() / path in own.files:
        return "given"
    return "asked" if own.doubted else "withheld" if own.withheld else "unseen"


def reader(path, can=(), cannot=()):
    """A bot that forfeits unless it can read just these, by either kind of path."""
    here = Path(path).resolve().parent
    expected = {str(p): n in can for n in (*can, *cannot) for p in (n, here / n)}
    top = """
    def can_read(path):
        try:
            return bool(open(path, "rb").read())
        except OSError:
            return False
    """
    body = f"assert all(can_read(p) == e for p, e in {expected}.items())"
    return bot(path, f"{body}\nreturn view.legal.lowest()", top=top)


@pytest.mark.parametrize(
    ("file", "code", "expected"),
    [
        *((name, None, "asked") for name in ("ids.json", "weights.json", "model.npy", "q.pkl")),
        *((name, None, "asked") for name in ("table.csv", "7.txt", "token", "data/1.json")),
        *((name, None, "asked") for name in ("ann.json", "ann_2027.csv", "ann_model_grades.npy")),
        *((name, None, "given") for name in ("ann_weights.json", "ann-Model2.pt", "ann_params/1")),
        *((name, None, "withheld") for name in ("ann.xlsx", "exam.PDF", "data/notes.docx")),
        ("bob_weights.json", None, "asked"),
        ("run_all.py", "import run_all", "asked"),
        ("run_all.py", "open('run_all.py')", "asked"),
        ("run_all.py", "# Try run_all first.", "unseen"),
        ("lib/deep.py", "from lib.deep import x", "asked"),
        ("utils.py", "import utils", "asked"),
        ("helpers.py", "import helpers", "asked"),
        ("ann_helpers.py", "from ann_helpers import x", "given"),
        ("q.npy", "glob('*.npy')", "asked"),
        ("ann.json", "Path(__file__).with_suffix('.json')", "asked"),
        ("ann.txt", "", "unseen"),
        ("ann.pdf", "print(__file__)", "unseen"),
        ("log.txt", "open('log.txt', 'a')", "withheld"),
        ("log.txt", "Path('log.txt').write_text('')", "withheld"),
        ("q.pkl", "open('q.pkl', 'wb'), open('q.pkl', 'rb')", "asked"),
    ],
)
def test_beside_a_rival(file, code, expected):
    assert fate(file, code) == expected


@pytest.mark.parametrize(
    ("main", "file", "expected"),
    [
        *(("own/bot.py", name, "given") for name in ("openings.json", "data/1.csv", "brain.py")),
        ("own/bot.py", "grades.json", "asked"),
        ("own/bot.py", "list.xlsx", "withheld"),
        *(("bot.py", name, "given") for name in ("weights.json", "model2.pt", "bot_utils.py")),
        *(("bot.py", name, "asked") for name in ("ids.json", "bot.json", "utils.py", "table.csv")),
    ],
)
def test_with_no_rival(main, file, expected):
    assert fate(file, main=main, rivals=()) == expected


def test_what_someone_else_reads_is_in_doubt_whatever_its_name():
    bot("class/bob.py", top="open('best_model.npy')")
    assert fate("best_model.npy", main="class/best.py") == "asked"
    write("class/mark.py", "import ann_utils")
    assert fate("ann_utils.py", "import ann_utils") == "asked"
    write("class/train.py", "np.save('ann_model.npy', x)")
    assert fate("ann_model.npy") == "given"


@pytest.mark.parametrize("other", ["reference.py", "Bob/bot.py"])
def test_importing_the_other_bots_does_not_make_the_folder_its_own(other):
    bot(f"class/{other}")
    write("class/ids.json", "1")
    assert fate(other, "import reference, Bob.bot", rivals=()) == "asked"
    assert fate("ids.json", "import reference, Bob.bot", rivals=()) != "given"


def test_an_entrant_is_shared_only_by_its_own_name():
    bot("class/bob.py")
    assert fate("bob.py", "import bob", share=["class"]) == "withheld"
    assert fate("bob.py", "import bob", share=["class/bob.py"]) == "given"


def test_what_a_helper_names_is_asked_with_it_unless_the_helper_is_withheld():
    write("class/brain.py", "open('ids.json')")
    write("class/ids.json", "1")
    main = Path(bot("class/ann.py", top="import brain")).resolve()
    bot("class/bob.py")
    assert own_files(main, (), Wishes()).doubted == ["class/brain.py", "class/ids.json"]
    assert own_files(main, (), Wishes(withhold=["brain.py"])) == ([main], ["class/brain.py"], [])


@links
def test_a_link_counts_as_what_it_leads_to():
    for name in ("class/ids.json", "class/bob.py", "outside.json"):
        write(name, "1")
    for name, target in (
        ("weights", "ids.json"),
        ("model", "bob.py"),
        ("params", "../outside.json"),
    ):
        Path(f"class/ann_{name}.npy").symlink_to(target)
    assert fate("ann_weights.npy") == "asked"
    assert fate("ann_weights.npy", share=["class/*.npy"]) == "asked"
    assert fate("ann_weights.npy", share=["class/ids.json"]) == "given"
    Path("class/ann_weights.npy").unlink()
    assert fate("ann_model.npy", share=["class"]) == "withheld"
    assert fate("ann_params.npy", share=["class", "outside.json"]) != "given"


@pytest.mark.parametrize(
    ("file", "share", "withhold", "expected"),
    [
        ("q.npy", ["class/q.npy"], [], "given"),
        ("q.npy", ["*.npy"], [], "given"),
        ("q.npy", ["ann=q.npy"], [], "given"),
        ("q.npy", ["bob.py=class/q.npy", "*.npy"], [], "withheld"),
        ("q.npy", ["class/*"], ["q.npy"], "withheld"),
        ("q.npy", ["q.npy"], ["class/*"], "given"),
        ("q.npy", ["q.npy"], ["q.npy"], "withheld"),
        ("data/q.npy", ["class/data"], [], "given"),
        ("data/q.npy", ["**/*.npy"], ["class/data"], "withheld"),
        ("a=[b] é.npy", ["class/a=[b] é.npy"], [], "given"),
        ("book.xlsx", ["class"], [], "withheld"),
        ("book.xlsx", ["book.xlsx"], [], "given"),
        ("bob_q.npy", ["*.npy"], [], "withheld"),
        ("ann_model.npy", [], ["*.npy"], "withheld"),
    ],
)
def test_the_users_word(file, share, withhold, expected):
    assert fate(file, share=share, withhold=withhold) == expected


def test_a_file_can_be_given_to_a_bot_that_does_not_name_it():
    assert fate("q.npy", "", share=["q.npy"]) == "unseen"
    assert fate("q.npy", "", share=["ann.py=q.npy"]) == "given"


@pytest.fixture
def _class():
    for name in ("ids.json", "model.npy", "ann_weights.json", "list.xlsx", "mark.py"):
        write(f"class/{name}", "1")
    reader("class/ann.py", ["ann_weights.json"], ["ids.json", "model.npy", "list.xlsx", "mark.py"])
    reader("class/bob.py", ["model.npy"])


def test_the_error_never_suggests_sharing_the_grades():
    grades = {"class/Grades.json": ["ann.py", "bob.py"]}
    assert "--share FILE\n" in str(FilesInDoubt(grades))
    assert "--share class/w.json\n" in str(FilesInDoubt(grades | {"class/w.json": ["ann.py"]}))


@confined
@pytest.mark.usefixtures("_class")
def test_one_error_lists_all_and_its_options_make_a_run_that_asks_no_more(caplog):
    with pytest.raises(cardsim.UsageError) as refusal:
        cardsim.tournament("class", **GRADING)
    assert str(refusal.value).splitlines()[1:7] == [
        "  class/ids.json, named by ann.py",
        "  class/mark.py, named by ann.py",
        "  class/model.npy, named by ann.py, bob.py",
        "To give them to no bot, add: "
        "--withhold class/ids.json --withhold class/mark.py --withhold class/model.npy",
        "To give one to the bots that name it, write instead: --share class/model.npy",
        "Or to one bot alone: --share ann.py=class/model.npy",
    ]
    assert not Path("results").exists()
    answers = {"share": "bob.py=class/model.npy", "withhold": [Path("class/ids.json"), "mark.py"]}
    run = cardsim.tournament("class", **answers, **GRADING)
    assert run.faults.empty
    assert "ann.py is not given class/ids.json, class/list.xlsx, class/mark.py," in caplog.text
    assert not list(run.folder.rglob("ids.json"))
    again = CliRunner().invoke(app, [*shlex.split(run.command)[1:], "--out", "again"])
    assert again.exit_code == 0
    assert csv_bytes("again") == csv_bytes(run.folder)
    assert not cardsim.replay(run, 0)["faults"][0]


def test_every_command_asks_for_all_its_bots_at_once():
    for name in ("ann", "bob"):
        bot(f"{name}/bot.py", top="open('grades.json')")
        write(f"{name}/grades.json", "1")
    bots = ["ann/bot.py", "bob/bot.py"]
    for call in (lambda: cardsim.compare(*bots), lambda: cardsim.play(bots)):
        with pytest.raises(FilesInDoubt) as refusal:
            call()
        assert [*refusal.value.doubts] == ["ann/grades.json", "bob/grades.json"]
    with pytest.raises(FilesInDoubt):
        cardsim.check("ann")


@pytest.mark.usefixtures("_class")
def test_an_archives_files_are_named_within_it():
    shutil.make_archive("all", "zip", ".", "class")
    with pytest.raises(FilesInDoubt) as refusal:
        cardsim.tournament("all.zip", withhold="all.zip/class/m*")
    assert refusal.value.doubts == {"all.zip/class/ids.json": ["ann.py"]}


def test_a_program_in_the_current_folder_is_treated_alike():
    write("main.py", "open('ids.json'), open('given.json')")
    write("ids.json", "1")
    write("given.json", "1")
    with pytest.raises(FilesInDoubt) as refusal:
        cardsim.tournament(f'exec:"{sys.executable}" main.py given.json', isolate=True)
    assert refusal.value.doubts == {"ids.json": ["main.py"]}


def test_an_option_that_would_do_nothing_is_refused():
    bot("ann.py")
    with pytest.raises(cardsim.UsageError, match=r"--withhold grdes\.json matches no file"):
        cardsim.tournament("ann.py", isolate=True, withhold="grdes.json")
    with pytest.raises(cardsim.UsageError, match=r"cannot keep ann\.py from trusted bots"):
        cardsim.tournament("ann.py", withhold="ann.py")
    with pytest.raises(cardsim.UsageError, match="--share takes files"):
        cardsim.tournament("ann.py", share=True)


@confined
def test_replaying_the_current_file_gives_it_no_module_in_doubt():
    bot("class/ann.py")
    bot("class/bob.py")
    run = cardsim.tournament("class/ann.py", isolate=True, **GRADING)
    write("class/mark.py", "")
    write("class/ann_utils.py", "")
    top = "import ann_utils\ntry:\n    import mark\nexcept ImportError:\n    mark = None"
    bot("class/ann.py", "assert not mark\nreturn view.legal.lowest()", top=top)
    assert not cardsim.replay(run, 0, current=True)["faults"][0]


def test_at_a_terminal_the_answers_become_options(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def call(share, withhold):
        if not withhold:
            raise FilesInDoubt({"a": ["ann.py"], "b c": ["ann.py"], "d": ["ann.py", "Bob.py"]})
        return share, withhold

    monkeypatch.setattr(sys, "stdin", Terminal(" YES\n\nwho?\nbob\n"))
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    assert asking(call, share=["x"], withhold=[]) == (["x", "a", "Bob.py=d"], ["b c"])
    assert "add: --share a --withhold " in screen.getvalue()
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\ny\ny\n"))
    with pytest.raises(FilesInDoubt):
        asking(call, share=[], withhold=[])


def test_a_pattern_does_not_share_what_is_named_like_the_users_records():
    assert fate("Grades.json", share=["*.json"]) == "withheld"
    assert fate("Grades.json", share=["Grades.json"]) == "given"
    assert fate("book.json", share=["*.json"]) == "given"
