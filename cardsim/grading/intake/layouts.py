"""Sorts an export's files by who handed them in, as each learning system names them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec

from cardsim.bots.python.sources import imports_a_base, looks_like_a_bot
from cardsim.bots.select.labels import printable
from cardsim.bots.select.loose import SharedFolder, is_the_users
from cardsim.bots.select.mentions import Source, entries_of
from cardsim.bots.select.spec import is_archive, is_notebook, plain_stem
from cardsim.bots.select.wishes import Wishes
from cardsim.bots.unpack.archives import lies_unpacked, unwrapped
from cardsim.bots.unpack.repair import Files, files_of, merge, named_from
from cardsim.errors import UsageError
from cardsim.grading.students import Student, words

_CANVAS = re.compile(
    # A group's name may be a number, or end in one: `7`, `team_7`.
    r"(?P<name>(?:[^\s.\d]*_)?\d\d?_(?=(?:LATE_)?\d{3,}_\d{3,}_)|(?:[^\s.]*?_)??)"
    r"(?:(?P<late>LATE|late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(
    r"(?!\S*_\d+_\d+_.*_assignsubmission_)"  # Or else it is a student's name for a file in Canvas.
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)
_CODE = re.compile(r"(\.py|\.ipynb)(\.txt|\.py|\.json)*$", re.IGNORECASE)
_TEST = re.compile(r"(^|/)(tests?([_/].*)?|conftest|.*_tests?)(\.ipynb)?(\.py)?$", re.IGNORECASE)
# Words in a file's name that say what it is, and not whose.
COMMON_WORD = re.compile(
    r"(my)?(bot|player|agent|strategy)|main|src|code|data|lib|tests?|old|new|final|late|copy|work|"
    r"starter|template|submissions?|solution|feedback|results|cardsim|utils?|helpers?|"
    r"bots|class|students|export|"
    r"(hw|homework|assignment|lab|project|week)\d*|(a|v|ps)\d\d?"
)


class Entry(NamedTuple):
    """One submission, and what the export says of its author."""

    who: Student
    files: Files
    typed: bool = False  # The name is that of a file or folder, so it may be an id or a login.
    late: bool = False
    superseded: Collection[str] = ()  # The names of files that were uploaded again.
    doubted: Collection[str] = ()  # Loose files that it names, and that may be anybody's.


class Export(NamedTuple):
    """The submissions, and a sentence on each thing that is none."""

    entries: list[Entry]
    notes: list[str]
    single: bool = False  # It is one submission, and says nothing about the rest of the class.
    prefix: str = ""  # The assignment's name, with which Classroom starts that of each folder.


def is_test(name: str) -> bool:
    """Whether a path is that of a test."""
    return bool(_TEST.search(name))


def read_export(
    given: Path,
    new_folder: Callable[[], Path],
    is_listed: Callable[[str], bool],
    not_handed_in: Collection[Path],
) -> Export:
    """`is_listed` says whether a file's name is that of a student on the roster."""

    def is_somebodys(path: Path) -> bool:
        name = path.name
        is_marked = (path.is_file() and _CANVAS.fullmatch(name)) or _MOODLE.fullmatch(name)
        has_record = any(path.parent.glob("submission_metadata.*"))
        is_cloned = name.startswith(_prefix(path.parent) or "/")
        return bool(is_marked) or has_record or is_cloned or is_listed(_stem(path))

    if given.name == "submission" and (given.parent / "submission_metadata.json").is_file():
        given = given.parent
    if not (given.is_dir() or is_archive(given) or _CODE.search(given.name)):
        raise UsageError(f"{given} is not a folder, a zip, a tar, a .py file or a notebook.")
    if given.is_file() and not is_archive(given):
        marked, plain = _marked([given])
        return Export(marked + [_plain(path, files_of(path)) for path in plain], [], single=True)
    folder, shown, notes = unwrapped(given, new_folder, is_somebodys)
    folder = folder.resolve()
    paths = [
        path
        for path in entries_of(folder)
        if not any(o.is_relative_to(path) for o in not_handed_in)
    ]
    if (record := folder / "submission_metadata.json").is_file() and folder / "submission" in paths:
        return Export(list(_autograder(record, _files(folder / "submission"))), notes, single=True)
    entries, everything = list[Entry](), paths
    if (record := folder / "submission_metadata.yml").is_file():
        entries, paths = _gradescope(record, [path for path in paths if path != record])
    marked, paths = _marked(paths)
    entries += marked
    listed = {path for path in paths if is_listed(_stem(path))}
    holders = [path for path in paths if _may_hold_a_bot(path)]
    wrappers = [_stem(Path(part)) for part in shown.relative_to(given).parts]
    name = next((each for each in reversed(wrappers) if not _is_common(each)), "")
    is_one_bot = all(_is_common(_stem(path)) for path in holders) or (
        [path.is_file() for path in holders] == [True] and bool(name or is_listed(_stem(given)))
    )
    if holders and is_one_bot and not (entries or listed):
        name = name or _stem(given)
        files = {n: p for n, p in files_of(folder).items() if folder / n.parts[0] in paths}
        return Export([Entry(Student(printable(name)), files, True)], notes, single=True)
    entries += _by_name(folder, paths, holders, listed, {*everything} - {*paths}, notes)
    return Export(entries, notes, prefix=_prefix(shown))


