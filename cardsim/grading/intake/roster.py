"""Reads a roster, as a learning system or a spreadsheet saves it."""

import csv
import io
import re
from pathlib import Path
from unicodedata import category

from msgspec.structs import replace

from cardsim.bots.select.labels import printable
from cardsim.errors import UsageError
from cardsim.grading.students import Student, bare, keyed, words
from cardsim.runs.store.csv_text import original

LARGEST = 20_000_000  # Bytes.
HEADER_WITHIN = 20  # Lines.

# The headings of each column, without case, accents or spaces. An earlier one is preferred.
_HEADINGS = {
    "name": "fullname studentname student name vollstandigername nomcomplet nombrecompleto",
    "first": "firstname givenname givennames forename first vorname prenom nombre",
    "last": "lastname surname familyname last nachname nomdefamille nom apellidos",
    "number": "sisuserid sid idnumber studentid studentnumber studentno matriculationnumber "
    "matrikelnummer idnummer numerodidentification numerodeid id userid number",
    "email": "email emailaddress studentemail mail emailadresse adressedecourriel "
    "direcciondecorreo",
    "login": "sisloginid username login loginid netid anmeldename",
    "github": "githubusername github",
    "canvas": "canvasid canvasuserid",
    "identifier": "identifier rosteridentifier",
    "section": "section sections sectionname",
    "group": "group groupname team",
    "role": "role",
    "status": "status",
}
_NAMING = ("name", "last", "number", "email", "login", "github", "canvas", "identifier")
_STAFF = {"instructor", "ta", "reader", "teacher", "teachingassistant", "observer", "designer"}
_STAFF |= {"noneditingteacher", "manager"}
_FOOTERS = {"", "total", "totals", "average", "mean", "median", "count"}

type Row = tuple[int, list[str]]  # With its line's number.


def read_roster(path: Path) -> tuple[list[Student], set[Student]]:
    """The students, who have no keys yet, and those of them whom it marks as late."""
    header, rows = _table(path)
    columns = _columns(header)
    is_canvas = {"sisuserid", "sisloginid"} & {*header} or any(map(_is_points_row, rows[:3]))
    if is_canvas and "id" in header:
        columns["canvas"] = header.index("id")
        columns = {f: n for f, n in columns.items() if f == "canvas" or header[n] != "id"}
    students: dict[object, tuple[int, Student]] = {}
    late = set()
    for line, row in (row for row in rows if not _is_points_row(row)):
        if list(map(_folded, row)) == header:
            continue
        cells = {field: _cell(row, place) for field, place in columns.items()}
        student = _student(cells)
        is_test = is_canvas and sorted(words(student.name)) == ["student", "test"]
        is_footer = not keyed(student).id and _folded(student.name) in _FOOTERS
        if is_footer or is_test or _folded(cells.get("role", "")) in _STAFF:
            continue
        _check(path, line, student, row[len(header) :])
        identity = student.canvas or student.moodle or keyed(student).id
        first, known = students.setdefault(bare(identity) or line, (line, student))
        if sorted(words(known.name)) != sorted(words(student.name)):
            raise UsageError(
                f"{path} gives {identity} to both {known.name} (line {first}) and {student.name} "
                f"(line {line}). Correct one of them."
            )
        if "late" in words(cells.get("status", "")):
            late.add(known)
    if not students:
        raise UsageError(f"{path} lists no students below its headings.")
    return [student for _, student in students.values()], late


def _table(path: Path) -> tuple[list[str], list[Row]]:
    """The headings, and the rows below them. Any title above them is passed over."""
    try:
        if path.stat().st_size > LARGEST:
            raise UsageError(f"{path} is over {LARGEST // 10**6} MB, which is no roster.")
        text = path.read_text("utf-8-sig")
        best: tuple[int, list[str], list[Row]] = (0, [], [])
        for delimiter in (each for each in ",;\t|" if each == "," or each in text):
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = [(reader.line_num, row) for row in reader]
            for place, (_, row) in enumerate(rows[:HEADER_WITHIN]):
                columns = _columns(header := list(map(_folded, row)))
                if len(columns) > best[0] and columns.keys() & _NAMING:
                    best = len(columns), header, rows[place + 1 :]
    except OSError as error:
        raise UsageError(f"The roster {path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f'{path} is not UTF-8 text. Save the roster as "CSV UTF-8".') from None
    except csv.Error as error:
        raise UsageError(f"{path} cannot be read as CSV ({error}). Save it again.") from None
    if not best[0]:
        raise UsageError(
            f"{path} has no headings that name its students. Start it with a line such as "
            "Name,ID,Email."
        )
    return best[1:]


def _columns(header: list[str]) -> dict[str, int]:
    columns = {}
    for field, headings in _HEADINGS.items():
        if found := [each for each in headings.split() if each in header]:
            columns[field] = header.index(found[0])
    if "first" in columns and "last" not in columns and "name" in columns:
        columns["last"] = columns.pop("name")  # As in "Vorname, Name".
    return columns


def _student(cells: dict[str, str]) -> Student:
    fields = {name: text for name, text in cells.items() if name in Student.__struct_fields__}
    parts = f"{cells.get('first', '')} {cells.get('last', '')}".strip()
    student = Student(**fields | {"name": cells.get("name") or parts})  # type: ignore[arg-type]
    # Moodle's identifier is "Participant 123". Classroom's is whatever the teacher chose.
    if participant := re.fullmatch(r"(?i)participant ?(\d+)", given := cells.get("identifier", "")):
        student = replace(student, moodle=participant[1])
    elif "@" in given:
        student = replace(student, email=student.email or given)
    elif re.fullmatch(r"\S*\d\S*", given):
        student = replace(student, number=student.number or given)
    elif given and "github" in cells and (" " in given or not student.name):
        student = replace(student, name=given)  # Students choose the name in GitHub's column.
    else:
        student = replace(student, login=student.login or given)
    known_as = student.email or student.login or student.github or student.number or student.canvas
    return replace(student, name=student.name or known_as or given)


def _check(path: Path, line: int, student: Student, extra: list[str]) -> None:
    if any(cell.strip() for cell in extra):
        raise UsageError(
            f"Line {line} of {path} has more cells than there are headings. "
            'Put quotes round a name with a comma, as in "Lee, Ann".'
        )
    for number in (student.number, student.canvas):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number, re.IGNORECASE):
            raise UsageError(
                f"Line {line} of {path} has the id {number}, which a spreadsheet has rounded. "
                "Export the roster again, or format that column as text."
            )


def _cell(row: list[str], place: int) -> str:
    """A cell, without the ways in which spreadsheets keep leading zeros, or say "nothing"."""
    letters = (c for c in row[place] if category(c) != "Cf") if place < len(row) else ""  # Unseen.
    text = " ".join(printable("".join(letters)).split())
    text = re.sub(r'^="(.*)"$|^(\d+)\.0+$', r"\1\2", text)
    text = original(text) if re.match(r"'[\d=+@-]", text) else text
    return "" if text.lower() in ("-", "n/a", "#n/a", "null") else text


def _is_points_row(row: Row) -> bool:
    return any(_folded(cell) == "pointspossible" for cell in row[1])


def _folded(heading: str) -> str:
    return "".join(words(heading))
