"""From a learning system's export to one submission for each student, running no code."""

import hashlib
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from msgspec.structs import replace

from cardsim.bots.files import file_hash
from cardsim.bots.select.labels import printable
from cardsim.bots.select.targets import HandedIn
from cardsim.bots.unpack.archives import Room
from cardsim.bots.unpack.repair import Files, Repair, check_size, files_of, merge
from cardsim.core.words import some_of
from cardsim.errors import UsageError
from cardsim.grading.gradebooks import unknown_to_moodle
from cardsim.grading.intake.choosing import USUAL_NAME, choose
from cardsim.grading.intake.layouts import Entry, Export, read_export
from cardsim.grading.intake.matching import Roster
from cardsim.grading.intake.roster import read_roster
from cardsim.grading.students import Student, file_name, keyed
from cardsim.usercode.reading import fingerprint

MOST_NOTES = 10  # Sentences on one submission.

_GROUP = Student("")


class Problem(NamedTuple):
    """Why there is no bot to play. It is `doubtful` if only the instructor can tell what should."""

    kind: Literal["missing", "broken", "ambiguous", "doubtful", "ungraded"]
    reason: str  # A sentence or two for the student, which name nobody else.


_UNREADABLE = Problem("ungraded", "The grader could not read these files.")


class Submission(NamedTuple):
    """What one student handed in. It has either a `bot` or a `problem`."""

    student: Student
    folder: Path | None = None  # Their own files, repaired, and nobody else's.
    # A STRATEGY to pass on as it is: isolated, labelled with the key, and given all of `folder`.
    bot: HandedIn | None = None
    problem: Problem | None = None
    late: bool = False
    note: str = ""  # What was repaired or chosen, or is in doubt. The student may read it.
    digest: str = ""  # Of the names and contents of the files in `folder`.
    origin: frozenset[Path] = frozenset()  # Its files in the export. Team-mates have the same.


class Collected(NamedTuple):
    """A class's submissions, in the order of their keys."""

    submissions: list[Submission]
    notes: list[str]  # For the instructor alone.
    single: bool = False  # The export is one submission, as in Gradescope's autograder.


def collect(export: Path, roster: Path | None, staging: Path) -> Collected:
    """Reads an export, and puts each student's files in `staging/KEY`, which must not exist yet."""
    students, late = read_roster(roster) if roster else ([], set())
    index = Roster(students)
    staging.mkdir(parents=True, exist_ok=True)
    ours = [path.resolve() for path in (staging, roster) if path]
    with (
        tempfile.TemporaryDirectory(prefix="cardsim-") as scratch,
        warnings.catch_warnings(action="ignore", category=SyntaxWarning),
    ):
        found = read_export(export, lambda: Path(tempfile.mkdtemp(dir=scratch)), index.has, ours)
        if not found.entries:
            hint = "".join(f"\n  {note}" for note in found.notes[:10])
            raise UsageError(f"{export} holds no submissions.{hint}")
        check_size({path for each in found.entries for path in each.files.values()}, Room())
        room, submissions = Room(), []
        rows = list(_rows(found, students, index)) if roster else _rows_without_roster(found)
        if not roster and any(row.student.moodle for row in rows):
            rows = [row._replace(student=replace(row.student, moodle="")) for row in rows]
            found.notes.append(
                "Moodle's export does not tell a group's number from a student's. For a file to "
                "upload, give the assignment's grading worksheet as --roster."
            )
        for student, entries, listed in _with_own_keys(rows):
            try:
                submission = _submission(student, entries, staging / student.key, room)
            except UsageError:
                raise
            except (OSError, ValueError, RecursionError) as error:  # The others go on.
                found.notes.append(f"{student.key} is not graded. {error!s:.300}")
                submission = Submission(student, problem=_UNREADABLE)
            submissions.append(submission._replace(late=submission.late or listed in late))
    sure = [each.student for each in submissions if each.student.certain]
    if strangers := [each.key for each in unknown_to_moodle(sure)]:
        found.notes.append(
            f"moodle.csv leaves out {some_of(strangers)}, for want of an id or email."
        )
    single = found.single or len(submissions) == 1
    return Collected(submissions, list(map(printable, found.notes)), single)


class _Row(NamedTuple):
    student: Student
    entries: Sequence[Entry]
    listed: Student | None = None  # As the roster has them.


def _rows_without_roster(export: Export) -> list[_Row]:
    rows: dict[object, _Row] = {}
    for entry in export.entries:
        who = entry.who
        if entry.typed and export.prefix and who.name.startswith(export.prefix):
            who = Student(name := who.name.removeprefix(export.prefix), github=name)
        same = file_name(who.name) if entry.typed else who
        known = rows.get(same, _Row(who, []))
        rows[same] = known._replace(entries=[*known.entries, entry])
    return list(rows.values())


