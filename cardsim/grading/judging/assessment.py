"""Takes one submission from its files to its result, on one worker."""

import dataclasses
import itertools
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cardsim.bots.diagnose.examine import Finding
from cardsim.bots.entrant import Entrant
from cardsim.bots.remote.janitor import Janitor, remove_folder
from cardsim.bots.select.lineup import Lineup, Policy
from cardsim.bots.select.wishes import Wishes
from cardsim.core.words import some_of
from cardsim.grading.intake.submissions import Submission
from cardsim.grading.judging.exam import Exam, digest
from cardsim.grading.judging.likeness import MOVES_FILE, likeness_of
from cardsim.grading.judging.practice import practise
from cardsim.grading.judging.result import NO_ADVICE, Practice, Result, Standing
from cardsim.grading.judging.series import BOT, Series
from cardsim.grading.judging.thresholds import Call, forfeits_in
from cardsim.grading.judging.traces import trace
from cardsim.grading.judging.troubles import FILES, Trouble, private
from cardsim.runs.entering import examined
from cardsim.runs.job import Job
from cardsim.runs.store.folder import replace_file
from cardsim.runs.store.record import GAMES_FILE
from cardsim.runs.workers.process import ProcessWorker, WorkerLost
from cardsim.runs.workers.scheduler import GRACE
from cardsim.runs.workers.tasks import WorkerState

type Adviser = Callable[[WorkerState, Practice], bytes]  # A worker's task that returns JSON.

RESULT_FILE = "result.json"


