"""Whose a loose file is: the layout shows it, or the user says it. Contents are never a guide."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cardsim.bots.files import RECORDS
from cardsim.bots.python.sources import looks_like_a_bot
from cardsim.bots.select.mentions import (
    Source,
    entries_of,
    files_in,
    language_of,
    mentioned_files,
    namesake,
    trusted_files,
    with_hidden_folders,
)
from cardsim.bots.select.walking import few_files_below
from cardsim.bots.select.wishes import Wish, Wishes
from cardsim.usercode.reading import fingerprint

_DOCUMENTS = """
.xls .xlsx .xlsm .ods .numbers .doc .docx .odt .rtf .pages .pdf .ppt .pptx .odp .md .ipynb .eml
"""
# A student can choose a bot's name, so that alone is no claim: `final.py`, `final_grades.json`.
_MODEL = re.compile(r"(weights?|model|params|parameters|policy)(?![a-z]).*")
_PART = re.compile(rf"{_MODEL.pattern}|(helper|util)s?(?![a-z]).*")


class Own(NamedTuple):
    """The files that a bot is given, and as the user would type them, those that it is not."""

    files: list[Path]
    withheld: Sequence[str] = ()
    doubted: Sequence[str] = ()


class Verdict(Enum):
    """What becomes of a file that a bot names."""

    GIVE = auto()
    WITHHOLD = auto()
    ASK = auto()


def is_the_users(folder: Path) -> bool:
    """Whether the user keeps other things in a folder, however few bots it has."""
    here, home = Path.cwd().resolve(), Path.home().resolve()
    return folder.parent == home or here.is_relative_to(folder) or home.is_relative_to(folder)


def own_files(
    main: Path,
    entered: Collection[Path],
    wishes: Wishes | None,
    of_the_game: Collection[str] = (),
) -> Own:
    """What goes with a file that is entered by name. A trusted one has no `wishes` to heed."""
    folder = main.parent
    rivals = {each for each in entered if each != main and each.is_relative_to(folder)}
    files = [] if rivals or is_the_users(folder.resolve()) else few_files_below(folder)
    near = files if files and wishes else folder.glob("*.py")
    code = (path for path in near if path.suffix == ".py" and path != main)
    bots = {path for path in code if looks_like_a_bot(Source(path).code)}
    whole = [] if bots else with_hidden_folders(files)
    if wishes is None:
        return Own(whole or trusted_files([main], rivals | bots))
    here = Path.cwd()
    shown = folder.relative_to(here) if folder.is_relative_to(here) else folder
    shared = SharedFolder(folder, shown, wishes, of_the_game)
    return shared.own(main, rivals, bots, bool(whole), whole)


class SharedFolder:
    """A folder in which isolated bots lie among files that may be their rivals' or the user's.

    The user knows it as `shown`. `of_the_game` are the hashes of the game's code, which is public.
    """

    def __init__(
        self, folder: Path, shown: Path, wishes: Wishes, of_the_game: Collection[str]
    ) -> None:
        self.entries = entries_of(folder)
        self.source = cache(Source)
        self._folder = folder
        self._real = folder.resolve()
        self._shown = shown
        self._wishes = wishes.within(self._real, shown)
        self._of_the_game = of_the_game

    def own(
        self,
        main: Path,
        rivals: Collection[Path],
        unentered: Collection[Path] = (),
        private: bool = False,
        whole: Collection[Path] = (),
    ) -> Own:
        """Sorts the files that a bot names, and those of the `whole` folder if it has that."""
        claim = _Claim(self, main, rivals, unentered, private)
        named = mentioned_files(
            [main], self.entries, rivals, lambda path: claim.stated(path) is not Verdict.WITHHOLD
        )
        sent = (
            self._folder / real.relative_to(self._real)
            for real, wishes in self._wishes.items()
            if real.is_relative_to(self._real) and any(claim.is_for_it(each) for each in wishes)
        )
        named += (path for entry in sent for path in files_in(entry))
        code = [p for p in named if p == main or p.suffix == language_of(main)]
        code = [path for path in code if claim.stated(path) != Verdict.WITHHOLD]
        given, withheld, doubted = [], set(), set()
        for path in dict.fromkeys([*named, *whole]):
            verdict = claim.stated(path) or claim.by_layout(path, code)
            if verdict is Verdict.GIVE:
                given.append(path)
            elif verdict is Verdict.ASK and path in named:  # A folder is one question.
                doubted.add(self._typed(self.top(self.target(path))))
            elif not _is_document(path) or any(self.source(p).names(path) for p in code):
                withheld.add(self._typed(self.target(path)))
        return Own(given, sorted(withheld), sorted(doubted))

    def subfolder(self, main: Path, files: Collection[Path]) -> Own:
        """The files of a submission's own subfolder, less any that the user withholds."""
        kept = {p for p in files if self._wishes and p != main and _is_kept(self.wishes_on(p))}
        return Own([p for p in files if p not in kept], sorted(map(self._typed, kept)))

    def wishes_on(self, path: Path) -> list[Wish]:
        """What the user says of a file. Its own name counts before any folder or pattern."""
        real = path.resolve()
        wishes = [wish for each in (real, *real.parents) for wish in self._wishes.get(each, ())]
        return [wish for wish in wishes if wish.by == "file"] or wishes

    def target(self, path: Path) -> Path:
        """The file itself, or the one in this folder that a link leads to."""
        real = path.resolve()
        return self._folder / real.relative_to(self._real) if self._real in real.parents else path

    def top(self, path: Path) -> Path:
        """The entry of this folder that a path is in."""
        return self._folder.joinpath(*path.relative_to(self._folder).parts[:1])

    def is_of_the_game(self, path: Path) -> bool:
        """Whether a file is part of the game's code."""
        maybe = bool(self._of_the_game) and path.suffix == ".py"
        return maybe and fingerprint(self.source(path).code) in self._of_the_game

    def _typed(self, path: Path) -> str:
        return (self._shown / path.relative_to(self._folder)).as_posix()


