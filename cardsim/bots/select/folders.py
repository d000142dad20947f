"""Finds the bots in a folder of submissions, among helpers, stray files and clutter."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath

from cardsim.bots.diagnose.examine import Finding, failed
from cardsim.bots.entrant import Entrant
from cardsim.bots.files import MOST_OWN_FILES
from cardsim.bots.python.sources import (
    imports_a_base,
    looks_like_a_bot,
    subclasses_a_base,
    subclasses_something,
)
from cardsim.bots.select.loose import Own, SharedFolder, is_the_users
from cardsim.bots.select.mentions import Source, namesake, trusted_files, with_hidden_folders
from cardsim.bots.select.spec import check_count, is_archive, is_notebook
from cardsim.bots.select.walking import composed, files_below, is_clutter, lies_in
from cardsim.bots.select.wishes import Wishes
from cardsim.bots.unpack.archives import MOST_FILES, Room, lies_unpacked, unwrapped
from cardsim.bots.unpack.repair import Repair, files_of, is_packed, named_from
from cardsim.errors import UsageError
from cardsim.usercode.reading import fingerprint, with_helpers

MOST_BOTS = 100  # In one submission, so that one student cannot use up the run's limit.


class Submissions:
    """A folder or archive in which each file or subfolder is one person's.

    `examine` tries a file, given those that go with it. `new_folder` gives one to unpack into.
    `of_the_game` are the hashes of the game's files, which are nobody's submission. Trusted bots
    have no `wishes` to heed.
    """

    def __init__(
        self,
        given: Path,
        new_folder: Callable[[], Path],
        examine: Callable[[Entrant, Own], list[Finding]],
        wishes: Wishes | None,
        of_the_game: Collection[str],
    ) -> None:
        folder, self._shown, self._notes = unwrapped(given, new_folder)
        self._root = folder.resolve()
        archives = (path for path in (self._shown, *self._shown.parents) if path.is_file())
        self._origin = next(archives, folder).resolve()  # What the run's record points to.
        self._staging = cache(lambda: new_folder().resolve())
        self._room = Room()
        self._examine = examine
        self._shared = wishes and SharedFolder(self._root, self._shown, wishes, of_the_game)
        self._files: dict[Path, list[Path]] = defaultdict(list)
        files = list(islice(files_below(self._root), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            raise UsageError(f"{given} holds over {MOST_FILES:,} files. Name the bots' own folder.")
        # A link from one student's folder must not lead into another's.
        files = [p for p in files if p != self._root and self._stays_at_home(p)]
        for path in files:
            self._files[self._owner(path)].append(path)
        self._code = {path: _read(path) for path in files if _is_python(path)}
        self._game = {
            path
            for path, code in self._code.items()
            if of_the_game and fingerprint(code) in of_the_game and not subclasses_a_base(code)
        }
        self._bots = {p for p, code in self._code.items() if looks_like_a_bot(code)} - self._game
        self._rivals = set(map(self._owner, self._bots))
        self._used: set[Path] = set()  # The files that go with a bot.
        self._paths: dict[str, Path] = {}  # Where each entrant's source is.
        self._unopened: dict[Path, str] = {}  # Why an archive or a notebook gave no bot.
        self._rivals.update(filter(self._is_loose_notebook, files))

    def read(self) -> tuple[list[Finding], list[str]]:
        """The folder's bots, working or not, and a sentence on each thing that is left out."""
        tried: dict[Path, list[Finding]] = {}
        entries = sorted(self._root.iterdir(), key=lambda entry: composed(entry.name))
        for owner in entries:
            tried[owner] = self._try(owner)
            check_count(sum(not f.entrant.failure for each in tried.values() for f in each))
        found, notes = [], self._notes
        for owner in entries:
            working = [each for each in tried[owner] if not each.entrant.failure]
            broken = [each for each in tried[owner] if self._was_meant(each, bool(working))]
            found += sorted(working + broken, key=lambda each: composed(each.entrant.source))
            if not (working or broken) and (reason := self._why_left_out(owner, tried[owner])):
                notes.append(f"{self._shown / owner.name} is left out: it {reason}.")
            notes += (
                f"{self._shown / each.entrant.source} is left out: it {each.entrant.failure}"
                for each in tried[owner]
                if working and each.entrant.failure and not (each in broken or each.empty)
            )
        if not found:
            hint = "".join(f"\n  {note}" for note in notes[:10])
            raise UsageError(
                f"{self._shown} holds no .py file with a bot. `cardsim new FILE` writes one.{hint}"
            )
        return found, notes

    def _try(self, owner: Path) -> list[Finding]:
        """Examines one submission. A file with no sign of a bot or a subclass is never run."""
        found: list[Finding] = []
        opened = self._open(owner)
        base = self._staging() if opened else self._root
        snapshot = str(base) * (base != self._origin)
        for path in opened.files if opened else self._files[owner]:
            if path in self._game:
                continue
            code = self._code.get(path, b"")
            if path in self._bots or subclasses_something(code) or imports_a_base(code):
                self._paths[source := path.relative_to(base).as_posix()] = path
                entrant = Entrant("file", source, str(self._origin), snapshot=snapshot)
                if len((own := opened or self._own(path)).files) > MOST_OWN_FILES:
                    return [failed(entrant, f"comes with over {MOST_OWN_FILES:,} files")]
                found += (findings := self._examine(entrant, own))
                if (
                    len({(each.entrant.source, each.entrant.class_name) for each in found})
                    > MOST_BOTS
                ):
                    return [failed(entrant, f"is one of over {MOST_BOTS} bots in one submission")]
                if path in self._bots or any(not each.entrant.failure for each in findings):
                    refused = (self._root / Path(n).relative_to(self._shown) for n in own.withheld)
                    self._used |= {*own.files, *refused} - {path}
                    self._rivals.add(owner)
        return found

    def _is_loose_notebook(self, path: Path) -> bool:
        """Whether it is one with a bot, which has not been exported as a .py file too."""
        is_loose = path.parent == self._root and is_notebook(path)
        exported = path.with_suffix(".py") in self._bots
        return is_loose and not exported and bool(Source(path).code)

    def _open(self, owner: Path) -> Own | None:
        """The files of a submission whose bot can only be in an archive or a notebook."""
        files = self._files[owner]
        if self._bots.intersection(files) or not any(map(is_packed, files)):
            return None
        if owner.is_dir():
            own = self._own(owner / "any")
        elif is_notebook(owner) and owner.with_suffix(".py") in self._bots:
            self._unopened[owner] = f"is a notebook, and {owner.stem}.py plays in its place"
            return None
        elif is_archive(owner) and lies_unpacked(owner):
            self._unopened[owner] = "is an archive that has been unpacked beside it"
            return None
        else:
            own = self._own(owner) if owner in self._rivals else Own([owner])
        folder = self._staging() / owner.name
        named = named_from(owner if owner.is_dir() else self._root, own.files)
        repair = Repair(named, folder, self._room)
        if failures := [*repair.failures, *repair.untrained.values()]:
            self._unopened[owner] = f"has no bot that can be read. {' '.join(failures)}"[:-1]
        files = [path for path in files_of(folder).values() if path.name not in repair.untrained]
        self._code |= (code := {path: _read(path) for path in files if _is_python(path)})
        self._bots.update(path for path in code if looks_like_a_bot(code[path]))
        self._used |= {*own.files} - {owner} if owner in self._rivals else set()
        return own._replace(files=files)

    def _own(self, path: Path) -> Own:
        if (owner := self._owner(path)) != path:
            files = with_hidden_folders(self._files[owner])
            return self._shared.subfolder(path, files) if self._shared else Own(files)
        if not os.access(path, os.R_OK):
            return Own([path])
        rivals = self._rivals - {path}
        if self._shared:
            return self._shared.own(path, rivals, private=not (rivals or is_the_users(self._root)))
        if is_notebook(path):
            return Own(trusted_files([path], rivals))
        helpers = with_helpers([path], [self._root])
        stems = {each.stem for each in self._rivals | {path}}
        allowed = [
            each
            for each in helpers
            if each in self._code
            and (owner := self._owner(each)) not in rivals
            and namesake(owner, stems) in ("", path.stem)
        ]
        return Own(trusted_files(allowed, rivals))

    def _was_meant(self, finding: Finding, has_a_working_bot: bool) -> bool:
        """Whether a failure is that of a bot, and not of a helper or a stray file."""
        path = self._paths[finding.entrant.source]
        if not finding.entrant.failure:
            return False
        if has_a_working_bot:
            return path in self._bots and not finding.empty
        owner = self._root / PurePosixPath(finding.entrant.source).parts[0]
        if owner in self._rivals:
            return path in self._bots
        tries = imports_a_base(self._code[path]) or not (finding.empty or owner == path)
        return tries and path not in self._used

    def _why_left_out(self, owner: Path, tried: list[Finding]) -> str:
        files = self._files[owner]
        if owner.name.startswith(".") or is_clutter(owner) or self._used.intersection(files):
            return ""
        if owner in self._game:
            return ""
        if owner.is_symlink() and not files:
            return "is a link out of the folder"
        if not files and any(map(is_clutter, owner.glob("*/"))):
            return ""  # Such as results/.
        if owner in self._unopened:
            return self._unopened[owner]
        for path in files:
            what = "is" if path == owner else f"holds {path.name}, which is"
            if ".py" in (suffix.lower() for suffix in path.suffixes[:-1]):
                return f"{what} not named as a Python file; end its name with .py"
        if tried:
            return tried[0].entrant.failure
        could = owner.is_dir() or owner in self._code or is_packed(owner)
        return "holds no bot" if could else "is not a .py file"

    def _stays_at_home(self, path: Path) -> bool:
        return (
            not path.is_symlink() or path.parent == self._root or lies_in(self._owner(path), path)
        )

    def _owner(self, path: Path) -> Path:
        return self._root / path.relative_to(self._root).parts[0]


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not path.is_dir()


def _read(path: Path) -> bytes:
    """A file's code. An unreadable one counts as broken, so that its owner is reported."""
    return path.read_bytes() if os.access(path, os.R_OK) else b"("
