"""Fills in each student's page, the instructor's, and the leaderboard."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from cardsim.about import VERSION
from cardsim.commands import command
from cardsim.display.grades.advice import Advice
from cardsim.display.grades.summary import headline, likeness, likeness_key, what_was_played
from cardsim.display.templates import templates
from cardsim.display.watch import embed, script_source
from cardsim.display.wording import Wording, wording
from cardsim.grading.folder import LEADERBOARD_FILE, REPORT_FILE, page_of
from cardsim.grading.grades import Award, Grade, Marking
from cardsim.grading.judging.thresholds import Figure


class Bar(NamedTuple):
    """A row of a ranking. The last three are percentages of the width."""

    name: str
    figure: Figure
    is_landmark: bool
    rank: int  # Among the students.
    start: float
    middle: float
    end: float


def pages(marking: Marking, title: str, folder: Path) -> dict[str, bytes]:
    """Each page, by its path in the folder."""
    settings = marking.exam.settings
    words, loader = wording(settings), templates()

    def render(name: str, **values: object) -> bytes:
        page = loader.get_template(f"grades/{name}.html.jinja").render(
            title=title,
            played=what_was_played(marking),
            games=settings.games,
            cap=marking.exam.cap,
            measure=settings.measure,
            full_marks=marking.scale.full_marks,
            words=words,
            version=VERSION,
            **values,
        )
        return page.encode(errors="replace")

    standings = {
        g.alias: g.standing.figures[settings.measure] for g in marking.grades if g.standing
    }
    found = {page_of(each): render("student", **_own(each, marking)) for each in marking.grades}
    found[LEADERBOARD_FILE] = render("leaderboard", bars=_bars(standings, marking.landmarks, words))
    found[REPORT_FILE] = render(
        "class",
        marking=marking,
        headline=headline(marking),
        likeness=likeness(marking),
        likeness_key=likeness_key(marking),
        points=sorted(Counter(g.points for g in marking.grades if g.points is not None).items()),
        page_of=page_of,
        replay=lambda grade: command("replay", folder / grade.run, 0),
    )
    return found


def in_full(grade: Grade, marking: Marking) -> str:
    """The note, the reasons and the errors as plain text, for a system that shows no page."""
    lines = [grade.note]
    for each in grade.awards if grade.standing else ():
        got, most = (round(each.item.points * share, 2) for share in (each.earned, 1))
        lines.append(f"{each.item.name}: {got:g} of {most:g}. {_why(grade, marking, each)}")
    lines += (each.detail for each in (grade.result.troubles if grade.result else ()))
    return "\n".join(filter(None, lines))


def _own(grade: Grade, marking: Marking) -> dict[str, object]:
    """All that a student's page is given. Nothing of another student may be in it."""
    exam, standing = marking.exam, grade.standing
    advice = msgspec.json.decode(grade.result.advice, type=Advice | None) if grade.result else None
    values: dict[str, object] = {"grade": grade, "why": partial(_why, grade, marking)}
    films = embed(advice.films if advice else [])
    values |= {"advice": advice, "games_to_watch": films, "script": script_source()}
    if standing:
        own = {"Your bot": standing.figures[exam.settings.measure]}
        calls = {bot.label: standing.calls[key] for key, bot in exam.landmarks.items()}
        values["bars"] = _bars(own, marking.landmarks, wording(exam.settings))
        values["sides"] = {
            name: f"you are {call.side}" if call.clear else "too close to call"
            for name, call in calls.items()
        }
    return values


def _why(grade: Grade, marking: Marking, award: Award) -> str:
    """The reason for one line of the points."""
    settings, (item, _, call) = marking.exam.settings, award
    if not (grade.result and grade.standing):
        return "There was no bot that could play."
    if call is None:
        if item.test == "loads":
            return "Your bot loaded."
        count = f"{grade.result.forfeits:,}" if grade.result.forfeits else "none"
        return f"It forfeited {count} of the first {settings.games:,} games."
    words = Wording(settings) if item.test == "wins" else wording(settings)
    gap, other = call.gap, words.figure(call.other)
    if item.test in ("beats", "matches"):
        other = f"that bot's {other} on the same deals"
    own, difference = (
        words.figure(call.other + gap.mean),
        words.difference(gap.mean, gap.low, gap.high),
    )
    if words.is_rate:  # Here, points are those of the grade.
        difference = difference.replace("points", "percentage points")
    said = f"Over {call.games:,} games yours had {own}, against {other}: a gap of {difference}."
    if call.side == "level":
        said += " That is level, which " + ("is enough." if award.earned else "does not beat it.")
    elif not call.clear:
        said += " That is too close to call, so the measured gap decides."
    return said


def _bars(students: dict[str, Figure], landmarks: dict[str, Figure], words: Wording) -> list[Bar]:
    """The best first. Equal figures share a rank, and go by name."""
    rows = [(name, figure, False) for name, figure in students.items()]
    rows += [(name, figure, True) for name, figure in landmarks.items()]
    rows.sort(key=lambda row: (-words.sign * row[1].mean, row[2], row[0]))
    ends = [words.sign * end for _, figure, _ in rows for end in (figure.low, figure.high)]
    least, width = min(ends), max(ends) - min(ends) or 1
    merits = [words.sign * each.mean for each in students.values()]
    bars = []
    for name, figure, is_landmark in rows:
        places = sorted(words.sign * each for each in msgspec.structs.astuple(figure))
        rank = 1 + sum(each > words.sign * figure.mean for each in merits)
        shares = (round(100 * (each - least) / width, 1) for each in places)
        bars.append(Bar(name, figure, is_landmark, rank, *shares))
    return bars
