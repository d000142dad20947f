"""From an export and a roster to one submission for each student, and on to the gradebooks."""

import csv
import json
import os
import tarfile
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import exports
import pytest
from bots import write
from exports import Person, bot_code, notebook, saved, tarred, zipped
from hypothesis import given
from hypothesis import strategies as st

import cardsim
from cardsim.bots.starters import starter_bot
from cardsim.bots.unpack import repair
from cardsim.bots.unpack.archives import Room
from cardsim.games import GAMES
from cardsim.grading.gradebooks import Mark, write_gradebooks
from cardsim.grading.intake import submissions
from cardsim.grading.intake.roster import read_roster
from cardsim.grading.students import Student, file_name
from cardsim.runs.entering import open_lineup
from cardsim.runs.settings import checked_settings

LOW, HIGH = bot_code(), bot_code("return view.legal.highest()")
HELPED = bot_code("return utils.pick(view)", top="import utils")
UTILS = "def pick(view):\n    return view.legal.lowest()\n"
STARTER = starter_bot("Mine", GAMES["tricks"])
CLASS = [
    Person("Ann", "Lee", 1, {"bot.py": HELPED, "utils.py": UTILS}, late=True),
    Person("Zoë", "O'Neil-Núñez", 2, {"week 3/bot.py": HIGH, "week 3/test_bot.py": LOW}),
    Person("Bo", "de la Cruz", 3, {"report.pdf": "%PDF"}),
    Person("Cy", "Wu", 4),
    Person("Di", "Roy", 5, {"one.py": LOW, "two.py": HIGH}),
]
SYSTEMS = {
    "canvas.zip": exports.canvas,
    "moodle.zip": exports.moodle,
    "moodle-old": partial(exports.moodle, suffix="_", worksheet=False),
    "moodle-flat.tar.zst": partial(exports.moodle, folders=False),
    "gradescope.zip": exports.gradescope,
    "classroom": exports.classroom,
    "plain.tar.gz": exports.plain,
}


def collect(export, roster=None):
    staging = Path(tempfile.mkdtemp(dir=Path.cwd()), "staging")
    return submissions.collect(Path(export), roster and Path(roster), staging)


def outcome(submission):
    return submission.problem.kind if submission.problem else submission.bot.source


def outcomes(export, roster=None):
    return {each.student.key: outcome(each) for each in collect(export, roster).submissions}


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def alone(files):
    """What becomes of one student's files in a class."""
    folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
    saved(folder, {"zed/bot.py": LOW} | {f"ann/{name}": text for name, text in files.items()})
    ann, zed = collect(folder).submissions
    assert outcome(zed) == "bot.py"
    return ann


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_system_gives_each_student_one_row(name):
    export, roster = SYSTEMS[name](name, CLASS)
    before = files_in(".")
    found = collect(export, roster)
    ann, bo, cy, di, zoe = found.submissions
    assert list(map(outcome, (ann, bo, cy, di))) == ["bot.py", "broken", "missing", "ambiguous"]
    assert (found.notes, found.single) == ([], False)
    assert all(each.student.certain for each in found.submissions)
    assert files_in(ann.folder).keys() - {"README.md"} == {"bot.py", "utils.py"}
    assert Path(zoe.bot).read_text() == HIGH
    assert ann.late == (name in ("canvas.zip", "moodle.zip", "moodle-flat.tar.zst"))
    assert ("report.pdf" in bo.problem.reason, "two.py" in di.problem.reason) == (True, True)
    assert (cy.folder, zoe.late) == (None, False)
    assert before.items() <= files_in(".").items()
    digests = {each.digest for each in collect(export).submissions}
    assert digests == {each.digest for each in (ann, bo, di, zoe)}


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_key_and_a_digest_do_not_depend_on_the_class(name):
    whole, part = SYSTEMS[name](f"a{name}", CLASS), SYSTEMS[name](f"b{name}", CLASS[:1])
    for with_roster in (1, 2):
        (ann,) = collect(*part[:with_roster]).submissions
        same = [s for s in collect(*whole[:with_roster]).submissions if s.digest == ann.digest]
        assert [each.student.key for each in same] == [ann.student.key]


