"""`cardsim.check`."""

from collections.abc import Iterator
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from cardsim.bots.diagnose.examine import Finding
from cardsim.bots.select.lineup import Lineup, Strategy
from cardsim.commands import command
from cardsim.errors import UsageError
from cardsim.games import GAMES
from cardsim.runs.checks.determinism import SpotCheck
from cardsim.runs.checks.timing import Trial, trial
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Fault, Ledger
from cardsim.runs.job import Job
from cardsim.runs.settings import DEFAULT_MOVE_TIME, Settings, checked_settings
from cardsim.runs.workers.pool import lone_worker
from cardsim.runs.workers.process import WorkerLost

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_TABLE = 200
SECONDS_A_TABLE = 1.0
SLOW = 0.1  # Seconds for one decision. At this pace 10,000 games take hours.

_REMEDIES = {
    "illegal": "Return one of view.moves; a card must come from view.legal.",
    "exception": "Fix the line named above.",
    "timeout": "Look for a loop that never ends.",
}


class Remark(NamedTuple):
    """One thing that was checked."""

    strategy: str
    check: str
    status: str  # ok, warning or failed
    detail: str
    remedy: str = ""


def check(
    strategy: Strategy, *, game: str | None = None, move_time: float = DEFAULT_MOVE_TIME
) -> "pd.DataFrame":
    """Tries each bot in a STRATEGY at several sizes of table, and returns a row for each remark.

    Without `game`, it tries every game that the STRATEGY has a bot for.
    """
    import pandas as pd

    return pd.DataFrame(remarks(strategy, game, move_time))


def remarks(strategy: Strategy, game: str | None, move_time: float) -> Iterator[Remark]:
    """The same as plain records, as they are made."""
    lineups, refusals = [], []
    for name in GAMES if game is None else [game]:
        settings = checked_settings(name, 2, GAMES_A_TABLE, 1, move_time=move_time)
        with open_lineup(settings._replace(on_fault="forfeit")) as lineup:
            try:
                lineup.add([strategy])
            except UsageError as refusal:
                refusals.append(refusal)
            else:
                lineup.add(["default"], opponent=True)
                lineups.append((settings, lineup))
    if not lineups:
        raise refusals[0]
    # A broken file fails in every game, and a sound one in every game but its own.
    working = [each for each in lineups if any(bot.ranked for bot in each[1].entrants())]
    fitting = [each for each in lineups if not all(f.other_game for f in each[1].find(strategy))]
    for settings, lineup in working or (fitting or lineups)[:1]:
        yield from _remarks_in(settings, lineup, strategy)


def _remarks_in(settings: Settings, lineup: Lineup, strategy: Strategy) -> Iterator[Remark]:
    entrants = lineup.entrants()
    opponents = [each for each in entrants if each.opponent]
    labelled = [each for each in entrants if not each.opponent]
    for finding, entrant in zip(lineup.find(strategy), labelled, strict=True):
        if entrant.failure:
            detail = f"it {entrant.failure}\n{finding.detail}".strip()
            yield Remark(entrant.label, "loads", "failed", detail, "Fix that, and check again.")
        else:
            alone = strategy if isinstance(strategy, str) and len(labelled) == 1 else None
            yield from _remarks_on(Job(settings, [entrant, *opponents]), finding, alone)


def _remarks_on(job: Job, finding: Finding, typed: str | None) -> Iterator[Remark]:
    label, game = job.labels[0], job.settings.rules
    for mistake in finding.mistakes:
        problem, _, remedy = mistake.partition(". ")
        yield Remark(label, "code", "failed", problem, remedy)
    sizes = sorted({2, 3, 4, 6, min(13, game.most_players), game.most_players})
    seconds: list[float] = []
    faults: dict[str, Remark] = {}
    games, differs = 0, False
    for players in sizes:
        table = job._replace(settings=job.settings._replace(**game.size(players)._asdict()))
        spot_check = SpotCheck(table)
        batches, fault, times = _trial(table)
        games, seconds = games + sum(each.stop - each.start for each in batches), seconds + times
        if fault:
            # One bug gives different cards in each game, but the same kind and the same traceback.
            faults.setdefault(fault.kind + fault.detail, _fault_remark(table, fault, typed))
            if fault.is_incident:
                break
        for batch in batches:
            spot_check.add(batch)
        differs = differs or bool(spot_check.culprits(Ledger()))
    yield from faults.values()
    if not faults:
        tables = ", ".join(map(str, sizes))
        yield Remark(label, "legal", "ok", f"{games:,} games at tables of {tables} players")
    if differs:
        remedy = "Keep state on self, draw on view.rng, and do not read the clock."
        yield Remark(label, "reproducible", "failed", "the same game came out differently", remedy)
    elif games:
        yield Remark(label, "reproducible", "ok", "games played again came out the same")
    if seconds:
        yield _speed_remark(label, seconds, job.settings.move_time)


def _trial(job: Job) -> Trial:
    with lone_worker(job) as worker:
        try:
            return worker.call(trial, GAMES_A_TABLE, SECONDS_A_TABLE)
        except WorkerLost as loss:
            return Trial([], loss.fault, [])


def _fault_remark(job: Job, fault: Fault, typed: str | None) -> Remark:
    settings = job.settings
    detail = f"with {settings.players} players it {fault.cause}\n{fault.detail}".strip()
    remedy = _REMEDIES.get(fault.kind, "A bot must keep its process alive, and answer with moves.")
    if typed is not None:
        options = ["--game", settings.game, "--players", settings.players, "--seed", settings.seed]
        again = command("tournament", typed, "--against", "default", *options)
        remedy += f"\nTo stop at that game: {again}"
    return Remark(job.labels[0], "legal", "failed", detail, remedy)


def _speed_remark(label: str, seconds: list[float], move_time: float) -> Remark:
    mean, slowest = fmean(seconds), max(seconds)
    detail = f"{_duration(mean)} a decision, and {_duration(slowest)} at the slowest"
    if mean > SLOW / 10 or slowest > min(SLOW, move_time / 2):
        remedy = (
            f"Long runs will be slow, and {move_time:g} s is a fault. Do less in each decision."
        )
        return Remark(label, "speed", "warning", detail, remedy)
    return Remark(label, "speed", "ok", detail)


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} microseconds" if seconds < 0.001 else f"{seconds * 1000:,.1f} ms"
