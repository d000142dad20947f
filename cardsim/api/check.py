"""`cardsim.check`."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from cardsim.api.notices import warn_of_gaps
from cardsim.bots.diagnose.examine import Finding
from cardsim.bots.select.lineup import Lineup, isolation_hint
from cardsim.bots.select.targets import Strategy
from cardsim.commands import command
from cardsim.display.notes import duration
from cardsim.errors import UsageError
from cardsim.games import GAMES
from cardsim.runs.batches import Batch, Chunk, Usage
from cardsim.runs.checks.determinism import Recheck
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import Fault, Ledger, Spoilt
from cardsim.runs.job import Job
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    ISOLATED_TIME_BUDGET,
    Settings,
    checked_settings,
)
from cardsim.runs.workers.pool import lone_worker, play_on

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_TABLE = 200
SLOW = 0.1  # Seconds for one decision. At this pace 10,000 games take hours.

_REMEDIES = {
    "illegal": "Return one of view.moves; a card must come from view.legal.",
    "exception": "Fix the line named above.",
    "memory": "Keep less from one decision to the next.",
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
    strategy: Strategy,
    *,
    game: str | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
) -> "pd.DataFrame":
    """Tries each bot in a STRATEGY at several sizes of table, and returns a row for each remark.

    Without `game`, each bot is tried in its own.
    """
    import pandas as pd

    limits = {"move_time": move_time, "load_time": load_time, "memory": memory}
    return pd.DataFrame(remarks(strategy, game, **limits, isolate=isolate, trust=trust))


def remarks(strategy: Strategy, game: str | None, **options: Any) -> Iterator[Remark]:
    """The same as plain records, as they are made."""
    lineups: list[tuple[Settings, Lineup]] = []
    refusals = []
    with ExitStack() as stack:
        for name in GAMES if game is None else [game]:
            settings = checked_settings(name, 2, GAMES_A_TABLE, 1, **options)
            try:
                opened = open_lineup(
                    replace(settings, on_fault="forfeit"), [[strategy]], ["default"]
                )
                lineups.append((settings, stack.enter_context(opened)))
            except UsageError as refusal:
                refusals.append(refusal)
        if not lineups:
            raise refusals[0]
        warn_of_gaps(lineups[0][1].entrants())
        for note in lineups[0][1].left_out:
            yield Remark(str(strategy), "files", "warning", note)
        for settings, lineup in lineups:
            yield from _remarks_in(settings, lineup, strategy, [each for _, each in lineups])


def _remarks_in(
    settings: Settings, lineup: Lineup, strategy: Strategy, lineups: list[Lineup]
) -> Iterator[Remark]:
    entrants = lineup.entrants()
    opponents = [each for each in entrants if each.opponent]
    labelled = [each for each in entrants if not each.opponent]
    for finding, entrant in zip(lineup.find(strategy), labelled, strict=True):
        if not entrant.failure:
            alone = strategy if isinstance(strategy, str) and len(labelled) == 1 else None
            yield from _remarks_on(Job(settings, [entrant, *opponents]), finding, alone)
        elif _home_of(finding, strategy, lineups, lineup) is lineup:
            detail = f"it {entrant.failure}\n{finding.detail}".strip()
            remedy = "Fix that, and check again." + isolation_hint(entrant, entrant.failure)
            yield Remark(entrant.label, "loads", "failed", detail, remedy)


def _home_of(failure: Finding, strategy: Strategy, lineups: list[Lineup], own: Lineup) -> Lineup:
    """The game in which to tell of a failure. A file fails in every game but its own."""

    def fit(lineup: Lineup) -> int:
        same = [f for f in lineup.find(strategy) if f.entrant.source == failure.entrant.source]
        return max((not f.other_game) + (not f.entrant.failure) for f in same) if same else -1

    is_of_a_class = failure.entrant.kind == "file" and failure.entrant.class_name
    return own if is_of_a_class and "created" in failure.entrant.failure else max(lineups, key=fit)


def _remarks_on(job: Job, finding: Finding, typed: str | None) -> Iterator[Remark]:
    label, game = job.labels[0], job.settings.rules
    for mistake in finding.mistakes:
        problem, _, remedy = mistake.partition(". ")
        yield Remark(label, "code", "failed", problem, remedy)
    sizes = sorted({2, 3, 4, 6, min(13, game.most_players), game.most_players})
    usage: list[Usage] = []
    faults: dict[str, Remark] = {}
    games, differs = 0, False
    for players in sizes:
        size = game.size(players, rule=job.settings.rule)
        table = job._replace(
            settings=replace(job.settings, players=players, hand_size=size.hand_size)
        )
        recheck = Recheck(table)
        outcome = _trial(table)
        if fault := outcome if isinstance(outcome, Fault) else outcome.stopped_by:
            # One bug gives different cards in each game, but the same kind and the same traceback.
            faults.setdefault(fault.kind + fault.detail, _fault_remark(table, fault, typed))
        if isinstance(outcome, Fault):
            break
        games += len(outcome.games)
        usage += (each for each in outcome.usage if each.entrant == 0 and each.decisions)
        recheck.add(outcome)
        differs = differs or bool(recheck.run(Ledger()).differing)
    yield from faults.values()
    if not faults:
        tables = ", ".join(map(str, sizes))
        yield Remark(label, "legal", "ok", f"{games:,} games at tables of {tables} players")
    if differs:
        remedy = "Keep state on self, where it lasts one game, and do not read the clock."
        yield Remark(label, "reproducible", "failed", "the same game came out differently", remedy)
    elif games:
        yield Remark(label, "reproducible", "ok", "games played again came out the same")
    if usage:
        yield _speed_remark(label, usage, job.settings.move_time)


def _trial(job: Job) -> Batch | Fault:
    """Plays until it has enough games, has taken a second or meets a fault."""
    games = range(GAMES_A_TABLE)
    with lone_worker(job) as worker:
        try:
            return play_on(worker, Chunk(games, Ledger().rulings(games)))
        except Spoilt as sign:
            cause = "broke the process that it plays in; does it assign to a name in a library?"
            return Fault("crash", cause, 0, str(sign).strip().rpartition("\n")[2])


def _fault_remark(job: Job, fault: Fault, typed: str | None) -> Remark:
    settings = job.settings
    detail = f"with {settings.players} players it {fault.cause}\n{fault.detail}".strip()
    remedy = _REMEDIES.get(fault.kind, "A bot must keep its process alive, and answer with moves.")
    if typed is not None:
        options = ["--game", settings.game, "--players", settings.players, "--seed", settings.seed]
        again = command("tournament", typed, "--against", "default", *options)
        remedy += f"\nTo stop at that game: {again}"
    return Remark(job.labels[0], "legal", "failed", detail, remedy)


def _speed_remark(label: str, usage: list[Usage], move_time: float) -> Remark:
    seconds, slowest = sum(each.seconds for each in usage), max(each.slowest for each in usage)
    mean = seconds / sum(each.decisions for each in usage)
    detail = f"{duration(mean)} a decision, and {duration(slowest)} at the slowest"
    if seconds / sum(each.games for each in usage) > ISOLATED_TIME_BUDGET:
        remedy = f"In a class's run it has {ISOLATED_TIME_BUDGET} s a game by default. Do less."
        return Remark(label, "speed", "warning", detail, remedy)
    if mean > SLOW / 10 or slowest > min(SLOW, move_time / 2):
        remedy = (
            f"Long runs will be slow, and {move_time:g} s is a fault. Do less in each decision."
        )
        return Remark(label, "speed", "warning", detail, remedy)
    return Remark(label, "speed", "ok", detail)
