"""Works out whose each submission is. Where that is in doubt, it says so and does not guess."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations
from typing import NamedTuple

from cardsim.grading.intake.layouts import COMMON_WORD, Entry
from cardsim.grading.students import Student, bare, spoken, words

_IDS = ("canvas", "moodle", "email", "number")
_LONG_NUMBER = 4  # Digits. A shorter one in a file's name is more likely a version than an id.


class Match(NamedTuple):
    """Places on the roster."""

    sure: Sequence[int] = ()  # A group's submission has several authors.
    possible: Sequence[int] = ()
    is_group: bool = False  # Then the name and the number in the export are no member's.
    is_open: bool = False  # Anybody who has nothing of their own may have a share in it.


class Roster:
    """The students, indexed by all that they may be known as."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._is_classroom = any(student.github for student in students)
        self._parts = [
            [_joined(spoken(s.name)), *words(s.name), *map(_joined, (s.number, s.login, s.github))]
            for s in students
        ]
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place, student in enumerate(students):
            for key in set(_keys(student)):
                self._index[key].append(place)

    def has(self, name: str) -> bool:
        """Whether a file's name may be that of somebody on the roster."""
        return bool(self._by_file_name(name))

    def matches(self, entries: Sequence[Entry], prefix: str) -> list[Match]:
        """The authors of each entry. `prefix` is the assignment's name, if that is known."""
        prefix = prefix or self._prefix([each.who.name for each in entries if each.typed])
        # The kinds of id that count for more than a name. Moodle's may be another assignment's.
        shared = {field for each in self._students for field in _fields(each)}
        if not any(self._by_id(each.who, "moodle") for each in entries):
            shared.discard("moodle")
        found = [self._match(each, prefix, shared) for each in entries]
        # The learning system tells two people apart, though the roster has one of that name.
        claims = Counter(
            place
            for each, match in zip(entries, found, strict=True)
            if not each.typed
            for place in match.sure
        )
        for number, (entry, match) in enumerate(zip(entries, found, strict=True)):
            by_id = any(self._by_id(entry.who, field) for field in _IDS)
            if not (entry.typed or by_id) and any(claims[place] > 1 for place in match.sure):
                found[number] = Match((), match.sure)
        taken = {place for match in found for place in match.sure}
        free = [place for place in range(len(self._students)) if place not in taken]
        has_teams = any(match.is_group or match.is_open for match in found)

        def stranger(who: Student) -> Match:
            """Only an id shows that it is one other person's, and a team's files have one too."""
            ids = _fields(who) & shared - {"moodle"}
            is_one_person = bool(taken and ids) and not (who.canvas and has_teams)
            near = [] if "canvas" in ids else self._near(who, free)
            return Match((), near, is_open=not is_one_person)

        return [
            match if match.sure or match.possible else stranger(entry.who)
            for entry, match in zip(entries, found, strict=True)
        ]

    def _match(self, entry: Entry, prefix: str, shared: set[str]) -> Match:
        who = entry.who
        name = who.name.removeprefix(prefix) if entry.typed else who.name
        members = self._find("group", _joined(name)) or self._find("group", _joined(who.name))
        members = [] if entry.typed and name.isdecimal() else members  # That may be an id.
        places = {place for field in _IDS for place in self._by_id(who, field)}
        # Canvas gives a group's files the group's name, and one member's id.
        if members and (not places or (who.canvas and places <= {*members})):
            return Match(members, is_group=True)
        if len(places) == 1 and who.canvas:
            return Match([*places], is_open=places.isdisjoint(self._by_name(name)))
        if places:
            return _only(places)
        if entry.typed and name != who.name and (own := self._find("github", name.casefold())):
            return _only(own)
        if entry.typed and name != who.name:  # `ann-2` is another user than `ann`.
            return _only(self._find("word", _joined(name)) or self._by_name(name))
        if entry.typed:
            return _only(self._by_file_name(name))
        named = self._by_name(name)
        numbered = {*self._find("number", bare(who.canvas or who.moodle))}.intersection(named)
        # Somebody of the same name with another id is somebody else.
        others = [p for p in named if _has_any(self._students[p], _fields(who) & shared)]
        return Match((), others) if others else _only(numbered or named)

    def _by_id(self, who: Student, field: str) -> list[int]:
        places = self._find(field, bare(getattr(who, field)))
        own = {*words(who.name)}
        if field == "moodle" and "participant" not in own:  # It may be a group's number.
            return [place for place in places if own >= {*words(self._students[place].name)}]
        return places

    def _by_name(self, name: str) -> list[int]:
        return self._find("exact", spoken(name).casefold()) or self._find("name", _joined(name))

    def _by_file_name(self, name: str) -> list[int]:
        """Those whose names and ids account for every word, other than such as `hw3` or `final`."""
        if whole := self._find("exact", name.casefold()) or self._find("id", bare(name)):
            return whole
        parts = words(name)[:20]
        covered: dict[int, set[int]] = defaultdict(set)
        for start, end in combinations(range(len(parts) + 1), 2):
            if not _is_filler(run := "".join(parts[start:end])):
                for place in self._find("name", run) + self._find("word", bare(run)):
                    covered[place].update(range(start, end))
        needed = {place for place, part in enumerate(parts) if not _is_filler(part)}
        # So `ann (1)` may be the user `ann1`, or the second file of the user `ann`.
        fitting = [place for place, cover in covered.items() if needed <= cover]
        return [*{*fitting, *self._find("word", _joined(name))}]

    def _prefix(self, names: list[str]) -> str:
        """The start that most names share, if what follows it is a student's."""
        starts = Counter(name[: n + 1] for name in names for n, c in enumerate(name) if c in "-_")
        common = (start for start, count in starts.items() if count > max(len(names) / 2, 1))

        def hits(start: str) -> int:
            return sum(
                self.has(name.removeprefix(start)) for name in names if name.startswith(start)
            )

        best = max(common, key=lambda start: (hits(start), -len(start)), default="")
        return best if self._is_classroom or hits(best) > hits("") else ""

    def _near(self, who: Student, places: list[int]) -> list[int]:
        """The likeliest owners of a submission that matches nobody."""
        name = _joined(who.name)
        alike = get_close_matches(name, {self._parts[place][0] for place in places}, cutoff=0.7)
        return [
            place
            for place in places
            if self._parts[place][0] in alike
            or any(len(part) > 2 and part in f"{name} {who.canvas}" for part in self._parts[place])
        ]

    def _find(self, kind: str, value: str) -> list[int]:
        return self._index.get((kind, value), []) if value else []


def _keys(student: Student) -> Iterator[tuple[str, str]]:
    yield from ((field, bare(getattr(student, field))) for field in (*_IDS, "github"))
    yield "group", _joined(student.group)
    yield "exact", spoken(student.name).casefold()
    parts = words(spoken(student.name))
    # Canvas runs a name together, family name first, and a roster may not say where that starts.
    yield from (("name", "".join(parts[n:] + parts[:n])) for n in range(len(parts)))
    email = student.email, student.email.partition("@")[0]
    for each in (student.number, student.canvas, student.login, student.github, *email):
        yield from (("id", bare(each)), ("word", _joined(each)))


def _only(places: Iterable[int]) -> Match:
    found = sorted(places)
    return Match(found) if len(found) == 1 else Match((), found)


def _fields(who: Student) -> set[str]:
    return {field for field in _IDS if getattr(who, field)}


def _has_any(who: Student, fields: set[str]) -> bool:
    return bool(_fields(who) & fields)


def _is_filler(word: str) -> bool:
    is_short_number = word.isdecimal() and len(word) < _LONG_NUMBER
    return is_short_number or bool(COMMON_WORD.fullmatch(word))


def _joined(text: str) -> str:
    return bare("".join(words(text)))
