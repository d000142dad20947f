"""In a shared folder, an isolated bot gets its own loose files and none of the user's."""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from bots import bot, write

import cardsim
from cardsim.bots.remote import sandbox

pytestmark = pytest.mark.skipif(bool(sandbox.gaps()), reason="this system cannot confine bots")
GRADING = {"against": "long-suit", "games": 4, "seed": 7, "on_fault": "forfeit"}
LOW = "return view.legal.lowest()"
OWN = {
    "weights.json": '{"ann": 1, "bob_factor": 0.5, "mode": "greedy"}',
    "table.csv": "AS,1e-05\n10H,-0.5\nQ,3\n",
    "ann_notes.md": "Lead low.",
    "ann_data/words.txt": "Lead low.",
    "tables/3.tsv": "1\t2\n",
}
USERS = {
    "grades.csv": "name,grade\nSomeone Else,91\n",
    "marks.json": json.dumps({"Ng, Zoë": 91}),
    "roster.json": '[{"name": "Bob Smith"}]',
    "ids.csv": "2024117,91\n",
    "exam.pdf": "12",
    "token": "12345",
    "tables/comments.txt": "Late again.",
}


def reader(path, names, expected):
    """A bot that forfeits unless it can read all of these, or none, by either kind of path."""
    paths = [str(each) for name in names for each in (name, Path(path).resolve().parent / name)]
    top = """
    def can_read(path):
        try:
            return bool(open(path, "rb").read())
        except OSError:
            return False
    """
    return bot(path, f"assert {{*map(can_read, {paths})}} == {{{expected}}}\n{LOW}", top=top)


@pytest.fixture(autouse=True)
def _class(_in_empty_folder):
    for name, text in (OWN | USERS).items():
        write(f"class/{name}", text)
    np.save("class/model.npy", np.arange(3))
    write("class/utils.py", "END = 0")
    for name in ("bob", "zoë_ng", "2024117"):
        bot(f"class/{name}.py")


@pytest.mark.parametrize("entered", ["class", "class/ann.py"])
def test_an_honest_bot_has_its_files(entered, caplog):
    Path("class/tables/comments.txt").unlink()
    ann = Path(reader("class/ann.py", [*OWN, "model.npy"], True))
    ann.write_text("import utils\n" + ann.read_text())
    assert cardsim.tournament(entered, isolate=True, **GRADING).faults.empty
    assert "not given" not in caplog.text


@pytest.mark.parametrize("entered", ["class", "class/ann.py"])
def test_the_users_files_are_withheld_and_one_line_says_so(entered, caplog):
    reader("class/ann.py", USERS, False)
    run = cardsim.tournament(entered, isolate=True, **GRADING)
    assert run.faults.empty
    (line,) = (each for each in caplog.messages if "not given" in each)
    assert line.startswith("ann.py is not given exam.pdf, grades.csv,")
    assert line.endswith("as in ann_exam.pdf, or put both in a subfolder.")
    assert not list(run.folder.rglob("grades.csv"))


def test_a_trusted_bot_has_them_all(caplog):
    reader("class/ann.py", USERS, True)
    assert cardsim.tournament("class", trust=True, **GRADING).faults.empty
    assert "not given" not in caplog.text


def test_neither_a_link_nor_the_bots_name_makes_records_its_own():
    Path("class/best.npy").symlink_to("grades.csv")
    Path("class/final_rival.txt").symlink_to("bob.py")
    write("class/final.csv", "bob,91")
    with zipfile.ZipFile("class/final.xlsx", "w", zipfile.ZIP_DEFLATED) as sheet:
        sheet.writestr("xl/sharedStrings.xml", "<sst><si><t>Bob</t></si></sst>" * 9)
    reader("class/final.py", ["best.npy", "final_rival.txt", "final.csv", "final.xlsx"], False)
    assert cardsim.tournament("class", **GRADING).faults.empty


def test_a_bot_that_cannot_load_without_one_is_told_why():
    bot("class/ann.py", top="open('grades.csv')")
    with pytest.raises(cardsim.UsageError, match=r"ann\.py is not given grades\.csv"):
        cardsim.tournament("class/ann.py", isolate=True)


def test_a_program_in_the_current_folder_is_treated_alike(monkeypatch, caplog):
    monkeypatch.chdir("class")
    write(
        "main.py",
        """
        import json, os, sys
        assert os.path.exists("table.csv") and not os.path.exists("grades.csv")
        input(); print('{"protocol": 1}', flush=True)
        for line in sys.stdin:
            print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
        """,
    )
    program = f'exec:"{sys.executable}" main.py'
    assert cardsim.tournament(program, isolate=True, **GRADING).faults.empty
    assert "as in main_grades.csv" in caplog.text
