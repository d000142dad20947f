"""Games on other deals than the graded ones, which a student may see in full."""

from contextlib import suppress

from msgspec.structs import replace

from cardsim.analysis.mistakes.crew import Solo
from cardsim.analysis.mistakes.findings import Findings
from cardsim.analysis.mistakes.inquiry import Inquiry
from cardsim.analysis.mistakes.sample import games_wanted, sittings
from cardsim.errors import BotFault, GameError, UsageError
from cardsim.grading.judging.exam import PRACTICE_SEED, Exam
from cardsim.grading.judging.result import Practice
from cardsim.grading.judging.series import BOT, Series
from cardsim.grading.judging.thresholds import wins_in
from cardsim.grading.judging.troubles import Trouble, troubles_in
from cardsim.runs.checks.determinism import played_again
from cardsim.runs.workers.process import ProcessWorker, WorkerLost

FOLDER = "practice"
LABEL = "Your bot"
_DEALS = 50
_SHOWN = 3


def practise(
    graded: Series, exam: Exam, seconds: float, worker: ProcessWorker
) -> tuple[list[Trouble], Practice | None]:
    """The troubles of the graded games, and the practice. A bot that was retired gets none."""
    settings, bot = exam.settings, graded.job.entrants[BOT]
    if graded.retirement(settings.games):
        return troubles_in(graded.faults, [], bot, settings.rules), None
    # Where that is the grading seed itself, it would show the graded deals.
    seed = PRACTICE_SEED + (settings.seed == PRACTICE_SEED)
    job = exam.job(replace(bot, label=LABEL, copy=".."), seed)
    series = Series(graded.folder / FOLDER, job)
    for games in (min(_DEALS * settings.size.sides, settings.games), settings.games):
        results = series.results(games, worker)
        troubles = troubles_in(graded.faults, series.faults, bot, settings.rules)
        if not any(each.withheld for each in troubles):
            break
    if series.retirement(games):
        return troubles, None
    worker.take_on(job)
    is_sound = 2 * len(series.faults) <= games
    findings = _explained(series, seconds, worker) if seconds and is_sound else None
    won = wins_in(results).tolist()
    telling = [
        *[each.game for each in troubles if each.game is not None][:1],
        *[each.game for each in (findings.examples if findings else [])][:2],
        *(won.index(outcome) for outcome in (True, False) if outcome in won),
    ]
    again = (
        played_again(worker, game, series.ledger) for game in [*dict.fromkeys(telling)][:_SHOWN]
    )
    return troubles, Practice(findings, list(filter(None, again)))


def _explained(series: Series, seconds: float, worker: ProcessWorker) -> Findings | None:
    record, seed = series.record, series.job.settings.seed
    sample = sittings(record, BOT, games_wanted(record, BOT, seconds), seed)
    with suppress(BotFault, GameError, UsageError, WorkerLost):  # The grade stands without it.
        inquiry = Inquiry(series.folder, record, Solo(worker), seconds, seed)
        return inquiry.findings(BOT, sample, lambda _: None)
    return None
