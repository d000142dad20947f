"""A student, as the roster and the export know them."""

import hashlib
import re

from msgspec import Struct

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


def file_name(text: str) -> str:
    """The text in lower case, as a name that every system takes for a file."""
    name = "-".join(re.findall(r"[^\W_]+", composed(text).lower()))
    if not name or len(name.encode()) > LONGEST_KEY:
        tail = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
        return f"{name[: LONGEST_KEY // 5]}-{tail}".lstrip("-")
    return name + "_" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name))
