"""The grading folder: what it remembers between runs, its tables, and the earlier grades."""

import itertools
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cardsim.analysis.columns import COLUMNS
from cardsim.errors import UsageError
from cardsim.grading.gradebooks import csv_file
from cardsim.grading.grades import Grade
from cardsim.runs.settings import MeasureName
from cardsim.runs.store.folder import draft_of, is_unused, replace_file

MEMORY_FILE = "grading.json"
GRADES_FILE, STUDENTS_FILE = "grades.csv", "students.csv"
REPORT_FILE, LEADERBOARD_FILE = "report.html", "leaderboard.html"
FEEDBACK, RUNS, LANDMARKS, EARLIER = "feedback", "runs", "landmarks", "earlier"

_COLOURS = """amber azure bronze cobalt copper coral crimson emerald golden indigo ivory jade lilac
maroon ochre olive russet saffron scarlet silver slate teal umber violet"""
_BIRDS = """avocet bittern crane curlew dunlin egret falcon finch gannet grebe heron ibis kestrel
kite lapwing linnet magpie osprey petrel plover puffin raven shrike swift tern wagtail wren"""


class Memory(Struct):
    """The contents of grading.json."""

    grading_format: Literal[1]
    seed: int
    options: dict[str, Any] = {}  # The others that have been given, by their keywords.
    terms: dict[str, Any] = {}  # Those of the last grades, and their scale.
    aliases: dict[str, str] = {}  # This and the next are by students' keys.
    grades: dict[str, tuple[str, float | None]] = {}  # The last status and points.

    def give_aliases(self, keys: Iterable[str]) -> None:
        """They are drawn by lot, so that they tell nothing of the student or of the seed."""
        taken = set(self.aliases.values())
        for key in keys:
            while key not in self.aliases:
                words = [secrets.choice(each.split()) for each in (_COLOURS, _BIRDS)]
                if (alias := f"{'-'.join(words)}-{10 + secrets.randbelow(90)}") not in taken:
                    self.aliases[key] = alias
                    taken.add(alias)

    def save(self, folder: Path) -> None:
        """Writes the file."""
        replace_file(folder / MEMORY_FILE, msgspec.json.format(msgspec.json.encode(self)) + b"\n")


def read_memory(folder: Path) -> Memory | None:
    """What a grading folder remembers. None for a new or an empty folder. Any other is refused."""
    path = folder / MEMORY_FILE
    if not path.is_file():
        if is_unused(folder, draft_of(path).name):
            return None
        raise UsageError(
            f"{folder} is not empty, and `grade` did not make it. Choose another --out."
        )
    try:
        return msgspec.json.decode(path.read_bytes(), type=Memory)
    except msgspec.DecodeError as error:
        raise UsageError(
            f"{path} is damaged, or is not this cardsim's ({error}). "
            "Restore it, or choose another --out."
        ) from None


def page_of(grade: Grade) -> str:
    """Where a student's page is, from the grading folder."""
    return f"{FEEDBACK}/{grade.student.key}.html"


def grade_rows(grades: Sequence[Grade], measure: MeasureName) -> list[list[Any]]:
    """The header and the rows of grades.csv. A run by score has its figures last."""

    def figures(grade: Grade, name: MeasureName) -> list[float | None]:
        found = grade.standing and grade.standing.figures[name]
        return [found.mean, found.low, found.high] if found else [None] * 3

    by_score = measure != "wins"
    header = ["student", "id", "status", *COLUMNS["wins"], "points", "late", "note"]
    return [header + [*COLUMNS[measure]] * by_score] + [
        [g.student.name, g.student.id, g.status, *figures(g, "wins"), g.points, g.late, g.note]
        + figures(g, measure) * by_score
        for g in grades
    ]


def tables(grades: Sequence[Grade], measure: MeasureName) -> dict[str, bytes]:
    """grades.csv, and students.csv, which says where each student's things are."""
    places: list[list[Any]] = [["student", "id", "email", "alias", "page", "games", "run"]]
    for each in grades:
        who, games = each.student, each.standing.games if each.standing else 0
        places.append([who.name, who.id, who.email, each.alias, page_of(each), games, each.run])
    return {GRADES_FILE: csv_file(grade_rows(grades, measure)), STUDENTS_FILE: csv_file(places)}


def publish(folder: Path, files: Mapping[str, bytes]) -> Path | None:
    """Writes the files. Grades and pages that are thereby lost go in a folder that is returned."""
    (folder / FEEDBACK).mkdir(exist_ok=True)
    pages = [f"{FEEDBACK}/{path.name}" for path in (folder / FEEDBACK).glob("*.html")]
    held = {
        name: path.read_bytes()
        for name in (*pages, STUDENTS_FILE, GRADES_FILE)
        if (path := folder / name).is_file()
    }
    outdated = {name for name, contents in held.items() if contents != files.get(name)}
    earlier = None
    if outdated:
        numbered = (folder / EARLIER / str(number) for number in itertools.count(1))
        earlier = next(each for each in numbered if not each.exists())
        for name in outdated | (held.keys() - set(pages)):
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(earlier / name, held[name])
    for name in outdated.intersection(pages) - files.keys():
        (folder / name).unlink()
    for name, contents in files.items():
        if contents != held.get(name):
            replace_file(folder / name, contents)
    return earlier
