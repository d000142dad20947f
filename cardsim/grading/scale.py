"""Reads a scale: what earns points, and what lateness costs."""

import os
import re
import unicodedata
from typing import Literal, NamedTuple

from cardsim.commands import typed_path
from cardsim.core.game import Game
from cardsim.errors import UsageError, suggest

type Test = Literal["loads", "no faults", "beats", "matches", "wins", "scores"]

MOST_LINES = 50
_LONGEST = 100_000  # Bytes.
_NUMBER = r"[-+]?(?:[0-9]{1,9}(?:[.,][0-9]{1,9})?|[.,][0-9]{1,9})"
_LINE = re.compile(rf"(.*?)[:=\t] *({_NUMBER}) *(%|points?|pts?|marks?)?\.?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9][0-9]*,[0-9]{3}(?![0-9])")
_QUOTES = "`'\"\u2018\u2019\u201c\u201d"
_FORMS = "loads, no faults, beats STRATEGY, matches STRATEGY, wins N%, scores N and late"


class Criterion(NamedTuple):
    """One thing that earns points."""

    test: Test
    points: float
    strategy: str = ""  # The bots to beat or to match, which share the points.
    threshold: float = 0.0  # The win rate or the score to reach.


class Scale(NamedTuple):
    """The criteria, whose points add up, and the penalty for a late submission."""

    criteria: tuple[Criterion, ...]
    late_points: float = 0.0
    late_share: float = 0.0

    @property
    def full_marks(self) -> float:
        """The most points that there are."""
        return round(sum(each.points for each in self.criteria), 2)

    def penalty(self, earned: float) -> float:
        """What lateness takes off those points. It leaves no less than nothing."""
        return min(self.late_points + self.late_share * earned, earned)


def default_scale(game: Game) -> Scale:
    """Its landmarks are the first and the last but one of the line-up, which goes by strength."""
    weak, strong = game.lineup[0], game.lineup[-2]
    return parse_scale(f"loads: 2; no faults: 2; beats {weak}: 3; beats {strong}: 3")


def read_scale(given: str | os.PathLike[str]) -> Scale:
    """The scale in a file, or in the text itself."""
    path = typed_path(given)
    if not path.is_file():
        if isinstance(given, str) and re.search(r":\s*[-+]?[0-9]", given):
            return parse_scale(given)
        raise UsageError(f"There is no scale file {path}. Check the path.")
    if path.stat().st_size > _LONGEST:
        raise UsageError(f"{path} is too long for a scale, which is a few lines like `loads: 2`.")
    try:
        return parse_scale(path.read_text("utf-8-sig"), str(path))
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as plain text, in UTF-8.") from None


def parse_scale(text: str, name: str = "The scale") -> Scale:
    """The scale in some text. `name` is what errors call it."""
    found: dict[object, Criterion | Scale] = {}
    for number, line in enumerate(text.splitlines(), 1):
        for entry in filter(None, map(_tidied, re.split(r"(?:^|\s)#", line)[0].split(";"))):
            try:
                read = _entry(entry)
                key = read._replace(points=0) if isinstance(read, Criterion) else "late"
                if key in found:
                    raise UsageError("comes twice. Keep one.")
            except UsageError as error:
                raise UsageError(f"{name}, line {number}: {entry[:80]!r} {error}") from None
            found[key] = read
    criteria = tuple(each for each in found.values() if isinstance(each, Criterion))
    if not 0 < len(criteria) <= MOST_LINES:
        raise UsageError(f"{name} must have 1 to {MOST_LINES} lines like `beats random: 8`.")
    late = found.get("late")
    return late._replace(criteria=criteria) if isinstance(late, Scale) else Scale(criteria)


def _tidied(entry: str) -> str:
    """Without what a word processor or a list adds."""
    plain = "".join(c for c in entry if unicodedata.category(c) != "Cf")
    plain = re.sub(r"[^\S\t]+", " ", re.sub("[\u2010-\u2013\u2212]", "-", plain))
    return re.sub(r"^[-*\u2022]\s+", "", plain.strip().strip('"')).strip()


def _entry(entry: str) -> Criterion | Scale:
    if not (match := _LINE.fullmatch(re.sub(r"\s*\t\s*", "\t", entry))):
        raise UsageError("must end with a colon and its points, as in `loads: 2`.")
    words, points = " ".join(match[1].rstrip(":= ").split()), _number(match[2])
    if re.search(rf": ?{_NUMBER}[ ,]", words):
        raise UsageError("has several entries. Put them one to a line, or between semicolons.")
    verb, _, rest = words.partition(" ")
    verb, is_share = verb.casefold(), match[3] == "%"
    if words.casefold() in ("late", "late penalty"):
        if is_share and abs(points) > 100:
            raise UsageError("takes off more than 100%.")
        return Scale((), late_share=abs(points) / 100) if is_share else Scale((), abs(points))
    if is_share or points < 0:
        raise UsageError("must give points, 0 or more. Only `late` takes some off, or a share.")
    if words.casefold().replace("-", " ") == "no faults":
        return Criterion("no faults", points)
    if words.casefold() == "loads":
        return Criterion("loads", points)
    if verb in ("beats", "matches"):
        if not (strategy := rest.strip(_QUOTES)):
            raise UsageError(f"names no bot. Write it as `{verb} random: {points:g}`.")
        return Criterion("beats" if verb == "beats" else "matches", points, strategy)
    figure = re.fullmatch(rf"(?:at least )?({_NUMBER}) ?(%?)", rest, re.IGNORECASE)
    if verb == "wins":
        if not (figure and figure[2] and 0 < _number(figure[1]) < 100):
            raise UsageError("needs a percentage between 0 and 100, as in `wins 30%: 2`.")
        return Criterion("wins", points, threshold=_number(figure[1]) / 100)
    if verb == "scores":
        if not (figure := re.fullmatch(_NUMBER, rest)):
            raise UsageError("needs the mean score to reach or to better, as in `scores 6.5: 2`.")
        return Criterion("scores", points, threshold=_number(figure[0]))
    hint = suggest(verb, ["loads", "no faults", "beats", "matches", "wins", "scores", "late"])
    raise UsageError(f"is not known.{hint} A scale has {_FORMS}.")


def _number(text: str) -> float:
    if _THOUSANDS.search(text):
        raise UsageError(f"has {text}, which can be read in two ways. Write it without a comma.")
    return float(text.replace(",", "."))