def _rows(export: Export, students: Sequence[Student], roster: Roster) -> Iterator[_Row]:
    """A row for each student, and for each submission that is not surely one of theirs."""
    handed_in: dict[int, list[Entry]] = defaultdict(list)
    unmatched, doubted, shared = [], set[int](), []
    matches = roster.matches(export.entries, export.prefix)
    for entry, match in zip(export.entries, matches, strict=True):
        for place in match.sure:
            handed_in[place].append(entry._replace(who=_GROUP) if match.is_group else entry)
        if not match.sure and entry.who.canvas and entry.who.name == "studenttest":
            export.notes.append("The submission of Canvas's test student is left out.")
            continue
        doubted.update(match.possible)
        shared += [entry.who.name] * match.is_open
        if not match.sure:
            unmatched.append(entry)
            names = some_of([keyed(students[place]).key for place in match.possible])
            export.notes.append(
                f"{keyed(entry.who).key} has no sure match on the roster, so it stays out of the "
                f"gradebooks.{f' It may be {names}.' * bool(names)} "
                "Correct the roster, or name the submission after the student's id."
            )
    if shared and len(handed_in) < len(students) and not export.single:
        doubted.update(range(len(students)))
        export.notes.append(
            f"The export does not say who had a share in {some_of(shared)}, so those with nothing "
            "of their own stay out of the gradebooks. For a team, put that name beside each member "
            "on the roster, in a column headed Group. For one student, make the two names agree. "
            "Take out of the export what is nobody's. Then run again."
        )
    for place, listed in enumerate(students):
        student, entries = keyed(listed), handed_in[place]
        for who in (entry.who for entry in entries):  # The gradebooks can use what the export adds.
            student = replace(
                student,
                canvas=student.canvas or who.canvas,
                moodle=who.moodle or student.moodle,
                email=student.email or who.email,
            )
        if entries or not export.single:
            is_certain = bool(entries) or place not in doubted
            yield _Row(replace(student, certain=is_certain), entries, listed)
    for row in _rows_without_roster(export._replace(entries=unmatched)):
        yield row._replace(student=replace(row.student, certain=False))


def _with_own_keys(rows: Sequence[_Row]) -> list[_Row]:
    """Only people with the same name and no id to tell them apart need a number added."""
    found: dict[str, _Row] = {}
    seen: Counter[str] = Counter()
    for row in rows:
        student = row.student if row.student.key else keyed(row.student)
        key = student.key + "_unmatched" * (not (student.certain or row.listed))
        seen[key] += 1
        key += f"_{seen[key]}" * (seen[key] > 1)
        found[key] = row._replace(student=replace(student, key=key))
    return [found[key] for key in sorted(found)]


def _submission(student: Student, entries: Sequence[Entry], folder: Path, room: Room) -> Submission:
    if not entries and not student.certain:
        reason = "No submission is surely this student's, but one in the export may be."
        return Submission(student, problem=Problem("doubtful", reason))
    files: Files = {}
    for entry in entries:
        merge(files, entry.files, PurePosixPath(), file_name(entry.who.name))
    notes = ["This submission has no sure match on the roster."] * (not student.certain)
    late = any(entry.late for entry in entries)
    if not any(path.is_file() for path in files.values()):
        problem = Problem(
            "missing", "No files were handed in." if entries else "Nothing was handed in."
        )
        return Submission(student, problem=problem, late=late, note=" ".join(notes))
    if any(entry.doubted for entry in entries):
        reason = "The bot names a file beside it, and it is not known whose that is."
        return Submission(student, problem=Problem("doubtful", reason), late=late)
    repair = Repair(files, folder, room)
    superseded = {name for entry in entries for name in entry.superseded}
    bots, passed_over = choose(folder, repair.unpacked, superseded)
    if len(bots) == 1 and "/" in bots[0].source:
        (folder / "__init__.py").touch()  # So that `from src import utils` works.
    origin = frozenset(files.values())
    submission = Submission(student, folder, late=late, digest=_digest(folder), origin=origin)
    if len(bots) == 1 and (reason := repair.untrained.get(PurePosixPath(bots[0].source).name, "")):
        submission = submission._replace(problem=Problem("doubtful", _text([reason])))
    elif len(bots) == 1:
        bot = HandedIn(folder, bots[0].source, bots[0].name, student.key)
        submission = submission._replace(bot=bot)
        if passed_over:
            notes.append(f"{bots[0]} plays, and not {some_of(list(map(str, passed_over)))}.")
        notes += repair.failures
    elif bots:
        reason = (
            f"There are {len(bots)} bots: {some_of(list(map(str, bots)))}. Hand in one, in "
            f"{USUAL_NAME}, and start the name of any other class there with an underscore."
        )
        submission = submission._replace(problem=Problem("ambiguous", _text([reason])))
    else:
        given = some_of([name.name for name, path in files.items() if path.is_file()])
        reason = f"There is no bot in {given}. Hand in a .py file, a notebook, a zip or a tar."
        submission = submission._replace(
            problem=Problem("broken", _text(repair.failures or [reason]))
        )
    return submission._replace(note=_text(notes + repair.notes))


def _text(sentences: Sequence[str]) -> str:
    return printable(" ".join(list(dict.fromkeys(sentences))[:MOST_NOTES]))


def _digest(folder: Path) -> str:
    listing = [
        (str(name), fingerprint(path.read_bytes()) if name.suffix == ".py" else file_hash(path))
        for name, path in sorted(files_of(folder).items())
        if path.is_file()
    ]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()
