"""From a learning system's export to one submission for each student, running no code."""

import hashlib
import shutil
from pathlib import Path
from typing import Literal, NamedTuple

from cardsim.bots.files import file_hash
from cardsim.bots.python.sources import looks_like_a_bot
from cardsim.bots.select.archives import unpack
from cardsim.bots.select.mentions import entries_of, files_in
from cardsim.bots.select.targets import HandedIn
from cardsim.bots.select.walking import files_below
from cardsim.grading.students import Student, file_name


class Problem(NamedTuple):
    """Why there is no bot to play. A `doubtful` student may own a submission that has no match."""

    kind: Literal["missing", "broken", "ambiguous", "doubtful"]
    reason: str  # A sentence or two for the student, which name nobody else.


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


class Collected(NamedTuple):
    """A class's submissions, in the order of their keys."""

    submissions: list[Submission]
    notes: list[str]  # For the instructor alone.
    single: bool = False  # The export is one submission, as in Gradescope's autograder.


def collect(export: Path, roster: Path | None, staging: Path) -> Collected:
    """Reads an export, and puts each student's files in `staging/KEY`, which must not exist yet."""
    notes, found = [], []
    if export.is_file():
        notes = unpack(export, export := staging / ".export")
    for entry in entries_of(export):
        student = Student(entry.stem, key=file_name(entry.stem))
        folder = staging / student.key
        folder.mkdir(parents=True)
        for path in filter(Path.is_file, files_in(entry)):
            copy = folder / path.relative_to(entry if entry.is_dir() else export)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        bots = [path for path in folder.rglob("*.py") if looks_like_a_bot(path.read_bytes())]
        submission = Submission(student, folder, digest=_digest(folder))
        if len(bots) == 1:
            source = bots[0].relative_to(folder).as_posix()
            found.append(submission._replace(bot=HandedIn(folder, source, "", student.key)))
        elif bots:
            found.append(submission._replace(problem=Problem("ambiguous", "It has several bots.")))
        else:
            found.append(submission._replace(problem=Problem("broken", "It has no bot.")))
    return Collected(found, notes)


def _digest(folder: Path) -> str:
    files = (path for path in files_below(folder) if path.is_file())
    listing = [(path.relative_to(folder).as_posix(), file_hash(path)) for path in files]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()
