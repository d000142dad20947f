"""Turns a submission's result into points, a status and a note."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.bots.select.labels import printable
from cardsim.errors import UsageError
from cardsim.grading.intake.submissions import Submission
from cardsim.grading.judging.exam import Exam, Goal, goal_key, identity
from cardsim.grading.judging.likeness import Group
from cardsim.grading.judging.result import Result, Standing
from cardsim.grading.judging.thresholds import Call, Figure
from cardsim.grading.scale import Criterion, Scale, Test
from cardsim.grading.students import Student
from cardsim.runs.settings import Settings


class Item(NamedTuple):
    """A criterion, or one bot's share of it."""

    name: str
    test: Test
    points: float
    key: str = ""  # Of its call.


class Award(NamedTuple):
    """What a student got for an item."""

    item: Item
    earned: bool
    call: Call | None


class Grade(NamedTuple):
    """One student's row."""

    student: Student
    status: str
    points: float | None  # None if it is not known which submission is theirs, or how it plays.
    late: bool
    note: str
    alias: str
    awards: Sequence[Award] = ()
    penalty: float = 0.0
    result: Result | None = None
    run: str = ""  # The folder of its games, from the grading folder.

    @property
    def standing(self) -> Standing | None:
        """Where the bot stands, if it played."""
        return self.result.standing if self.result else None


def goal_of(criterion: Criterion, settings: Settings) -> Goal | None:
    """The figure that a criterion asks for, if it asks for one."""
    if criterion.test == "scores" and settings.by != "score":
        raise UsageError("A scale with `scores` needs --by score. Add that, or use `wins N%`.")
    if criterion.test in ("wins", "scores"):
        return Goal("wins" if criterion.test == "wins" else settings.measure, criterion.threshold)
    return None


def items_of(scale: Scale, exam: Exam, bots_in: Callable[[str], list[Entrant]]) -> list[Item]:
    """The scale, with a line for each bot that it names."""
    items = []
    for each in scale.criteria:
        test, points = each.test, each.points
        if goal := goal_of(each, exam.settings):
            figure = f"{100 * goal.value:g}%" if test == "wins" else f"{goal.value:g}"
            items.append(Item(f"{test} {figure}", test, points, goal_key(goal)))
        elif each.strategy:
            keys = [identity(bot) for bot in bots_in(each.strategy)]
            names = [f"{test} {exam.landmarks[key].label}" for key in keys]
            items += (
                Item(n, test, points / len(keys), k) for n, k in zip(names, keys, strict=True)
            )
        else:
            items.append(Item(test, test, points))
    return items


def graded(
    submission: Submission,
    result: Result | None,
    scale: Scale,
    items: Sequence[Item],
    games: int,
    alias: str,
) -> Grade:
    """The grade. `games` is how many everybody played."""
    awards = [_award(item, result) for item in items]
    earned = sum(each.item.points for each in awards if each.earned)
    penalty = scale.penalty(earned) if submission.late else 0.0
    status, said = _status(submission, result, games)
    if (close := too_close(awards)) and status != "retired":
        said.append(f"Too close to call, so the measured gap decided: {', '.join(close)}.")
    said += [f"Lateness cost {round(penalty, 2):g}."] * bool(penalty) + [submission.note]
    points = None if status in ("doubtful", "ungraded") else round(earned - penalty, 2) + 0.0
    row = status, points, submission.late, printable(" ".join(filter(None, said))), alias
    return Grade(submission.student, *row, awards, penalty, result)


def some_names(names: Sequence[str], most: int = 8) -> str:
    """A few people's names, which may have commas in them."""
    return "; ".join(names[:most]) + f"; and {len(names) - most:,} more" * (len(names) > most)


def too_close(awards: Sequence[Award]) -> list[str]:
    """The items that were still unclear when the bot stopped playing."""
    return [item.name for item, _, call in awards if call and not call.clear]


def _award(item: Item, result: Result | None) -> Award:
    if result is None or result.standing is None:
        return Award(item, False, None)
    if not item.key:
        return Award(item, item.test == "loads" or not result.forfeits, None)
    call = result.standing.calls[item.key]
    return Award(
        item, call.side == "ahead" or (call.side == "level" and item.test != "beats"), call
    )


def _status(submission: Submission, result: Result | None, games: int) -> tuple[str, list[str]]:
    if result is None:
        if submission.problem is None:
            return "ungraded", ["The grader failed, so this submission has yet to be played."]
        return submission.problem.kind, [submission.problem.reason]
    first = result.troubles[0].cause.rstrip(".") if result.troubles else ""
    if result.standing is None:
        assert submission.bot is not None
        return "ambiguous" if result.ambiguous else "broken", [f"{submission.bot.source} {first}."]
    if cause := result.standing.retired:
        return "retired", [f"The bot was retired, and forfeited the rest of its games: it {cause}."]
    said = [f"The bot forfeited {result.forfeits:,} of {games:,} games. In one it {first}."]
    said *= bool(result.forfeits)
    if result.irreproducible:
        said.append(
            "It played some games differently the second time. Does it read the clock, or "
            "remember earlier games?"
        )
    return "faulty" if result.forfeits else "irreproducible" if said else "ok", said


class Marking(NamedTuple):
    """A whole class's grades, and what the pages say beside them."""

    grades: list[Grade]
    exam: Exam
    scale: Scale
    items: list[Item]
    landmarks: dict[str, Figure]  # By label, over the games that everybody plays.
    groups: list[Group]
    notices: list[str]  # For the instructor alone.

    def earners(self, item: int) -> int:
        """How many students earned the item at that place."""
        return sum(each.awards[item].earned for each in self.grades)