def test_the_digest_follows_the_contents_and_not_the_wrapping():
    files = {"bot.py": HELPED, "utils.py": UTILS}
    wrapped = {f"hw/{name}": text for name, text in files.items()} | {"__MACOSX/._hw": "x"}
    forms = [files, {"a.zip": zipped(wrapped)}, {"b.tgz": tarred({"c.zip": zipped(files)})}]
    assert len({alone(form).digest for form in forms}) == 1
    assert alone(files | {"utils.py": f"{UTILS}X = 1"}).digest != alone(files).digest


def test_canvas_names_are_undone_and_the_last_upload_counts():
    files = {
        "leeann_LATE_123_456_bot-2.py": HELPED,
        "leeann_123_99_bot.py": HIGH,
        "leeann_LATE_123_457_utils-1.py": UTILS + "open('w.json'), open(f'part-{1}.txt')",
        "leeann_LATE_123_458_w-3.json": "[]",
        "leeann_LATE_123_459_part-1.txt": "",
        "leeann_LATE_123_461_Bo_5_assignsubmission_file_notes.txt": "",
        "wucy_7_text.html": "<p>Sorry</p>",
        "LATE_anon_Xk3Fq_460_bot.py.txt": LOW,
    }
    anon, ann, cy = collect(saved("submissions_2026_10_05.zip", files)).submissions
    assert {"bot.py", "utils.py", "w.json", "part-1.txt"} < files_in(ann.folder).keys()
    assert (Path(ann.bot).read_text(), ann.late, ann.student.id) == (HELPED, True, "123")
    assert (outcome(cy), outcome(anon), anon.late) == ("broken", "bot.py", True)


TWO = LOW + bot_code("return view.legal[0]", "Other")


@pytest.mark.parametrize(
    ("files", "source", "name"),
    [
        ({"Bot.PY.txt": LOW}, "Bot.py", "Bot"),
        ({"mine.py": LOW, "tests/fakes.py": HIGH, "test_it.py": HIGH}, "mine.py", "Bot"),
        ({"bot.py": STARTER, "mine.py": LOW}, "mine.py", "Bot"),
        ({"bot.py": STARTER + LOW}, "bot.py", "Bot"),
        ({"bot.py": STARTER}, "bot.py", "Mine"),
        ({"bot.py": LOW, "rival.py": HIGH}, "bot.py", "Bot"),
        ({"mine.py": LOW, "old/mine.py": HIGH}, "mine.py", "Bot"),
        ({"mine.py": LOW, "mine (1).py": LOW}, "mine.py", "Bot"),
        ({"bot.py": LOW + "class Tuned(Bot):\n    RISK = 2"}, "bot.py", "Tuned"),
        ({"a.py": LOW, "b.py": "from a import Bot\nclass Sub(Bot): pass"}, "b.py", "Sub"),
        ({"bot.py": TWO.replace("Other", "_Other")}, "bot.py", "Bot"),
        ({"bot.py": "class Bot(TrickPlayer)", "spare.py": LOW}, "bot.py", ""),
        ({"mine.py": "class Bot:\n    def lead(self, view): pass"}, "mine.py", ""),
        ({"mine.py": LOW, "scratch.py": "print 1"}, "mine.py", "Bot"),
        ({"mine.py": HIGH, "mine.ipynb": notebook(LOW)}, "mine.py", "Bot"),
        ({"bot.py": STARTER, "hw.ipynb": notebook(HIGH, LOW)}, "hw.ipynb.py", "Bot"),
        ({"mine.py": LOW, "env/pyvenv.cfg": "", "env/bin/x.py": HIGH}, "mine.py", "Bot"),
        ({"hw/mine.py": LOW, "hw/pyvenv.cfg": "", "hw/bin/x.py": HIGH}, "mine.py", "Bot"),
        ({"mine.py": LOW, "cut.zip": "PK"}, "mine.py", "Bot"),
        ({"a.zip": zipped({"bot.py": LOW}, zipfile.ZIP_ZSTANDARD)}, "bot.py", "Bot"),
    ],
)
def test_the_one_bot_is_found(files, source, name):
    assert (found := alone(files)).bot, found.problem
    assert (found.bot.source, found.bot.class_name) == (source, name)


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": TWO},
        {"bot.py": LOW, "bot_final.py": HIGH},
        {"bot.py": LOW, "bot (1).py": HIGH},
        {"a.zip": zipped({"bot.py": LOW}), "b.zip": zipped({"bot.py": HIGH})},
        {"a/bot.py": HELPED, "a/utils.py": UTILS, "b/bot.py": HELPED, "b/utils.py": ""},
    ],
)
def test_a_real_choice_is_not_guessed(files):
    assert alone(files).problem.kind == "ambiguous"