class Assessment:
    """`seconds` are those of `explain`. The folder below `runs` is named for all that matters."""

    def __init__(self, submission: Submission, exam: Exam, seconds: float, runs: Path) -> None:
        assert submission.bot is not None
        self._handed, self._exam, self._seconds = submission.bot, exam, seconds
        what = submission.digest, self._handed.source, self._handed.class_name
        self.folder = runs / f"{submission.student.key}-{digest(exam.terms, seconds, what)}"
        self.result = self._kept()

    @property
    def is_done(self) -> bool:
        """Whether an earlier run has answered all that this one asks."""
        standing = self.result and self.result.standing
        return bool(self.result) and (not standing or standing.questions == self._exam.questions)

    def carry_out(self, worker: ProcessWorker, adviser: Adviser) -> None:
        """Finds the result, and keeps it."""
        last = self.result and self.result.standing
        result = self._played(self.result, worker, adviser)
        if last and result.standing and result.standing.forfeits != last.forfeits:
            result = self._played(None, worker, adviser)  # Its troubles are outdated.
        replace_file(self.folder / RESULT_FILE, msgspec.json.encode(result))
        self.result = result

    def all_moves(self, worker: ProcessWorker) -> bytes:
        """The trace of all the games that everybody plays, or nothing if that cannot be had."""
        if not (path := self.folder / MOVES_FILE).exists():
            with self._entered(worker) as found:
                for each in (each for each in found if not each.entrant.failure):
                    if moves := _again(self._series(each), self._exam.settings.games, worker)[0]:
                        replace_file(path, moves)
        return path.read_bytes() if path.exists() else b""

    def _played(self, kept: Result | None, worker: ProcessWorker, adviser: Adviser) -> Result:
        if kept is None:
            remove_folder(self.folder)
            shutil.copytree(self._handed.folder, self.folder / FILES, symlinks=True)
        with self._entered(worker) as found:
            working = [each for each in found if not each.entrant.failure]
            if len(working) != 1:
                return _unplayable(found, working)
            series = self._series(working[0])
            standing = self._standing(series, worker)
            result = kept or self._reviewed(series, working[0], worker, adviser)
            return replace(result, standing=standing)

    def _series(self, found: Finding) -> Series:
        # Its files are in the run folder already, so that needs no other copy.
        bot = replace(found.entrant, label=self._handed.label, copy=".")
        return Series(self.folder, self._exam.job(bot))

    def _kept(self) -> Result | None:
        try:
            result = msgspec.json.decode((self.folder / RESULT_FILE).read_bytes(), type=Result)
        except FileNotFoundError, msgspec.DecodeError:
            return None
        said = " ".join(each.cause for each in result.troubles)
        lacked = "ModuleNotFoundError" in said or "ImportError" in said
        if lacked and result.libraries != _libraries():
            return None
        return result if (self.folder / FILES).is_dir() else None

    @contextmanager
    def _entered(self, worker: ProcessWorker) -> Iterator[list[Finding]]:
        handed = dataclasses.replace(self._handed, folder=self.folder / FILES)
        settings = self._exam.settings
        worker.take_on(Job(settings, []))
        policy = Policy(isolate=True, trust=False, forgive=True, wishes=Wishes([], []))
        examiner = partial(examined, worker, itertools.count())
        with closing(Janitor()) as janitor:
            lineup = Lineup(settings.rules, [handed], policy, examiner, janitor.new_folder)
            yield lineup.find(handed)

    def _standing(self, series: Series, worker: ProcessWorker) -> Standing:
        """Plays on until each of the scale's questions has a clear answer, or to the cap."""
        exam, settings, judge = self._exam, self._exam.settings, self._exam.judge
        calls: dict[str, Call] = {}
        pending = [*exam.landmarks, *exam.goals]
        for games in judge.looks:
            results = series.results(games, worker)
            for key in pending:
                if goal := exam.goals.get(key):
                    calls[key] = judge.against_figure(results, *goal)
                else:
                    theirs = exam.series(exam.landmarks[key]).results(games, worker)
                    calls[key] = judge.against_landmark(results, theirs)
            pending = [key for key in (*exam.decisive, *exam.goals) if not calls[key].clear]
            if (retirement := series.retirement(games)) or not pending:
                break
        return Standing(
            questions=exam.questions,
            games=len(results),
            forfeits=forfeits_in(results),
            retired=private(retirement.cause, series.job.entrants[BOT]) if retirement else "",
            figures={name: judge.figure(results, name) for name in ("wins", settings.measure)},
            calls=calls,
        )

    def _reviewed(
        self, series: Series, found: Finding, worker: ProcessWorker, adviser: Adviser
    ) -> Result:
        games = self._exam.settings.games
        results = series.results(games, worker)
        forfeits, is_out = forfeits_in(results), bool(series.retirement(games))
        moves, is_same = b"", True
        if not is_out and 2 * forfeits <= games:
            moves, is_same = _again(series, self._exam.traced, worker)
        if moves and self._exam.traced == games:
            replace_file(self.folder / MOVES_FILE, moves)
        troubles, practice = practise(series, self._exam, self._seconds, worker)
        return Result(
            libraries=_libraries(),
            troubles=troubles,
            mistakes=[private(each, found.entrant) for each in found.mistakes],
            forfeits=forfeits,
            irreproducible=not is_same,
            likeness=likeness_of(results, moves) if moves else None,
            advice=msgspec.Raw(worker.call(adviser, practice)) if practice else NO_ADVICE,
        )


def _again(series: Series, games: int, worker: ProcessWorker) -> tuple[bytes, bool]:
    """The checksums of its moves, and whether the games came out as they did the first time."""
    seconds = series.job.settings.budget_of(series.job.entrants[BOT]) * (games + GRACE)
    worker.take_on(series.job)
    with suppress(WorkerLost), (series.folder / GAMES_FILE).open("rb") as file:
        rulings = series.ledger.rulings(series.job.whole_flights(range(games)))
        moves, lines = worker.call(trace, games, rulings, seconds)
        return moves, lines == list(itertools.islice(file, 1, len(lines) + 1))
    return b"", True


def _unplayable(found: list[Finding], working: list[Finding]) -> Result:
    bot: Entrant = found[0].entrant
    if working:
        names = some_of([each.entrant.class_name for each in working])
        cause = f"holds several bots ({names}); start the names of all but one with an underscore"
        return Result(_libraries(), ambiguous=True, troubles=[Trouble(cause)])
    trouble = Trouble(private(bot.failure, bot), private(found[0].detail, bot))
    return Result(_libraries(), troubles=[trouble])


@cache
def _libraries() -> str:
    """It changes when something is installed, and a bot that lacked a module is tried again."""
    folders = [each for each in sys.path if each.endswith("-packages") and Path(each).is_dir()]
    return digest([sorted(p.name for p in Path(each).iterdir()) for each in folders])
