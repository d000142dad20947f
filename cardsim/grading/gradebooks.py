"""The files that Canvas and Moodle import, and that Gradescope's autograder reads."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from cardsim.grading.students import Student
from cardsim.runs.store.csv_text import csv_lines, defused, file_start
from cardsim.runs.store.folder import replace_file

_MOODLE_IDS = {"ID number": "number", "Email address": "email", "Username": "login"}

type Rows = list[list[str | float | None]]


class Mark(NamedTuple):
    """A student's grade. With no points, the gradebook is left as it is."""

    student: Student
    points: float | None
    note: str = ""  # The student reads this.


def write_gradebooks(
    folder: Path,
    marks: Sequence[Mark],
    maximum: float,
    *,
    single: bool = False,
    title: str = "cardsim",
) -> list[Path]:
    """Writes the files and returns them. `single` is that of `collect`, and adds results.json.

    `title` heads the column of points.
    """
    sure = [each for each in marks if each.student.certain and each.points is not None]
    files = {
        "canvas.csv": csv_file(_canvas(sure, maximum, title)),
        "moodle.csv": csv_file(_moodle(sure, title)),
        "moodle-worksheet.csv": csv_file(_worksheet(sure, maximum)),
        "results.json": _gradescope(marks[0], maximum, title) if single and marks else b"",
    }
    for name, contents in files.items():
        if contents:
            replace_file(folder / name, contents)
        else:  # One from an earlier run would hold old grades.
            (folder / name).unlink(missing_ok=True)
    return [folder / name for name, contents in files.items() if contents]


def csv_file(rows: Rows) -> bytes:
    """A whole file, in which no text is a formula."""
    cells = [[_cell(value) for value in row] for row in rows]
    return file_start(cell for row in cells for cell in row) + csv_lines(cells)


def unknown_to_moodle(students: Sequence[Student]) -> list[Student]:
    """Those who lack the kind of id that most of the others have."""
    gaps = [[s for s in students if not getattr(s, field)] for field in _MOODLE_IDS.values()]
    return fewest if len(fewest := min(gaps, key=len)) < len(students) else []


def _canvas(marks: Sequence[Mark], maximum: float, title: str) -> Rows:
    """Canvas wants these columns in this order, and tries each of them to find a student."""
    rows: Rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["    Points Possible", "", "", "", "", maximum],
    ]
    for who, points, _ in marks:
        login = who.login or who.email
        rows.append([who.name, who.canvas, who.number, login, who.section, points])
    return rows


def _moodle(marks: Sequence[Mark], title: str) -> Rows:
    """For the gradebook's import, in which the teacher says which column finds a student.

    Moodle gives a row whose cell there is blank to the student above, so no such column has gaps.
    """
    unknown = set(unknown_to_moodle([each.student for each in marks]))
    listed = [each for each in marks if each.student not in unknown]
    full = {h: f for h, f in _MOODLE_IDS.items() if all(getattr(m.student, f) for m in listed)}
    rows: Rows = [["Full name", *full, title, "Feedback"]]
    for who, points, note in listed:
        cells = (getattr(who, field) for field in full.values())
        rows.append([who.name, *cells, points, _html(note)])
    return rows


def _worksheet(marks: Sequence[Mark], maximum: float) -> Rows:
    """For an assignment's own upload, which refuses a file that lacks the column of dates."""
    header = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
    rows: Rows = [
        [f"Participant {who.moodle}", who.name, points, maximum, "", _html(note)]
        for who, points, note in marks
        if who.moodle
    ]
    return [[*header, "Feedback comments"], *rows] if rows else []


def _gradescope(mark: Mark, maximum: float, title: str) -> bytes:
    results: dict[str, object] = {"output": mark.note, "output_format": "text"}
    if mark.points is not None:
        test = {"name": title, "score": mark.points, "max_score": maximum}
        results |= {"score": mark.points, "tests": [test]}
    return json.dumps(results, indent=2).encode() + b"\n"


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.6f}".rstrip("0").rstrip(".")
        case str():
            return defused(value)
    return str(value)


def _html(note: str) -> str:
    """Moodle shows feedback as HTML."""
    return escape(note, quote=False).replace("\n", "<br>")