def test_an_archive_that_the_code_names_is_data():
    files = {"bot.py": bot_code(top="MODEL = 'model.zip'"), "model (1).zip": zipped({"w": ""})}
    assert files_in(alone(files).folder).keys() == {"bot.py", "model.zip"}


def nested(depth):
    return {"a.zip": zipped(nested(depth - 1))} if depth else {"bot.py": LOW}


def header_of(size):
    member = tarfile.TarInfo("weights.bin")
    member.size = size
    return member.tobuf()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.zip": zipped({"../zed/bot.py": HIGH})}, "leads out of its folder"),
        ({"a.zip": zipped({"C:\\bot.py": HIGH})}, "leads out of its folder"),
        ({"a.tar": header_of(300_000_000)}, "unpacks to over 200 MB"),
        ({"a.tar.zst": tarred({"bot.py": LOW}, "zst")[:40]}, "cannot be unpacked"),
        ({"a.zip": zipped({"a/" * 60 + "bot.py": LOW})}, "over 50 deep"),
        (nested(5), "within 4 other archives"),
        ({"a.ipynb": "<html>"}, "cannot be read as a Jupyter notebook"),
        ({"a.rar": "Rar!"}, "no bot in a.rar"),
    ],
)
def test_one_bad_file_is_one_row(files, cause):
    problem = alone(files).problem
    assert (problem.kind, cause in problem.reason) == ("broken", True), problem
    assert os.getcwd() not in problem.reason  # noqa: PTH109


def test_what_has_no_room_is_left_out_and_the_whole_has_a_limit(monkeypatch):
    monkeypatch.setattr(repair, "MOST_BYTES", 5_000)
    found = alone({"bot.py": LOW, "games.log": "x" * 6_000})
    assert (list(files_in(found.folder)), "no room for games.log" in found.note) == (
        ["bot.py"],
        True,
    )
    monkeypatch.setattr(submissions, "Room", lambda: Room(10_000))
    files = {f"{name}.zip": zipped({"bot.py": LOW, "w": "x" * 4_000}) for name in "abc"}
    with pytest.raises(cardsim.UsageError, match="submissions unpack to over"):
        collect(saved("all.zip", files))


@pytest.mark.skipif(os.name == "nt", reason="Links need an administrator.")
def test_no_link_leads_to_anothers_files():
    saved("class", {"ann/bot.py": LOW, "bo/bot.py": HIGH, "key.txt": "secret"})
    Path("class/bo/ann.py").symlink_to("../ann/bot.py")
    Path("class/bo/theirs").symlink_to("../ann")
    Path("class/bo/key.txt").symlink_to(Path("class/key.txt").resolve())
    Path("class/cy").symlink_to("ann")
    Path("class/di_1_2_bot.py").symlink_to("ann/bot.py")
    _, bo, cy, di = collect("class").submissions
    assert (list(files_in(bo.folder)), outcome(cy), outcome(di)) == (["bot.py"], *["missing"] * 2)


