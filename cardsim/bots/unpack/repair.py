"""Copies one person's files into a folder where they work as they did for their author."""

import filecmp
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from cardsim.bots.entrant import Entrant
from cardsim.bots.files import MOST_OWN_FILES, SMALL
from cardsim.bots.python.sources import subclasses_a_base
from cardsim.bots.select.mentions import Source, with_hidden_folders
from cardsim.bots.select.spec import is_archive, is_notebook, plain_stem
from cardsim.bots.select.walking import composed, files_below
from cardsim.bots.unpack import notebooks
from cardsim.bots.unpack.archives import DEEPEST, BadArchive, Room, listed_size, unpack
from cardsim.core.words import some_of
from cardsim.errors import UsageError

MOST_BYTES = 200_000_000  # This and the next are for one person.
MOST_FILES = MOST_OWN_FILES - 100

_COPY_MARK = re.compile(r"(-\d+| ?\(\d+\)| \d+| - copy| copy)+$", re.IGNORECASE)
_ENDINGS = re.compile(r"\.(py)(\.txt|\.py)*$|\.(ipynb)(\.txt|\.json)?$", re.IGNORECASE)
_UNUSABLE = re.compile(r"\.(pdf|docx?|pptx?|odt|pages|mp4|mov)$", re.IGNORECASE)

type Files = dict[PurePosixPath, Path]  # Where each file is now, by the name that it is to have.


def is_packed(path: Path) -> bool:
    """Whether a file is an archive or a notebook."""
    return (is_archive(path) or is_notebook(path)) and not path.is_dir()


def was_unpacked(entrant: Entrant) -> bool:
    """Whether a bot whose file is not there came out of an archive or a notebook."""
    owner = Path(entrant.root, *PurePosixPath(entrant.source).parts[:1])
    within = any(map(os.path.isfile, entrant.path().parents))
    return within or any(map(is_packed, files_below(owner)))


def files_of(entry: Path) -> Files:
    """A file, or those of a folder. No link may lead out."""
    if not entry.is_dir():
        return {PurePosixPath(entry.name): entry}
    return named_from(entry := entry.resolve(), with_hidden_folders(list(files_below(entry))))


def named_from(folder: Path, paths: Iterable[Path]) -> Files:
    """These files, by their paths from a folder."""
    return {PurePosixPath(p.relative_to(folder).as_posix()): p for p in paths if p != folder}


def merge(files: Files, more: Files, at: PurePosixPath, spare: str) -> None:
    """Adds files in the folder `at`, or if any is in the way, in a `spare` one within that."""
    while any(at / name in files and not _same(files[at / name], p) for name, p in more.items()):
        at /= spare.strip(".") or "more"  # `..` would lead to the files of the next person.
    files |= {at / name: path for name, path in more.items() if at / name not in files}


def check_size(files: Iterable[Path], total: Room) -> None:
    """Refuses, before anything is written, archives whose own listings pass the total."""
    for path in filter(is_archive, files):
        _charge(total, listed_size(path, Room(MOST_BYTES, 2 * MOST_FILES)), 0)


