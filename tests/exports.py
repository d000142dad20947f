"""Builds a class's submissions and roster as each learning system exports them.

Each of `canvas`, `moodle`, `gradescope`, `classroom` and `plain` takes a path and the people, and
returns the export's path and the roster's. A path that ends in .zip or .tar.* gives an archive, and
any other a folder. The people are made up.
"""

import csv
import io
import json
import re
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple


class Person(NamedTuple):
    first: str
    last: str
    number: int  # Every id of theirs follows from this.
    files: dict | None = None  # Text or bytes by name. None if nothing was handed in.
    late: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def sid(self):
        return f"{self.number + 70_000:07}"

    @property
    def login(self):
        return f"user{self.number}"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def canvas_id(self):
        return str(self.number + 4_000)

    @property
    def participant(self):
        return str(self.number + 900)


def bot_code(body="return view.legal.lowest()", name="Bot", top=""):
    """A tricks bot whose every decision runs `body`, which is one line."""
    return (
        f"from cardsim import TrickPlayer\n{top}\n\nclass {name}(TrickPlayer):\n"
        f"    def lead(self, view):\n        {body}\n\n    follow = discard = lead\n"
    )


def notebook(*cells):
    """A notebook with a heading, and then these cells of code."""
    heading = {"cell_type": "markdown", "metadata": {}, "source": ["# My bot"]}
    empty = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    code = (empty | {"source": cell.splitlines(keepends=True)} for cell in cells)
    return json.dumps(
        {"cells": [heading, *code], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """The bytes of a zip."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    """The bytes of a tar."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_bytes(contents))
            archive.addfile(member, io.BytesIO(_bytes(contents)))
    return buffer.getvalue()


def saved(path, files):
    """Writes files as an archive or a folder."""
    path = Path(path)
    if path.suffix == ".zip":
        files = {"": zipped(files)}
    elif ".tar" in path.suffixes:
        files = {"": tarred(files, path.name.rpartition(".tar")[2].lstrip("."))}
    for name, contents in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(_bytes(contents))
    return path


def canvas(path, people):
    """Download Submissions, and the gradebook. A student with subfolders has zipped them."""
    files = {}
    for each in _active(people):
        name = re.sub(r"\W", "", f"{each.last}, {each.first}".lower())
        start = f"{name}{'_LATE' * each.late}_{each.canvas_id}"
        for upload, (file, contents) in enumerate(_flat(each.files), 50_000 + 100 * each.number):
            files[f"{start}_{upload}_{file}"] = contents
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bot (812)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", "(read only)"],
        *([f"{p.last}, {p.first}", p.canvas_id, p.sid, p.login, "CS 101", "", ""] for p in people),
        ["Student, Test", "3999", "", "5f1c0e9ab7", "CS 101", "", ""],
    ]
    return saved(path, files), _roster(path, rows)


def moodle(path, people, folders=True, suffix="", worksheet=True):
    """Download all submissions, and the grading worksheet or else the gradebook.

    Older releases end a folder's name with the `suffix` "_".
    """
    files = {}
    for each in _active(people):
        start = f"{each.name}_{each.participant}_assignsubmission_file"
        for file, contents in each.files.items() if folders else _flat(each.files):
            files[f"{start}{suffix}/{file}" if folders else f"{start}_{file}"] = contents
    if worksheet:
        rows = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
        for each in people:
            status = "No submission" if each.files is None else "Submitted for grading"
            status += " - 2 hours 5 mins late" * each.late
            rows.append(
                [f"Participant {each.participant}", each.name, each.email, status, "", "10"]
            )
    else:
        rows = [["First name", "Last name", "ID number", "Institution", "Email address", "Total"]]
        rows += ([each.first, each.last, each.sid, "", each.email, "-"] for each in people)
    return saved(path, files), _roster(path, rows, "utf-8-sig")


def gradescope(path, people):
    """Export Submissions, and the course's roster."""
    files, record = {}, ["---"]
    for each in _active(people):
        folder = f"submission_{each.number + 31_000_000}"
        files |= {f"assignment_55_export/{folder}/{n}": text for n, text in each.files.items()}
        record += [f"{folder}:", "  :submitters:", f"  - :name: {json.dumps(each.name)}"]
        record += [f"    :sid: '{each.sid}'", f"    :email: {each.email}"]
        record += ["  :created_at: 2026-10-05 18:04:11.128000000 Z", "  :history: []"]
    files["assignment_55_export/submission_metadata.yml"] = "\n".join(record) + "\n"
    rows = [["First Name", "Last Name", "SID", "Email", "Role"]]
    rows += ([each.first, each.last, each.sid, each.email, "Student"] for each in people)
    rows.append(["Pat", "Teacher", "", "teacher@example.edu", "Instructor"])
    return saved(path, files), _roster(path, rows)


def autograder(path, person):
    """Gradescope's /autograder folder. Returns that of the submission within it."""
    about = {
        "id": 123456,
        "created_at": f"2026-10-0{6 if person.late else 5}T14:22:32.365935-07:00",
        "assignment": {"due_date": "2026-10-05T23:00:00.000000-07:00", "total_points": "10.0"},
        "users": [{"email": person.email, "id": 1234, "name": person.name}],
        "previous_submissions": [],
    }
    files = {f"submission/{name}": contents for name, contents in person.files.items()}
    files |= {"submission_metadata.json": json.dumps(about), "source/reference.py": bot_code()}
    return saved(path, files) / "submission"


def classroom(path, people):
    """What `gh classroom clone student-repos` leaves, and the classroom's roster."""
    files = {}
    for each in _active(people):
        repository = each.files | {".git/HEAD": "ref: refs/heads/main\n", "README.md": "# Bot\n"}
        start = f"card-bot-submissions/card-bot-gh-{each.login}"
        files |= {f"{start}/{name}": contents for name, contents in repository.items()}
    rows = [["identifier", "github_username", "github_id", "name"]]
    rows += ([each.name, f"gh-{each.login}", each.number + 10**7, ""] for each in people)
    return saved(path, files), _roster(path, rows)


def plain(path, people):
    """A subfolder for each student, and a list from a spreadsheet."""
    files = {f"{p.name}/{name}": text for p in _active(people) for name, text in p.files.items()}
    rows = [["Name", "ID"], *([each.name, each.sid] for each in people)]
    return saved(path, files), _roster(path, rows)


def _active(people):
    return [each for each in people if each.files is not None]


def _flat(files):
    return [("work.zip", zipped(files))] if any("/" in name for name in files) else files.items()


def _roster(export, rows, encoding="utf-8"):
    path = Path(export).with_name(f"{Path(export).name.partition('.')[0]}-roster.csv")
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def _bytes(contents):
    return contents if isinstance(contents, bytes) else contents.encode()
