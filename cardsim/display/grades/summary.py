"""What the instructor is told of a class, on the terminal and on their page."""

from collections import Counter
from pathlib import Path
from statistics import fmean, median

from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardsim.bots.select.labels import printable
from cardsim.core.words import counted, some_of
from cardsim.grading.folder import EARLIER, FEEDBACK, GRADES_FILE, LEADERBOARD_FILE, REPORT_FILE
from cardsim.grading.grades import Marking

_ROWS = 15
_GROUPS = 5


def what_was_played(marking: Marking) -> str:
    """The table and the opponents."""
    course = marking.course
    names = [each.label.removesuffix(" (opponent)") for each in course.opponents]
    return f"{course.settings.table}, against {some_of(names)}"


def headline(marking: Marking) -> str:
    """The size of the class, and its points."""
    points = [each.points for each in marking.grades if each.points is not None] or [0]
    return (
        f"{counted(len(marking.grades), 'student')}, with a mean of {round(fmean(points), 2):g} "
        f"and a median of {round(median(points), 2):g} points out of {marking.scale.full_marks:g}."
    )


def likeness(marking: Marking) -> list[tuple[list[str], str]]:
    """For each group that played alike, its students' names and what is known of it."""
    names = {each.student.key: each.student.name for each in marking.grades}
    return [
        (
            [names[key] for key in keys],
            f"the same moves{f' as the shipped {" and ".join(shipped)}' * bool(shipped)} "
            f"in all {games:,} games compared",
        )
        for keys, shipped, games in marking.groups
    ]


def show_summary(
    marking: Marking, folder: Path, played: int, written: list[Path], console: Console
) -> None:
    """Prints the summary. `written` are the gradebook files, and any folder of earlier grades."""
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
        earners = sum(each.awards[number].earned for each in grades)
        table.add_row(Text(item.name), f"{round(item.points, 2):g}", f"{earners:,}")
    console.print()
    console.print(table, soft_wrap=False)
    troubled = [f"{g.student.name} ({g.status}): {g.note}" for g in grades if g.status != "ok"]
    _section(console, "To look at", troubled, _ROWS)
    close = [g.student.name for g in grades if any(a.call and not a.call.clear for a in g.awards)]
    _section(
        console, "Too close to call, so the measured gap decided", [some_of(close)] * bool(close), 1
    )
    alike = [f"{some_of(names)}: {fact}" for names, fact in likeness(marking)]
    _section(
        console, "Played alike, as simple bots that are written apart often do", alike, _GROUPS
    )
    _section(console, "Notes", marking.notices, len(marking.notices))
    earlier = [path for path in written if path.parent.name == EARLIER and path.is_dir()]
    places = {
        "Grades": [folder / GRADES_FILE],
        "To import": [path for path in written if path not in earlier],
        "Students' pages": [folder / FEEDBACK],
        "Your page": [folder / REPORT_FILE],
        "To publish": [folder / LEADERBOARD_FILE],
        "Earlier grades": earlier,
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
