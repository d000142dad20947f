"""`cardsim.check`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from cardsim.api.notices import warn_of_gaps
from cardsim.bots.diagnose.examine import Finding
from cardsim.bots.select.lineup import isolation_hint
from cardsim.bots.select.targets import Strategy
from cardsim.commands import command
from cardsim.core.game import Game, usual_table
from cardsim.core.options import Rule, typed
from cardsim.display.notes import duration
from cardsim.errors import UsageError
from cardsim.games import DEFAULT_GAME, GAMES, GameLike
from cardsim.runs.batches import Batch, Chunk, Usage
from cardsim.runs.checks.determinism import Recheck
from cardsim.runs.conformance.examination import LONGEST_CALL, examine
from cardsim.runs.entering import open_lineup, own_games
from cardsim.runs.faults import Breakdown, Fault, Ledger, Spoilt, blamed_on_the_game
from cardsim.runs.job import Job
from cardsim.runs.opening import open_game
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    ISOLATED_TIME_BUDGET,
    Files,
    checked_settings,
)
from cardsim.runs.workers.pool import lone_worker, play_on

if TYPE_CHECKING:
    import pandas as pd

GAMES_A_TABLE = 200
TABLES = (3, 4, 6, 13)  # Tried where a game allows them, besides its smallest and its largest.
SLOW = 0.1  # Seconds for one decision. At this pace 10,000 games take hours.

_GLANCE = 32  # Games that show whether a model fits a table, even one with few choices.
_REMEDIES = {
    "illegal": "Return one of view.moves; cards must come from view.legal.",
    "exception": "Fix the line named above.",
    "memory": "Keep less from one decision to the next.",
    "timeout": "Look for a loop that never ends.",
}


class Remark(NamedTuple):
    """One thing that was checked."""

    strategy: str  # Or the game's name, if that is what was checked.
    check: str
    status: str  # ok, warning or failed
    detail: str
    remedy: str = ""


def check(
    strategy: Strategy | None = None,
    *,
    game: GameLike | None = None,
    rule: Rule = (),
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    memory: int = DEFAULT_MEMORY,
    isolate: bool = False,
    trust: bool = False,
    share: Files = (),
    withhold: Files = (),
) -> pd.DataFrame:
    """Tries each bot in a STRATEGY at several sizes of table, and returns a row for each remark.

    Without `game`, each bot is tried in its own. Without a STRATEGY, the game itself is checked.
    """
    import pandas as pd

    limits = {"move_time": move_time, "load_time": load_time, "memory": memory}
    isolation = {"isolate": isolate, "trust": trust, "share": share, "withhold": withhold}
    return pd.DataFrame(remarks(strategy, game, rule, **limits, **isolation))


def remarks(
    strategy: Strategy | None, game: GameLike | None, rule: Rule = (), **options: Any
) -> Iterator[Remark]:
    """The same as plain records, as they are made."""
    if strategy is None:
        yield from _remarks_on_game(game, rule, options)
        return
    load_time = options.get("load_time", DEFAULT_LOAD_TIME)
    if game is None:
        games = own_games([strategy], **options)[strategy]
    else:
        games = [open_game(game, load_time)]
    for place, (rules, tables) in enumerate(_tables(games or [GAMES[DEFAULT_GAME]], rule)):
        settings = checked_settings(rules, tables[0], GAMES_A_TABLE, 1, rule=rule, **options)
        forgiving = replace(settings, on_fault="forfeit")
        with open_lineup(forgiving, [[strategy]], ["default"]) as lineup:
            entrants = lineup.entrants()
            if not place:
                warn_of_gaps(entrants)
                for note in (*lineup.withheld, *lineup.left_out):
                    yield Remark(str(strategy), "files", "warning", note)
            opponents = [each for each in entrants if each.opponent]
            labelled = [each for each in entrants if not each.opponent]
            alone = strategy if isinstance(strategy, str) and len(labelled) == 1 else None
            for finding, entrant in zip(lineup.find(strategy), labelled, strict=True):
                if game is None and not _belongs(finding, rules, is_first=not place):
                    continue
                if entrant.failure:
                    detail = f"it {entrant.failure}\n{finding.detail}".strip()
                    remedy = "Fix that, and check again." + isolation_hint(entrant, entrant.failure)
                    yield Remark(entrant.label, "loads", "failed", detail, remedy)
                else:
                    job = Job(settings, [entrant, *opponents])
                    try:
                        yield from _remarks_on(job, tables, finding, alone)
                    except Breakdown as error:
                        raise blamed_on_the_game(error, settings, "The check stopped") from None


def _remarks_on_game(game: GameLike | None, rule: Rule, options: dict[str, Any]) -> list[Remark]:
    if game is None:
        raise UsageError("There is nothing to check. Give a STRATEGY, or a game with --game.")
    limits = checked_settings(DEFAULT_GAME, None, 1, 0, **options)
    rules = open_game(game, limits.load_time)
    rows = examine(rules, rule, min(limits.move_time, LONGEST_CALL))
    return [Remark(rules.name, *row) for row in rows]


def _tables(games: Sequence[Game], rule: Rule) -> list[tuple[Game, list[int]]]:
    """Those of the games that have these rules, each with the sizes of table to try."""
    found, refusals = [], []
    for game in games:
        try:
            tables = game.tables(rule=rule)
        except UsageError as refusal:
            refusals.append(refusal)
        else:
            found.append((game, [n for n in tables if n in (*TABLES, tables[0], tables[-1])]))
    if not found:
        raise refusals[0]
    return found


def _belongs(finding: Finding, game: Game, is_first: bool) -> bool:
    """Whether this is the game in which to tell of a bot. A file with no game is told of once."""
    if finding.homes:
        return (finding.entrant.class_name, game.name) in finding.homes
    return is_first or finding.entrant.ours


def _remarks_on(
    job: Job, sizes: list[int], finding: Finding, given: str | None
) -> Iterator[Remark]:
    label, game = job.labels[0], job.settings.rules
    for mistake in finding.mistakes:
        problem, _, remedy = mistake.partition(". ")
        yield Remark(label, "code", "failed", problem, remedy)
    if job.has_policies:
        sizes = [_models_table(job, sizes)]
    usage: list[Usage] = []
    faults: dict[str, Remark] = {}
    games, differs = 0, False
    for players in sizes:
        table = _at_table(job, players)
        recheck = Recheck(table)
        outcome = _trial(table, range(GAMES_A_TABLE))
        if fault := outcome if isinstance(outcome, Fault) else outcome.stopped_by:
            # One bug gives different cards in each game, but the same kind and the same traceback.
            faults.setdefault(fault.kind + fault.detail, _fault_remark(table, fault, given))
        if isinstance(outcome, Fault):
            break
        games += len(outcome.games)
        usage += (each for each in outcome.usage if each.entrant == 0 and each.decisions)
        recheck.add(outcome)
        differs = differs or bool(recheck.run(Ledger()).differing)
    yield from faults.values()
    if not faults:
        tables = ", ".join(map(str, sizes))
        yield Remark(
            label, "legal", "ok", f"{games:,} games of {game.name} at tables of {tables} players"
        )
    if differs:
        remedy = "Keep state on self, where it lasts one game, and do not read the clock."
        yield Remark(label, "reproducible", "failed", "the same game came out differently", remedy)
    elif games:
        yield Remark(label, "reproducible", "ok", "games played again came out the same")
    if usage:
        yield _speed_remark(label, usage, job.settings.move_time)
    if usage and job.has_policies and not faults:
        signature = game.encoding(table.settings.size).signature
        yield Remark(label, "encoding", "ok", f"its signature is {signature}")
        if problem := usage[0].unbatched:
            yield Remark(label, "batches", "warning", *problem.split(". ", 1))


def _at_table(job: Job, players: int) -> Job:
    game = job.settings.rules
    size = game.size(players, rule=job.settings.rule)
    return job._replace(settings=job.settings.with_size(game, size))


def _models_table(job: Job, sizes: list[int]) -> int:
    """A model fits one size of table: the usual one, unless it can play only at another."""
    usual = usual_table(sizes)
    for players in sorted(sizes, key=lambda each: each != usual) if len(sizes) > 1 else ():
        outcome = _trial(_at_table(job, players), range(0, _GLANCE * players, players))
        if isinstance(outcome, Fault):
            break
        has_chosen = any(each.entrant == 0 and each.decisions for each in outcome.usage)
        if has_chosen and not outcome.stopped_by:
            return players
    return usual


def _trial(job: Job, games: range) -> Batch | Fault:
    """Plays until it has enough games, has taken a second or meets a fault."""
    with lone_worker(job, new_games=True) as worker:
        try:
            return play_on(worker, Chunk(games, Ledger().rulings(games)))
        except Spoilt as sign:
            cause = "broke the process that it plays in; does it assign to a name in a library?"
            return Fault("crash", cause, 0, str(sign).strip().rpartition("\n")[2])


def _fault_remark(job: Job, fault: Fault, given: str | None) -> Remark:
    settings = job.settings
    detail = f"with {settings.players} players it {fault.cause}\n{fault.detail}".strip()
    remedy = _REMEDIES.get(fault.kind, "A bot must keep its process alive, and answer with moves.")
    if job.has_policies and fault.kind == "illegal":
        remedy = "At a table that it fits, return for each row an action that its mask allows."
    if given is not None and (game := settings.game_option):
        options = ["--game", game, "--players", settings.players, "--seed", settings.seed]
        for name, value in settings.rule.items():
            options += ["--rule", f"{name}={typed(value)}"]
        again = command("tournament", given, "--against", "default", *options)
        remedy += f"\nTo stop at that game: {again}"
    return Remark(job.labels[0], "legal", "failed", detail, remedy)


def _speed_remark(label: str, usage: list[Usage], move_time: float) -> Remark:
    seconds, slowest = sum(each.seconds for each in usage), max(each.slowest for each in usage)
    mean = seconds / sum(each.decisions for each in usage)
    detail = f"{duration(mean)} a decision, and {duration(max(slowest, mean))} at the slowest"
    if seconds / sum(each.games for each in usage) > ISOLATED_TIME_BUDGET:
        remedy = f"In a class's run it has {ISOLATED_TIME_BUDGET} s a game by default. Do less."
        return Remark(label, "speed", "warning", detail, remedy)
    if mean > SLOW / 10 or slowest > min(SLOW, move_time / 2):
        remedy = (
            f"Long runs will be slow, and {move_time:g} s is a fault. Do less in each decision."
        )
        return Remark(label, "speed", "warning", detail, remedy)
    return Remark(label, "speed", "ok", detail)