class _Claim:
    """One bot's claim to files of a shared folder, which is `private` if it has it to itself."""

    def __init__(
        self,
        folder: SharedFolder,
        main: Path,
        rivals: Collection[Path],
        unentered: Collection[Path],
        private: bool,
    ) -> None:
        self._folder = folder
        self._main = main
        self._rivals = rivals
        self._bots = {*rivals, *unentered}
        self._stems = {main.stem} | {p.stem for p in self._bots if p.parent == main.parent}
        self._private = private

    def is_for_it(self, wish: Wish) -> bool:
        """Whether a wish names this bot."""
        return wish.bot is not None and wish.bot.name == self._main.name

    def stated(self, path: Path) -> Verdict | None:
        """The verdict, if the user's word or the kind of file settles it."""
        if path == self._main:
            return Verdict.GIVE
        path, wishes = self._folder.target(path), self._folder.wishes_on(path)
        ways = {each.by for each in wishes if each.bot is None or self.is_for_it(each)}
        if _is_kept(wishes):
            return Verdict.WITHHOLD
        if "file" in ways or self._folder.is_of_the_game(path):
            return Verdict.GIVE
        if _is_document(path) or any(each in self._rivals for each in (path, *path.parents)):
            return Verdict.WITHHOLD
        owner = namesake(self._folder.top(path), self._stems)
        may_match = owner in ("", self._main.stem) and not RECORDS.search(path.name.casefold())
        if "folder" in ways or (ways and may_match):
            return Verdict.GIVE
        return Verdict.WITHHOLD if ways or any(w.by != "pattern" for w in wishes) else None

    def by_layout(self, path: Path, code: Collection[Path]) -> Verdict:
        """The verdict on any other file, for a bot that is made of this code."""
        entry = self._folder.top(self._folder.target(path))
        if path.is_dir() or self._is_its_own(entry, code):  # A folder here is an empty one.
            return Verdict.GIVE
        naming = [each for each in map(self._folder.source, code) if each.names(entry)]
        only_written = naming and not any(each.reads(entry) for each in naming)
        is_anothers = self._folder.wishes_on(path)
        return Verdict.WITHHOLD if only_written or is_anothers else Verdict.ASK

    def _is_its_own(self, entry: Path, code: Collection[Path]) -> bool:
        name, stem = entry.name.casefold(), self._main.stem
        if RECORDS.search(name) or entry in self._bots:
            return False
        if self._private:
            return True
        if namesake(entry, self._stems) == stem:
            fits = _PART.fullmatch(entry.name[len(stem) + 1 :].casefold())
        else:  # A model is for a bot, so it is this one's if there is no other.
            fits = None if self._bots else _MODEL.fullmatch(name)
        return bool(fits) and not self._is_contested(entry, code)

    def _is_contested(self, entry: Path, code: Collection[Path]) -> bool:
        """Whether another bot reads it too, or a script that is no part of this one."""
        stem = self._main.stem
        return any(
            self._folder.source(other).reads(entry)
            for other in self._folder.entries
            if other.suffix.lower() in (".py", language_of(self._main))
            and (other in self._bots or not (other in code or namesake(other, self._stems) == stem))
        )


def _is_kept(wishes: list[Wish]) -> bool:
    return not all(each.share for each in wishes)


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in _DOCUMENTS.split()
