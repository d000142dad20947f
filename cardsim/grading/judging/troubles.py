"""Tells a student what went wrong, without a word that their bot wrote during a graded game.

A bot could put the cards that it has seen into an error's message, and its author could then tune
it to those deals. So an error is quoted from a practice game in which it came too. Failing that,
its traceback is made anew from the student's own lines.
"""

import builtins
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from cardsim.bots.entrant import Entrant
from cardsim.bots.remote.janitor import PREFIX
from cardsim.core.game import Game
from cardsim.runs.faults import Fault

FILES = "submission"  # A bot's root, in its run folder.
MOST_TROUBLES = 5
_FRAMES = 4
_LONGEST_DETAIL = 4000
_FRAME = re.compile(r'^ *File "(.*)", line ([0-9]{1,9})', re.MULTILINE)
_FOREIGN_FOLDER = re.compile(r'(?<=File ")(?:/|[A-Za-z]:\\)[^"\n]*[/\\]')
_ADVICE_ON_OPTIONS = re.compile(r" or raise --[a-z-]+")


class Trouble(Struct, frozen=True):
    """The faults of one kind at one place."""

    cause: str
    detail: str = ""
    times: int = 1  # In the graded games.
    withheld: bool = False  # Whether its message is, as it came in no practice game.
    game: int | None = None  # A practice game that has it.


class Place(NamedTuple):
    """What can be said of a fault in our own words."""

    cause: str
    detail: str


def place_of(fault: Fault, bot: Entrant, game: Game) -> Place:
    """A fault less its message."""
    if fault.incident:  # We saw it from outside, or it came before the bot had any cards.
        return Place(private(fault.cause, bot), private(fault.detail, bot))
    if fault.kind == "illegal":
        where = next((f" in {name}()" for name in game.decisions if f"{name}()" in fault.cause), "")
        return Place(f"made a move that is not legal{where}", "")
    named = re.match(r"raised (\w+)", fault.cause)
    is_known = named and isinstance(getattr(builtins, named[1], None), type)
    error = named[1] if named and is_known else "an exception"
    frames = []
    for path, number in _FRAME.findall(_from_its_folder(fault.detail, bot)):
        name = path.replace("\\", "/")
        if line := bot.code.get(name, b"").splitlines()[int(number) - 1 : int(number)]:
            source = line[0].decode(errors="replace").strip()[:200]
            frames.append(f'  File "{name}", line {number}\n    {source}\n')
    traceback = f"Traceback (most recent call last):\n{''.join(frames[-_FRAMES:])}{error}"
    return Place(f"raised {error}", traceback if frames else "")


def troubles_in(
    graded: Sequence[Fault], practice: Sequence[Fault], bot: Entrant, game: Game
) -> list[Trouble]:
    """The graded faults by place, in the order in which they first came."""
    quotable = {place_of(each, bot, game): each for each in reversed(_distinct(practice))}
    places = {(f.cause, f.detail): place_of(f, bot, game) for f in _distinct(graded)}
    counts = Counter(places[f.cause, f.detail] for f in graded if f.kind != "retired")
    told = {places[f.cause, f.detail] for f in _distinct(graded) if f.incident}
    found = []
    for place, times in list(counts.items())[:MOST_TROUBLES]:
        if fault := quotable.get(place):
            words = private(fault.cause, bot), private(fault.detail, bot)
            found.append(Trouble(*words, times, game=fault.game))
        else:
            found.append(Trouble(*place, times, withheld=place not in told))
    return found


def private(text: str, bot: Entrant) -> str:
    """An error's text without the folders of this machine, or advice that is for its user."""
    text = _FOREIGN_FOLDER.sub("", _from_its_folder(text, bot))
    scratch = re.escape(str(Path(tempfile.gettempdir(), PREFIX).resolve()))
    text = re.sub(rf"{scratch}\w+[/\\]+\w+([/\\]+(bot|{FILES})\b(?!\.))*[/\\]*", "", text)
    ours = {sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]), str(Path.home())}
    for folder in sorted(ours, key=len, reverse=True):
        if len(Path(folder).parts) > 1:
            text = re.sub(rf"(?<![\w/]){re.escape(folder)}(?=[/\\])", "...", text)
    text = _ADVICE_ON_OPTIONS.sub("", text).rstrip()[-_LONGEST_DETAIL:]
    return text.encode(errors="replace").decode()


def _from_its_folder(text: str, bot: Entrant) -> str:
    return re.sub(rf"{re.escape(bot.root)}[/\\]?", "", text)


def _distinct(faults: Sequence[Fault]) -> list[Fault]:
    """The first fault with each text."""
    firsts: dict[tuple[str, str], Fault] = {}
    for each in faults:
        if each.kind != "retired":
            firsts.setdefault((each.cause, each.detail), each)
    return list(firsts.values())