def test_a_bot_plays_with_all_of_its_project():
    top = "import config\nfrom src.utils import pick\n"
    files = {"src/bot.py": bot_code(top=top), "src/utils.py": UTILS, "config.py": ""}
    settings = checked_settings("tricks", 4, 1, 1)
    with open_lineup(settings, [[alone(files).bot]]) as lineup:
        (entrant,) = lineup.entrants()
    assert (entrant.label, entrant.isolated, entrant.failure) == ("ann", True, "")


def test_loose_files_go_only_to_their_owner():
    files = {
        "ann.py": bot_code(top="import ann_utils"),
        "ann_utils.py": "",
        "bo.ipynb": notebook(LOW),
        "cy.zip": zipped({"bot.py": LOW}),
        "di.py": "print('no bot')",
        "ed.py": bot_code(top="open('grades.csv')"),
        "test_all.py": LOW,
        "grades.csv": "",
    }
    found = collect(saved("class", files))
    assert [outcome(each) for each in found.submissions] == [
        *("ann.py", "bo.ipynb.py", "bot.py", "broken", "doubtful")
    ]
    assert files_in(found.submissions[0].folder).keys() == {"ann.py", "ann_utils.py"}
    assert ["grades.csv" in found.notes[0], "test_all.py" in found.notes[1]] == [True, True]


@pytest.mark.parametrize("other", ["bo.py", "wucy_7_8_bot.py", None])
def test_a_helper_that_may_be_anybodys_is_neither_given_nor_held_against_a_bot(other):
    folder = "class" if other else "."  # The instructor keeps other things in the current folder.
    saved(folder, {"ann.py": HELPED, "utils.py": UTILS} | ({other: LOW} if other else {}))
    found = collect(folder)
    assert (outcome(found.submissions[0]), found.submissions[0].folder) == ("doubtful", None)
    assert "Put ann.py in a folder called ann" in found.notes[0]


def test_one_submission_is_one_student():
    folder = exports.autograder("autograder", CLASS[0])
    for export in (folder, folder.parent):
        found = collect(export, exports.gradescope("all", CLASS)[1])
        (ann,) = found.submissions
        assert (found.single, ann.late, ann.student.id) == (True, True, "0070001")
        assert files_in(ann.folder).keys() == {"bot.py", "utils.py"}
    assert outcomes(saved("Ann Lee.zip", {"src/bot.py": HELPED, "src/utils.py": UTILS})) == {
        "ann-lee": "bot.py"
    }
    assert outcomes(saved("late", {"Bo/week 3/thrifty.py": LOW})) == {"bo": "thrifty.py"}
    assert outcomes(write("thrifty.py", LOW)) == {"thrifty": "thrifty.py"}


def test_a_group_gives_each_member_a_row_and_a_resubmission_replaces():
    record = "".join(
        f"submission_{n}:\n  :created_at: 2026-10-0{n} 10:00:00 Z\n  :submitters:\n"
        + "".join(f"  - :name: {name}\n    :sid: 00{len(name)}\n" for name in names)
        for n, names in [(2, ["Ann Lee", "Cy Wu"]), (1, ["Cy Wu"])]
    )
    files = {"submission_1/bot.py": LOW, "submission_2/bot.py": HIGH}
    found = collect(saved("a", files | {"submission_metadata.yml": record})).submissions
    assert [(s.student.id, Path(s.bot).read_text()) for s in found] == [
        ("007", HIGH),
        ("005", HIGH),
    ]
    roster = write("r.csv", "Identifier,Full name,Group\nParticipant 8,Cy,B\nParticipant 9,Di,Owls")
    export = saved("b", {"Owls_8_assignsubmission_file/bot.py": LOW})
    assert outcomes(export, roster) == {"cy-8": "missing", "di-9": "bot.py"}
    # The group's number is Cy's too, who must not get Di's grade.
    assert [each.student.moodle for each in collect(export, roster).submissions] == ["8", "9"]


