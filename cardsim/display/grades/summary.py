"""What the instructor is told of a class, on the terminal and on their page."""

from collections import Counter
from pathlib import Path
from statistics import fmean, median

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.bots.select.labels import printable
from cardsim.core.words import counted, some_of
from cardsim.display.lines import say
from cardsim.grading.folder import FEEDBACK, GRADES_FILE, LEADERBOARD_FILE, REPORT_FILE
from cardsim.grading.grades import Marking, some_names, too_close

_ROWS = 15
_GROUPS = 5


def what_was_played(marking: Marking) -> str:
    """The table and the opponents."""
    exam = marking.exam
    names = [each.label for each in exam.opponents]
    return f"{exam.settings.table}, against {some_of(names)}"


def headline(marking: Marking) -> str:
    """The size of the class, and its points."""
    points = [each.points for each in marking.grades if each.points is not None] or [0]
    return (
        f"{counted(len(marking.grades), 'student')}, with a mean of {round(fmean(points), 2):g} "
        f"and a median of {round(median(points), 2):g} points out of {marking.scale.full_marks:g}."
    )


def likeness(marking: Marking) -> list[tuple[list[str], str]]:
    """For each group that played alike, its students' names and what is known of it."""
    found = []
    for students, shipped in marking.groups:
        others = f"the shipped {' and '.join(shipped)}" if shipped else "each other"
        found.append(([each.student.name for each in students], f"the same moves as {others}"))
    return found


def likeness_key(marking: Marking) -> str:
    """What it means to be in a group."""
    return (
        f"Each group made the same move at every turn of the {marking.exam.settings.games:,} games "
        "that everybody played. Simple rules that are written apart do that too, so it says "
        "nothing of how the code came to be."
    )


def show_summary(
    marking: Marking,
    played: int,
    folder: Path,
    gradebooks: list[Path],
    earlier: Path | None,
    console: Console,
) -> None:
    """Prints the summary. `earlier` is where the grades that these replace have gone."""
    grades = marking.grades
    statuses = Counter(each.status for each in grades).most_common()
    console.print(what_was_played(marking), style="bold")
    console.print(f"\n{headline(marking)}")
    console.print(", ".join(f"{count:,} {status}" for status, count in statuses).capitalize() + ".")
    if kept := sum(bool(each.result) for each in grades) - played:
        console.print(f"Played {played:,}, and kept the results of {kept:,} that had not changed.")
    table = Table(box=None, pad_edge=False, header_style="dim")
    for name in ("scale", "points", "earned by"):
        table.add_column(name, justify="left" if name == "scale" else "right")
    for number, item in enumerate(marking.items):
        table.add_row(Text(item.name), f"{round(item.points, 2):g}", f"{marking.earners(number):,}")
    console.print()
    console.print(table, soft_wrap=False)
    troubled = [f"{g.student.name} ({g.status}): {g.note}" for g in grades if g.status != "ok"]
    _section(console, "To look at", troubled, _ROWS)
    close = [g.student.name for g in grades if g.status != "retired" and too_close(g.awards)]
    heading = "Too close to call, so the measured gap decided"
    _section(console, heading, [some_names(close)] * bool(close), 1)
    alike = [f"{some_names(names)}: {fact}" for names, fact in likeness(marking)]
    _section(console, "Played alike", alike, _GROUPS)
    if alike:
        say(console, [likeness_key(marking)], style="dim")
    _section(console, "Notes", marking.notices, len(marking.notices))
    places = {
        "Grades": [folder / GRADES_FILE],
        "To import": gradebooks,
        "Students' pages": [folder / FEEDBACK],
        "Your page": [folder / REPORT_FILE],
        "To publish": [folder / LEADERBOARD_FILE],
        "Earlier grades": [earlier] if earlier else [],
    }
    console.print()
    for name, paths in places.items():
        if paths:
            console.print(f"{name:<16} {', '.join(map(str, paths))}")


def _section(console: Console, heading: str, lines: list[str], most: int) -> None:
    if lines:
        console.print(f"\n{heading}:", style="bold")
    for line in lines[:most]:
        console.print(f"  {printable(line)}")
    if len(lines) > most:
        console.print(f"  ... and {len(lines) - most:,} more in {REPORT_FILE}.")
