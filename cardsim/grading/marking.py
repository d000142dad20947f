"""Takes a class from its submissions to its grades, playing only what the folder lacks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from cardsim.analysis.mistakes.crew import Crew
from cardsim.bots.shipped import shipped_entrant, shipped_files
from cardsim.core.words import counted, some_of
from cardsim.errors import CardsimError
from cardsim.grading.folder import RUNS, Memory, read_memory
from cardsim.grading.grades import Grade, Item, Marking, graded
from cardsim.grading.judging.assessment import Adviser, Assessment
from cardsim.grading.judging.course import Course
from cardsim.grading.judging.likeness import alike, shipped_moves
from cardsim.grading.judging.result import Result
from cardsim.grading.judging.thresholds import Figure, figure_of
from cardsim.grading.scale import Scale
from cardsim.grading.submissions import Submission
from cardsim.runs.job import Job
from cardsim.runs.workers.process import ProcessWorker, WorkerLost


class Marker:
    """`folder` is locked, and `seconds` are those of `explain`. `notices` are the first ones."""

    def __init__(
        self,
        folder: Path,
        submissions: Sequence[Submission],
        course: Course,
        seconds: float,
        notices: list[str],
    ) -> None:
        self._folder, self._submissions, self._course = folder, submissions, course
        self._notices = notices
        self._memory = read_memory(folder) or Memory(1, course.settings.seed)
        self._memory.seed = course.settings.seed
        self._memory.give_aliases(each.student.key for each in submissions)
        self._memory.save(folder)
        self._assessments = {
            each.student.key: Assessment(each, course, seconds, folder / RUNS)
            for each in submissions
            if each.bot
        }
        self.waiting = [each for each in self._assessments.values() if not each.is_done]
        self.played = [
            s for s in submissions if self._assessments.get(s.student.key) in self.waiting
        ]

    def mark(
        self,
        scale: Scale,
        items: list[Item],
        workers: int,
        adviser: Adviser,
        reach: Callable[[int], None],
    ) -> Marking:
        """Does the work. `reach` is told how many of those `waiting` are done."""
        course, game = self._course, self._course.settings.rules

        def assess(worker: ProcessWorker, assessment: Assessment) -> None:
            assessment.carry_out(worker, adviser)

        def moves(worker: ProcessWorker, name: str) -> tuple[str, bytes]:
            bot = shipped_entrant(game, name)
            return name, shipped_moves(bot, course, list(results.values()), worker)

        with closing(Crew(Job(course.settings, []), workers)) as crew:
            try:
                landmarks = dict(crew.each_as_done(self._landmark, course.landmarks))
                for done, _ in enumerate(crew.each_as_done(assess, self.waiting), 1):
                    reach(done)
            except WorkerLost as loss:
                raise CardsimError(
                    f"A worker {loss.fault.cause}. Is the machine out of memory? "
                    "Try fewer --workers."
                ) from None
            results = {key: each.result for key, each in self._assessments.items() if each.result}
            shipped = dict(sorted(crew.each_as_done(moves, shipped_files(game))))
        grades = [
            self._grade(s, results.get(s.student.key), scale, items) for s in self._submissions
        ]
        figures = {bot.label: landmarks[key] for key, bot in course.landmarks.items()}
        marking = Marking(grades, course, scale, items, figures, alike(results, shipped), [])
        return marking._replace(notices=[*self._notices, *self._faults(), *self._changes(marking)])

    def remember(self, marking: Marking) -> None:
        """Notes the grades that have been written, for the next run to compare with."""
        self._memory.terms = _terms(marking)
        self._memory.grades = {g.student.key: (g.status, g.points) for g in marking.grades}
        self._memory.save(self._folder)

    def _landmark(self, worker: ProcessWorker, key: str) -> tuple[str, Figure]:
        settings = self._course.settings
        results = self._course.series(key).results(settings.games, worker)
        return key, figure_of(results, settings.measure, settings)

    def _grade(
        self, submission: Submission, result: Result | None, scale: Scale, items: list[Item]
    ) -> Grade:
        key, games = submission.student.key, self._course.settings.games
        grade = graded(submission, result, scale, items, games, self._memory.aliases[key])
        return grade._replace(run=f"{RUNS}/{self._assessments[key].folder.name}" if result else "")

    def _faults(self) -> Iterator[str]:
        for key, bot in self._course.landmarks.items():
            if (series := self._course.series(key)).record.forfeits:
                yield (
                    f"{bot.label} or an opponent forfeited games, which moves the thresholds. "
                    f"See {series.folder / 'faults.csv'}."
                )

    def _changes(self, marking: Marking) -> Iterator[str]:
        """How these grades differ from the last ones in the folder."""
        before, last = self._memory.terms, self._memory.grades
        if changed := [n for n, value in _terms(marking).items() if before.get(n, value) != value]:
            yield f"Since the last grades, this has changed: {', '.join(changed)}."
        known = [(g, *last[g.student.key]) for g in marking.grades if g.student.key in last]
        if lost := [g.student.name for g, was, _ in known if g.status == "missing" != was]:
            yield (
                f"This export has nothing from {some_of(lost)}, and the last one had. "
                "Each run takes the whole class's submissions."
            )
        if gone := len(last) - len(known):
            yield f"{counted(gone, 'row')} of the last grades had no place in these."
        if moved := [
            f"{g.student.name} ({old:g} to {g.points:g})"
            for g, _, old in known
            if old is not None and g.points is not None and old != g.points
        ]:
            yield f"Points changed for {some_of(moved, 300)}."


def _terms(marking: Marking) -> dict[str, object]:
    """As they read back from JSON."""
    course, scale = marking.course, [marking.items, *marking.scale[1:]]
    terms = course.terms | {"--max-games": course.cap, "--scale": scale}
    return msgspec.json.decode(msgspec.json.encode(terms), type=dict[str, object])