@pytest.mark.parametrize(
    ("file", "group", "ann_bo_and_cy"),
    [
        ("team1_401_777_bot.py", "Team 1", "bot.py bot.py missing"),
        ("team_1_401_777_bot.py", "Team_1", "bot.py bot.py missing"),
        ("7_401_777_bot.py", "7", "bot.py bot.py missing"),
        ("leeann_401_777_bot.py", "Team 1", "bot.py missing missing"),
        ("owls_401_777_bot.py", "Team 1", "bot.py doubtful doubtful"),
        ("owls_401_777_bot.py", "", "bot.py doubtful doubtful"),
        ("leeandwu_401_777_bot.py", "", "bot.py doubtful doubtful"),
        ("leftthecourse_999_777_bot.py", "", "missing missing missing"),
        ("7_901_assignsubmission_file/bot.py", "7", "bot.py bot.py missing"),
        ("Lee and Wu_901_assignsubmission_file/bot.py", "", "doubtful doubtful doubtful"),
        ("Default group_assignsubmission_file/bot.py", "", "doubtful doubtful doubtful"),
        ("Team 1-Ann Lee_901_assignsubmission_file/bot.py", "", "bot.py missing missing"),
        ("Owls/bot.py", "owls", "bot.py bot.py missing"),
        ("Owls/bot.py", "", "doubtful doubtful doubtful"),
    ],
)
def test_no_team_mate_is_taken_to_have_handed_in_nothing(file, group, ann_bo_and_cy):
    people = [f"Ann Lee,{group}", f"Bo Wu,{group}", "Cy Ng,", "Di Roy,"]
    rows = (f"{each},{401 + n},Participant {901 + n}\n" for n, each in enumerate(people))
    roster = write("r.csv", "".join(["Name,Group,Canvas ID,Identifier\n", *rows]))
    found = collect(saved("a", {file: LOW, "diroy_404_778_bot.py": LOW}), roster)
    ann, bo, cy, di = (each for each in found.submissions if "unmatched" not in each.student.key)
    assert [*map(outcome, (ann, bo, cy, di))] == [*ann_bo_and_cy.split(), "bot.py"]
    assert cy.student.certain == (outcome(cy) == "missing")
    assert cy.student.certain != any("column headed Group" in note for note in found.notes)


@pytest.mark.parametrize("group", ["Owls", "hw3-owls"])
def test_a_classroom_team_is_known_with_or_without_the_assignments_name(group):
    roster = write("r.csv", f"identifier,github_username,group_name\nA B,a,{group}\nC D,c,{group}")
    export = saved("hw3-submissions", {"hw3-owls/bot.py": LOW, "hw3-jays/bot.py": LOW})
    found = outcomes(export, roster)
    assert (found["a-b-a"], found["c-d-c"]) == ("bot.py", "bot.py")


def test_a_moodle_groups_number_is_not_a_participants():
    files = {f"{name}_assignsubmission_file/bot.py": LOW for name in ("Red Owls_8", "Blue Jays_9")}
    found = collect(saved("a", files))
    assert [each.student.moodle for each in found.submissions] == ["", ""]
    assert "grading worksheet" in found.notes[0]


def test_a_notebook_that_trains_by_playing_is_not_graded_untrained():
    cells = "END = 0", bot_code("return view.legal[END]"), "import cardsim\nEND = cardsim.tune(Bot)"
    problem = alone({"work.zip": zipped({"week 3/hw.ipynb": notebook(*cells)})}).problem
    assert (problem.kind, problem.reason[:17]) == ("doubtful", "hw.ipynb sets END")


def test_a_numbered_copy_is_not_taken_for_a_numbered_login():
    roster = write("r.csv", "Username\nalee\nalee1\ncy")
    copied = outcomes(saved("a", {"alee (1).py": LOW, "cy.py": LOW}), roster)
    assert (copied["alee"], copied["alee1"]) == ("doubtful", "doubtful")
    exact = outcomes(saved("b", {"ALee1.py": LOW, "cy.py": LOW}), roster)
    assert (exact["alee"], exact["alee1"]) == ("missing", "ALee1.py")


