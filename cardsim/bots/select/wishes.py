"""What --share and --withhold say about the files in a folder of bots."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from cardsim.bots.select.walking import composed
from cardsim.commands import typed_path
from cardsim.errors import UsageError

Way = Literal["file", "folder", "pattern"]


class Wish(NamedTuple):
    """What one option says about one file or folder."""

    share: bool
    bot: Path | None  # The only bot that it is shared with.
    by: Way  # How it was typed.


class Wishes:
    """The values of both options, each of which must turn out to mean something."""

    def __init__(self, share: Sequence[str] = (), withhold: Sequence[str] = ()) -> None:
        self._typed = [(True, text) for text in share] + [(False, text) for text in withhold]
        self._idle = dict.fromkeys(self._typed)

    def within(self, folder: Path, shown: Path) -> dict[Path, list[Wish]]:
        """The wishes by real path. The user knows the folder as `shown`, maybe in an archive."""
        wishes: dict[Path, list[Wish]] = {}
        for share, text in self._typed:
            for bot, name in _readings(text, folder) if share else [(None, text)]:
                # A file to withhold is looked for everywhere, and one to share only until found.
                found = list(_meant(name, folder, shown))[: 1 if share else None]
                for path, literal in (
                    (path, literal) for paths, literal in found for path in paths
                ):
                    real = path.resolve()
                    if share and (path.is_symlink() or not _overlap(real, folder)):
                        continue  # A link's maker chose what it leads to.
                    self._idle.pop((share, text), None)
                    by: Way = "pattern" if not literal else "folder" if real.is_dir() else "file"
                    wishes.setdefault(real, []).append(Wish(share, bot, by))
                if found:
                    break
        return wishes

    def check(self, isolating: bool) -> None:
        """Refuses a value that has had no effect, since a slip could give a file away."""
        for share, text in self._idle:
            if isolating:
                raise UsageError(
                    f"--{'share' if share else 'withhold'} {text} matches no file beside a bot. "
                    "Check the spelling, and for a link name the file that it leads to."
                )
            if not share:
                raise UsageError(
                    f"--withhold cannot keep {text} from trusted bots. Use it with --isolate."
                )


def _readings(text: str, folder: Path) -> Iterator[tuple[Path | None, str]]:
    """The ways to read `[BOT=]FILE`, where either name may itself hold an `=`."""
    yield None, text
    for place in (place for place, letter in enumerate(text) if letter == "="):
        name = composed(Path(text[:place].strip()).name)
        for each in folder.iterdir():
            if composed(each.name) in (name, f"{name}.py"):
                yield each, text[place + 1 :].strip()


def _meant(name: str, folder: Path, shown: Path) -> Iterator[tuple[list[Path], bool]]:
    """The paths that a name or a pattern means from each start, and whether it is a name."""
    path = typed_path(name)
    places = [(Path.cwd(), path), (folder, path)]
    whole, known = path.resolve(), shown.resolve()
    if known != folder and whole.is_relative_to(known):
        places.insert(0, (folder, whole.relative_to(known)))
    for start, rest in places if name else ():
        if (start / rest).exists(follow_symlinks=False):
            yield [start / rest], True
        elif found := glob.glob(str(rest), root_dir=start, recursive=True):  # noqa: PTH207
            yield [start / each for each in found], False


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)
