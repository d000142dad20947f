"""Takes a class from its submissions to its grades, playing only what the folder lacks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec

from cardsim.analysis.mistakes.crew import Crew
from cardsim.bots.shipped import shipped_entrant, shipped_files
from cardsim.core.words import counted
from cardsim.grading.folder import RUNS, Memory, read_memory
from cardsim.grading.grades import Grade, Item, Marking, graded, some_names
from cardsim.grading.intake.submissions import Submission
from cardsim.grading.judging.assessment import Adviser, Assessment
from cardsim.grading.judging.exam import Exam
from cardsim.grading.judging.likeness import Group, alike, shipped_moves
from cardsim.grading.judging.result import Result
from cardsim.grading.judging.thresholds import Figure
from cardsim.grading.scale import Scale
from cardsim.runs.faults import Spoilt
from cardsim.runs.job import Job
from cardsim.runs.workers.process import ProcessWorker, WorkerLost

_MISHAPS = Spoilt, WorkerLost, OSError, ValueError  # With one student. The others go on.


class Marker:
    """`folder` is locked, and is to remember the `options`. `notices` are the first ones.

    `seconds` are those of `explain`.
    """

    def __init__(
        self,
        folder: Path,
        submissions: Sequence[Submission],
        exam: Exam,
        seconds: float,
        notices: list[str],
        options: dict[str, object],
    ) -> None:
        self._folder, self._submissions, self._exam = folder, submissions, exam
        self._notices = list(notices)
        self._memory = read_memory(folder) or Memory(1, exam.settings.seed)
        self._memory.seed, self._memory.options = exam.settings.seed, options
        self._memory.give_aliases(each.student.key for each in submissions)
        self._memory.save(folder)
        self._assessments = {
            each.student.key: Assessment(each, exam, seconds, folder / RUNS)
            for each in submissions
            if each.bot
        }
        self.waiting = [each for each in self._assessments.values() if not each.is_done]
        self._new = {key for key, each in self._assessments.items() if each.result is None}

    @property
    def played(self) -> list[str]:
        """The names of those who have a result that the folder lacked."""
        new = (each.student for each in self._submissions if each.student.key in self._new)
        return [each.name for each in new if self._assessments[each.key].result]

    def mark(
        self,
        scale: Scale,
        items: list[Item],
        workers: int,
        adviser: Adviser,
        reach: Callable[[int], None],
    ) -> Marking:
        """Does the work. `reach` is told how many of those `waiting` are done."""
        exam = self._exam

        def assess(worker: ProcessWorker, assessment: Assessment) -> None:
            try:
                assessment.carry_out(worker, adviser)
            except _MISHAPS as error:
                self._notices.append(f"{assessment.folder.name} is not graded. {_cause(error)}")
                assessment.result = None

        with closing(Crew(Job(exam.settings, []), workers)) as crew:
            landmarks = dict(crew.each_as_done(self._landmark, exam.landmarks))
            for done, _ in enumerate(crew.each_as_done(assess, self.waiting), 1):
                reach(done)
            results = {key: each.result for key, each in self._assessments.items() if each.result}
            groups = self._groups(results, crew)
        grades = [
            self._grade(s, results.get(s.student.key), scale, items) for s in self._submissions
        ]
        figures = {bot.label: landmarks[key] for key, bot in exam.landmarks.items()}
        marking = Marking(grades, exam, scale, items, figures, groups, [])
        return marking._replace(notices=[*self._notices, *self._faults(), *self._changes(marking)])

    def remember(self, marking: Marking) -> None:
        """Notes the grades that have been written, for the next run to compare with."""
        self._memory.terms = _terms(marking)
        self._memory.grades = {g.student.key: (g.status, g.points) for g in marking.grades}
        self._memory.save(self._folder)

    def _groups(self, results: dict[str, Result], crew: Crew) -> list[Group]:
        """The bots that made the same moves in all the games that everybody plays."""
        exam, game = self._exam, self._exam.settings.rules
        likenesses = [
            (each, result.likeness)
            for each in self._submissions
            if (result := results.get(each.student.key)) and result.likeness
        ]

        def of_shipped(worker: ProcessWorker, name: str) -> tuple[str, bytes]:
            students = {likeness for _, likeness in likenesses}
            return name, shipped_moves(shipped_entrant(game, name), exam, students, worker)

        def of_student(worker: ProcessWorker, key: str) -> tuple[str, bytes]:
            try:
                return key, self._assessments[key].all_moves(worker)
            except _MISHAPS as error:
                self._notices.append(f"The moves of {key} are not compared. {_cause(error)}")
                return key, b""

        shipped = dict(crew.each_as_done(of_shipped, shipped_files(game)))
        close = {each.student.key for group in alike(likenesses, {}) for each in group.students}
        for each, likeness in likenesses:
            if any(moves.startswith(likeness.moves) for moves in shipped.values()):
                close.add(each.student.key)
        traces = dict(crew.each_as_done(of_student, close))
        return alike([(s, t) for s, _ in likenesses if (t := traces.get(s.student.key))], shipped)

    def _landmark(self, worker: ProcessWorker, key: str) -> tuple[str, Figure]:
        exam, settings = self._exam, self._exam.settings
        results = exam.series(exam.landmarks[key]).results(settings.games, worker)
        return key, exam.judge.figure(results, settings.measure)

    def _grade(
        self, submission: Submission, result: Result | None, scale: Scale, items: list[Item]
    ) -> Grade:
        key, games = submission.student.key, self._exam.settings.games
        grade = graded(submission, result, scale, items, games, self._memory.aliases[key])
        return grade._replace(run=f"{RUNS}/{self._assessments[key].folder.name}" if result else "")

    def _faults(self) -> Iterator[str]:
        for bot in self._exam.landmarks.values():
            if (series := self._exam.series(bot)).record.forfeits:
                yield (
                    f"{bot.label} or an opponent forfeited games, which moves the thresholds. "
                    f"See {series.folder / 'faults.csv'}."
                )

    def _changes(self, marking: Marking) -> Iterator[str]:
        """How these grades differ from the last ones in the folder."""
        before, last = self._memory.terms, self._memory.grades
        if changed := [n for n, value in _terms(marking).items() if before.get(n, value) != value]:
            yield f"Not as for the last grades: {', '.join(changed)}."
        known = [(g, *last[g.student.key]) for g in marking.grades if g.student.key in last]
        had_work = (g for g, was, _ in known if was not in ("missing", "doubtful"))
        if lost := [g.student.name for g in had_work if g.status == "missing"]:
            yield (
                f"This export has nothing from {some_names(lost)}, and the last one had. "
                "Each run takes the whole class's submissions."
            )
        if gone := len(last) - len(known):
            yield f"{counted(gone, 'row')} of the last grades had no place in these."
        if moved := [
            f"{g.student.name} ({old:g} to {g.points:g})"
            for g, _, old in known
            if old is not None and g.points is not None and old != g.points
        ]:
            yield f"Points changed for {some_names(moved)}."


def _cause(error: Exception) -> str:
    return f"A worker {error.fault.cause}." if isinstance(error, WorkerLost) else f"{error!s:.300}"


def _terms(marking: Marking) -> dict[str, object]:
    """As they read back from JSON."""
    exam, scale = marking.exam, [marking.items, *marking.scale[1:]]
    terms = exam.terms | {"--max-games": exam.cap, "--scale": scale}
    return msgspec.json.decode(msgspec.json.encode(terms), type=dict[str, object])