def test_no_student_is_taken_for_something_else():
    logins = ["a1234567", "a2345678", "a3456789"]  # They are no assignments, as `a3` is.
    files = {f"{each}/bot.py": LOW for each in logins} | {"a1234567/pyvenv.cfg": ""}
    assert outcomes(saved("a", files)) == dict.fromkeys(logins, "bot.py")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Name,Username,Section\nAnn,alee,A\nAnn,ALee,B\nBo,bo,A", ["Ann", "Bo"]),
        ("Student,ID,SIS User ID\nPoints Possible,,\n,,\nAnn,1,7\nBo,,", ["Ann", "Bo"]),
    ],
)
def test_a_roster_gives_each_student_once(text, names):
    assert [each.name for each in read_roster(Path(write("r.csv", text)))[0]] == names


@pytest.mark.parametrize("name", ["..tar", "...tar"])
def test_an_archives_name_does_not_lead_out_of_its_owners_folder(name):
    inner = tarred({"bot.py": HIGH, "ann/bot.py": HIGH})
    files = {"ann/bot.py": LOW, "bo/bot.py": LOW, f"bo/{name}": inner}
    ann, bo = collect(saved("a", files)).submissions
    assert Path(ann.bot).read_text() == Path(bo.bot).read_text() == LOW


def test_files_that_the_grader_cannot_read_cost_one_row(monkeypatch):
    huge = bot_code(f"return 0x{'f' * 5000}")  # Python refuses to print it.
    export = saved("a", {"ann/bot.py": huge, "bo/bot.py": LOW})
    assert outcomes(export) == {"ann": "bot.py", "bo": "bot.py"}
    choose = submissions.choose

    def failing(folder, *others):
        return choose(folder, *others) if folder.name == "bo" else (folder / "gone").read_bytes()

    monkeypatch.setattr(submissions, "choose", failing)
    assert outcomes(export) == {"ann": "ungraded", "bo": "bot.py"}


TWINS = [Person("Ann", "Lee", 1, {"bot.py": LOW}), Person("Ann", "Lee", 2, {"bot.py": HIGH})]


@pytest.mark.parametrize("name", ["canvas.zip", "moodle.zip", "gradescope.zip", "classroom"])
def test_namesakes_are_told_apart_by_their_ids(name):
    found = collect(*SYSTEMS[name](name, TWINS)).submissions
    assert [Path(each.bot).read_text() for each in found] == [LOW, HIGH]


