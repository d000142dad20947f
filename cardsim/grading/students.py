"""A student, as the roster and the export know them."""

import hashlib
import re
import unicodedata

from msgspec import Struct
from msgspec.structs import replace

from cardsim.bots.select.walking import composed

LONGEST_KEY = 100  # Bytes.


class Student(Struct, frozen=True):
    """One person. What neither the roster nor the export says is empty."""

    name: str
    id: str = ""  # The school's number for them, or else the best of those below.
    key: str = ""  # A label and a file name that is theirs alone, whoever else is in the class.
    number: str = ""  # The school's.
    email: str = ""
    login: str = ""
    github: str = ""
    canvas: str = ""  # Canvas's own number for them.
    moodle: str = ""  # Their number as a participant in this one assignment.
    section: str = ""
    group: str = ""
    certain: bool = True  # Or else their row may be wrong, and stays out of the gradebooks.


def keyed(student: Student) -> Student:
    """The student with an id and a key."""
    number = student.number or student.canvas or student.email or student.login or student.github
    name = spoken(student.name)
    # A participant's number changes with each assignment, so it is the last resort.
    key = name if (number := number or student.moodle) in ("", name) else f"{name} {number}"
    return replace(student, id=number, key=file_name(key))


def spoken(name: str) -> str:
    """`Lee, Ann` as `Ann Lee`."""
    return " ".join(part.strip() for part in reversed(name.split(",", 1))).strip()


def words(text: str) -> list[str]:
    """The words of a name, without case, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = (c for c in letters if not unicodedata.combining(c) and c not in "'\u2019")
    return re.findall(r"[^\W_]+", "".join(plain))


def bare(number: str) -> str:
    """An id without its case, or the leading zeros that a spreadsheet may have dropped."""
    return number.lstrip("0") or "0" if number.isdecimal() else number.casefold()


def file_name(text: str) -> str:
    """The text in lower case, as a name that every system takes for a file."""
    name = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in composed(text))
    name = "-".join(name.lower().split())
    if not name or len(name.encode()) > LONGEST_KEY:
        tail = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
        return f"{name[: LONGEST_KEY // 5]}-{tail}".lstrip("-")
    return name + "_" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name))