class Repair:
    """Fills `folder` with these files, opened and renamed. They count towards the `total`."""

    def __init__(self, files: Mapping[PurePosixPath, Path], folder: Path, total: Room) -> None:
        self.notes: list[str] = []  # A sentence on each change.
        self.failures: list[str] = []  # The same for each thing that could not be used.
        self.unpacked: set[str] = set()  # The files that came out of archives and notebooks.
        self.untrained: dict[str, str] = {}  # Why a script that came of a notebook must not play.
        self._room = Room(MOST_BYTES, 2 * MOST_FILES)  # An archive lists folders too.
        folder.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            self._scratch = Path(scratch)
            opened = self._opened(files, 0)
            self._write(self._renamed(_stripped(opened)), folder, set(files.values()))
        _charge(total, self._room.size, self._room.files)

    def _opened(self, given: Mapping[PurePosixPath, Path], depth: int) -> Files:
        files: Files = {}
        for name, path in given.items():
            name = PurePosixPath(composed(str(name).encode(errors="replace").decode()))
            ending = name.with_name(_ENDINGS.sub(lambda m: f".{m[1] or m[3]}".lower(), name.name))
            if ending != name and not (ending in given or ending in files or path.is_dir()):
                self.notes.append(f"{name.name} is read as {ending.name}.")
                name = ending
            files[name] = path
        for name in [name for name in files if name.suffix == ".py"]:
            script = notebooks.script_of(notebooks.cells_in(Source(files[name]).text))
            if subclasses_a_base(script.text.encode()):  # Any part of a helper may be needed.
                files[name] = self._saved(script.text)
                self._note_script(name.name, name.name, script)
        for name in [name for name in files if is_notebook(name) and files[name].is_file()]:
            self._open_notebook(files, name)
        text = _text_of(files)
        for name in [name for name in files if is_archive(name) and files[name].is_file()]:
            if not re.search(rf"""["'/]({re.escape(name.name)}|{_unnumbered(name)})["']""", text):
                self._open_archive(files, name, depth)  # Or else it is data, such as weights.
        return files

    def _open_notebook(self, files: Files, name: PurePosixPath) -> None:
        try:
            script, written = notebooks.read_notebook(files.pop(name))
        except notebooks.BadNotebook as error:
            self.failures.append(f"{name.name} {error}.")
            return
        if script.text:
            self._note_script(name.name, f"{name.name}.py", script)
            written[f"{name.name}.py"] = script.text
        for each, text in written.items():  # A file that was handed in too is the later one.
            if name.parent / each not in files and each.strip("."):
                files[name.parent / each] = self._saved(text)

    def _note_script(self, name: str, saved_as: str, script: notebooks.Script) -> None:
        self.notes.append(f"Of {name}, only the bot and what it needs is run.")
        if script.untrained:
            self.untrained[saved_as] = (
                f"{name} sets {some_of(script.untrained)} by playing games, which are not played "
                "here. Write in the values that the bot is to have, and delete that cell."
            )

    def _open_archive(self, files: Files, name: PurePosixPath, depth: int) -> None:
        archive, folder = files.pop(name), Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            if depth >= DEEPEST:
                raise BadArchive(f"lies within {DEEPEST} other archives")
            self.failures += unpack(archive, folder, self._room)
        except BadArchive as error:
            self.failures.append(f"{name.name} {error}.")
        else:
            inner = _stripped(self._opened(files_of(folder), depth + 1), _text_of(files))
            merge(files, inner, name.parent, plain_stem(name))

    def _renamed(self, files: Files) -> Files:
        """Gives `utils-1.py` or `weights (2).npy` the name that the code knows it by."""
        text = _text_of(files)
        for name in sorted(files, key=lambda name: (len(name.name), name), reverse=True):
            stem = _COPY_MARK.sub("", name.stem)
            if stem in ("", name.stem) or (plain := name.with_stem(stem)) in files:
                continue
            if name.suffix == ".py":
                wanted = bool(re.search(rf"\b(import|from)\b.*\b{re.escape(stem)}\b", text))
            else:
                wanted = plain.name in text and name.name not in text
            if wanted:
                files[plain] = files.pop(name)
                self.notes.append(f"{name.name} is read as {plain.name}.")
        return files

    def _write(self, files: Files, folder: Path, originals: set[Path]) -> None:
        """Code and small files go first, in case there is not room for all."""
        sizes = {name: path.stat().st_size for name, path in files.items()}
        room, crowded = Room(MOST_BYTES, MOST_FILES), []
        for name in sorted(files, key=lambda name: (name.suffix != ".py", sizes[name], name)):
            source, path = files[name], folder / name
            if _UNUSABLE.search(name.name):
                continue
            if not room.has(sizes[name], 1) or (name.suffix == ".py" and sizes[name] > SMALL):
                crowded.append(name.name)
                continue
            room.take(sizes[name], 1)
            try:
                (path if source.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
                if source in originals and not source.is_dir():
                    self._room.take(sizes[name], 1)
                    shutil.copyfile(source, path)
                elif not source.is_dir():
                    source.replace(path)
                    self.unpacked.add(str(name))
            except (OSError, ValueError) as error:
                if shutil.disk_usage(folder).free < sizes[name] + SMALL:
                    raise  # That is no fault of the file's.
                cause = getattr(error, "strerror", error)
                self.failures.append(f"{name.name} is left out: {cause}.")
        if crowded:
            more = f" and {len(crowded) - 1:,} more" * (len(crowded) > 1)
            self.failures.append(f"There is no room for {crowded[-1]}{more}: the limit is {room}.")

    def _saved(self, text: str) -> Path:
        path = Path(tempfile.mkdtemp(dir=self._scratch), "cell.py")
        path.write_bytes(text.encode(errors="replace"))
        return path


def _charge(total: Room, size: int, files: int) -> None:
    if not total.has(size, files):
        raise UsageError(f"The submissions unpack to over {total}. Take them in parts.")
    total.take(size, files)


def _stripped(files: Files, outer_code: str = "") -> Files:
    """The files without the folders that wrap them all, unless the code knows one by name."""
    text = outer_code + _text_of(files)
    while len(tops := {name.parts[0] for name in files}) == 1:
        top = re.escape(tops.pop())
        is_named = re.search(rf"""(import|from)\s+{top}\b|["']{top}[/\\"']""", text)
        is_package = any(name.parts[1:] == ("__init__.py",) for name in files)
        if is_named or is_package or any(len(name.parts) == 1 for name in files):
            break
        files = {PurePosixPath(*name.parts[1:]): path for name, path in files.items()}
    return files


def _text_of(files: Files) -> str:
    return "\n".join(Source(path).text for name, path in files.items() if name.suffix == ".py")


def _unnumbered(name: PurePosixPath) -> str:
    """The archive's name from before a download numbered it."""
    return re.escape(_COPY_MARK.sub("", name.stem) + name.suffix)


def _same(one: Path, other: Path) -> bool:
    return (one.is_dir() and other.is_dir()) or filecmp.cmp(one, other, shallow=False)