def test_namesakes_that_nothing_tells_apart_are_in_doubt():
    export, roster = exports.moodle("a", TWINS, worksheet=False)
    found = collect(export, roster)
    assert list(map(outcome, found.submissions)) == ["doubtful", "doubtful", "bot.py", "bot.py"]
    assert not any(each.student.certain for each in found.submissions)
    assert "It may be ann-lee-0070001, ann-lee-0070002." in found.notes[0]
    one = exports.plain("b", TWINS[:1])[1]
    assert sorted(outcomes(export, one).values()) == ["bot.py", "bot.py", "doubtful"]
    # One of them has left the course, and the other handed in nothing.
    left, stayed = exports.canvas("c", TWINS[:1])[0], exports.canvas("d", TWINS[1:])[1]
    assert outcomes(left, stayed)["ann-lee-0070002"] == "doubtful"


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("Lee, Ann", "Ann Lee"),
        ("ann_lee_hw3_final", "Ann Lee"),
        ("ZOE-NUNEZ", "Zoë Núñez"),
        ("70002", "Zoë Núñez"),
        ("alee", "Ann Lee"),
        ("Ann Lee 0070001", "Ann Lee"),
        ("Ann Lee 0070002", None),
        ("Ann Lee Smith", None),
        ("Anne Lee", None),
        ("ann", None),
    ],
)
def test_a_folder_is_matched_only_by_its_whole_name(name, owner):
    roster = write("r.csv", "Name,ID,Email\nAnn Lee,0070001,alee@x.edu\nZoë Núñez,0070002,\nCy,3,")
    found = collect(saved("class", {f"{name}/bot.py": LOW, "Cy/bot.py": LOW}), roster).submissions
    sure = {each.student.name for each in found if each.bot and each.student.certain}
    assert sure - {"Cy"} == ({owner} if owner else set())
    assert ("doubtful" in map(outcome, found)) == (owner is None)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffName;ID\r\n"Núñez, Zoë";007\r\n;\r\n',
        'CS 101, autumn\n\n STUDENT NAME , Student ID \n"Núñez, Zoë", ="007"\n',
        "sep=;\nName;SID\nNúñez, Zoë;'007\nNúñez, Zoë;007\n",
        'Name,ID\n"Núñez, Zoë",\u200b007\nTotal,\n',
        "id\tname\n007\tNu\u0301n\u0303ez,\xa0Zoe\u0308\n",
        "Name|ID|Email\nNúñez, Zoë|007.0|N/A\nName|ID|Email\n",
        'ID,Name,Role\n007,"Núñez, Zoë",Student\n8,Cy,Non-editing teacher\n',
    ],
)
def test_a_roster_is_read_as_people_save_it(text):
    Path("r.csv").write_bytes(text.encode())
    assert read_roster(Path("r.csv"))[0] == [Student("Núñez, Zoë", number="007")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,ID\nZoë,1".encode("cp1252"), "CSV UTF-8"),
        (b"Ann Lee,1\nCy Wu,2", "no headings"),
        (b"Name,ID\n", "no students"),
        (b"Name,ID\nAnn,1\nCy,1", r"both Ann \(line 2\) and Cy \(line 3\)"),
        (b"Name,ID\nAnn,1.23457E+11", "has rounded"),
        (b"Name,ID\nLee, Ann,1", "Put quotes"),
    ],
)
def test_a_roster_that_would_be_misread_is_refused(text, cause):
    Path("r.csv").write_bytes(text)
    with pytest.raises(cardsim.UsageError, match=cause):
        read_roster(Path("r.csv"))


@given(st.text())
def test_any_name_makes_a_file_name(text):
    name = file_name(text)
    assert 0 < len(name.encode()) <= 100
    assert name.isprintable()
    assert not {*name} & {*'/\\:*?"<>|.= '}


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_gradebook_files_have_what_each_importer_needs():
    ann = Student("Lee, Ann", number="007", canvas="41", moodle="901", email="a@x.edu")
    zoe = Student("=Zoë", email="z@x.edu")
    marks = [Mark(ann, 7.5, "1 < 2"), Mark(zoe, 0), Mark(Student("Cy", certain=False), 9)]
    written = write_gradebooks(Path(), [*marks, Mark(Student("Di"), None)], 10, title="Bot")
    assert list(map(str, written)) == ["canvas.csv", "moodle.csv", "moodle-worksheet.csv"]
    assert table("canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bot"],
        ["    Points Possible", "", "", "", "", "10"],
        ["Lee, Ann", "41", "007", "a@x.edu", "", "7.5"],
        ["'=Zoë", "", "", "z@x.edu", "", "0"],
    ]
    assert table("moodle.csv") == [
        ["Full name", "Email address", "Bot", "Feedback"],
        ["Lee, Ann", "a@x.edu", "7.5", "1 &lt; 2"],
        ["'=Zoë", "z@x.edu", "0", ""],
    ]
    (row,) = (dict(zip(table(written[2])[0], row, strict=True)) for row in table(written[2])[1:])
    assert (row["Identifier"], row["Grade"]) == ("Participant 901", "7.5")
    assert "Last modified (grade)" in row
    write_gradebooks(Path(), [Mark(zoe, 2, "Well done")], 10, single=True)
    results = json.loads(Path("results.json").read_bytes())
    assert (results["score"], results["output"], results["tests"][0]["max_score"]) == (
        *(2, "Well done", 10),
    )
    assert not written[2].exists()
    write_gradebooks(Path(), [Mark(zoe, None, "The grader failed")], 10, single=True)
    assert json.loads(Path("results.json").read_bytes()).keys() == {"output", "output_format"}