def _prefix(folder: Path) -> str:
    """Classroom clones the repositories `NAME-user` into the folder `NAME-submissions`."""
    slug = re.fullmatch(r"(.+-)submissions", _stem(folder))
    return slug[1] if slug else ""


def _marked(paths: list[Path]) -> tuple[list[Entry], list[Path]]:
    """The submissions that Canvas or Moodle has named, and the other paths."""
    uploads: dict[tuple[str, str], list[tuple[re.Match[str], Path]]] = defaultdict(list)
    folders: dict[Student, Files] = defaultdict(dict)
    others = []
    for path in paths:
        if parts := _MOODLE.fullmatch(path.name):
            who = Student(printable(parts["name"]), moodle=parts["id"] or "")
            files = _files(path, parts["file"])
            merge(folders[who], files, PurePosixPath(), parts["plugin"])
        elif (parts := _CANVAS.fullmatch(path.name)) and (parts["name"] or "anon" in parts["id"]):
            uploads[parts["name"].removesuffix("_"), parts["id"]].append((parts, path))
        else:
            others.append(path)
    numbers = Counter(number for _, number in uploads)
    for key in [key for key in uploads if numbers[key[1]] > 1]:  # A year, say, and not an id.
        others += (path for _, path in uploads.pop(key))
    entries = [Entry(who, files) for who, files in folders.items()]
    return entries + [_canvas(*who, each) for who, each in uploads.items()], others


def _canvas(name: str, number: str, uploads: list[tuple[re.Match[str], Path]]) -> Entry:
    """Canvas numbers a file whose name the student has used before. The last upload counts."""
    uploads.sort(key=lambda upload: int(upload[0]["upload"] or 0), reverse=True)
    given = [parts["file"] or parts["page"] for parts, _ in uploads]
    files: Files = {}
    superseded = set()
    for file, (parts, path) in zip(given, uploads, strict=True):
        plain = re.sub(r"(?<=.)-\d+(?=(\.\w+)+$)", "", file)
        if _CODE.search(file) or plain in given:  # Other files may be meant to have numbers.
            file = plain
        if PurePosixPath(file) in files:
            superseded.add(file := f"{parts['upload']}_{file}")
            if is_archive(path):
                continue
        merge(files, _files(path, file), PurePosixPath(), parts["upload"] or "")
    is_anonymous = number.startswith("anon")
    is_late = bool(uploads[0][0]["late"]) or name == "LATE"
    who = Student(number) if is_anonymous else Student(printable(name), canvas=number)
    return Entry(who, files, late=is_late, superseded=superseded)


def _gradescope(record: Path, paths: list[Path]) -> tuple[list[Entry], list[Path]]:
    """Each submitter's latest submission, and the paths that the record does not have."""
    import yaml

    latest: dict[Student, Path] = {}
    by_name = {path.name: path for path in paths}
    try:
        # This loader builds nothing but text, lists and dicts, so an id keeps its zeros.
        with record.open("rb") as file:
            listed = yaml.load(file, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for name in sorted(listed, key=lambda name: listed[name].get(":created_at", "")):
            for each in listed[name][":submitters"]:
                who = _submitter({key.lstrip(":"): value for key, value in each.items()})
                latest[who] = by_name.get(name, record.parent / ".none")
    except yaml.YAMLError, AttributeError, KeyError, TypeError:
        raise UsageError(f"{record.name} is not as Gradescope writes it. Export again.") from None
    entries = [Entry(who, _files(path) if path.exists() else {}) for who, path in latest.items()]
    return entries, [path for path in paths if path.name not in listed]


def _autograder(record: Path, files: Files) -> Iterator[Entry]:
    try:
        about = msgspec.json.decode(record.read_bytes())
        for user in about["users"] or [{"name": "submission"}]:  # A teacher's trial has none.
            # A student who has an extension has dates of their own.
            due = (user.get("assignment") or about.get("assignment") or {}).get("due_date")
            late = due and datetime.fromisoformat(about["created_at"]) > datetime.fromisoformat(due)
            yield Entry(_submitter(user), files, late=bool(late))
    except AttributeError, KeyError, TypeError, ValueError:
        raise UsageError(f"{record.name} is not as Gradescope writes it.") from None


def _submitter(fields: dict[str, Any]) -> Student:
    name, number, email = (printable(str(fields.get(f) or "")) for f in ("name", "sid", "email"))
    return Student(name or email or number, number=number, email=email)


def _by_name(
    folder: Path,
    paths: list[Path],
    holders: list[Path],
    listed: set[Path],
    taken: set[Path],
    notes: list[str],
) -> Iterator[Entry]:
    """A file or a subfolder for each student. Other files go with a bot only if plainly its own.

    The paths that are `taken` are in the folder too, and a learning system has said whose they are.
    """
    owners = dict.fromkeys(path for path in holders if path in listed or not is_test(path.name))
    spare = {path for path in paths if path not in owners}
    shared = SharedFolder(folder, Path(), Wishes(), ())
    used: set[Path] = set()

    def wants_more(bot: Path) -> bool:
        names = shared.source(bot).names
        return any(each.name.startswith(bot.stem) or names(each) for each in spare)

    for path in owners:
        entry = _plain(path, _files(path))
        if entry.files and path.is_file() and _CODE.search(path.name) and wants_more(path):
            rivals = {*owners, *listed, *taken} - {path}
            own = shared.own(path, rivals, private=not (rivals or is_the_users(folder)))
            files = named_from(
                folder, (p for p in own.files if p == path or shared.top(p) in spare)
            )
            used.update(map(shared.top, files.values()))
            notes += (
                f"{path.name} names {name}, which may be somebody else's. Put {path.name} in a "
                f"folder called {_stem(path)}, with that if it is its own, and run again."
                for name in own.doubted
            )
            used.update(folder / name for name in own.doubted)
            entry = entry._replace(files=files, doubted=own.doubted)
        yield entry
    for path in (path for path in paths if path in spare and path not in used):
        could = (path.is_dir() or _CODE.search(path.name)) and not is_test(path.name)
        if path in listed or (could and not _is_common(_stem(path))):
            yield _plain(path, _files(path))
        else:
            notes.append(f"{printable(path.name)} is left out: it is nobody's submission.")


def _plain(path: Path, files: Files) -> Entry:
    name = printable(_stem(path))
    return Entry(Student(name), files, typed=True, late="LATE" in re.split(r"[\W_]", name))


def _files(path: Path, name: str | None = None) -> Files:
    """A submission's files. A link could lead to a rival's, or to the teacher's."""
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        return {}
    return (
        {PurePosixPath(name): path}
        if name and name.strip(".") and path.is_file()
        else files_of(path)
    )


def _may_hold_a_bot(path: Path) -> bool:
    if is_archive(path) and path.is_file():
        return not (path.is_symlink() or lies_unpacked(path))
    for name, each in _files(path).items():
        if is_archive(name) or (is_notebook(name) and each != path):
            return True
        code = Source(each).code if _CODE.search(name.name) else b""
        if code and (is_notebook(name) or looks_like_a_bot(code) or imports_a_base(code)):
            return True
    return False


def _is_common(name: str) -> bool:
    """Whether a name, such as `my_bot` or `week 3`, is nobody's."""
    text = re.sub(r"^my |(?<=\w) (?=\d+\b)", "", " ".join(words(name)))
    return bool(text) and all(map(COMMON_WORD.fullmatch, text.split()))


def _stem(path: Path) -> str:
    """A name without its suffixes. A dot may also be part of it, as in `ann.lee`."""
    if path.is_dir():
        return path.resolve().name if path.name in ("", "..") else path.name
    stem = _CODE.sub("", plain_stem(path))
    return stem if stem != path.name or not path.is_file() else path.stem
