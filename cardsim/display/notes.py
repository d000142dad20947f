"""The sentences under a ranking, in the terminal and in the report."""

from cardsim.analysis.claims import Claims
from cardsim.analysis.columns import chosen, rows_of
from cardsim.analysis.looks import widening
from cardsim.core.words import counted
from cardsim.display.wording import Wording
from cardsim.runs.own_game import RANDOM_GAMES
from cardsim.runs.store.record import Record

MOST_UPSETS = 5


def legend(claims: Claims, words: Wording) -> list[str]:
    """What the marks mean, if there are any."""
    if not claims.close:
        return []
    lines = [f"~ marks a {words.noun} that these games do not show to be {words.beyond} the next."]
    if len(claims.close) < (claims.tables["summary"]["games"] > 0).sum() - 1:
        lines.append(
            f"The unmarked ones are {words.beyond} the next, with 95% confidence in all at once."
        )
    return lines


def forfeits(claims: Claims, words: Wording) -> list[str]:
    """What a forfeit costs in a ranking by score, if there were any."""
    rows = claims.tables["summary"]
    if words.is_rate or not rows["faults"][rows["games"] > 0].any():
        return []
    worst = f"the worst {words.noun.removeprefix('mean ')}"
    if words.has_known_limits:
        return [f"A forfeit counts as {worst} that the rules allow."]
    return [f"A forfeit counts as no better than {worst} here or in {RANDOM_GAMES} random games."]


def upsets(claims: Claims, words: Wording) -> list[str]:
    """Where a bot clearly beats one that stands above it."""
    summary, every = claims.tables["summary"], claims.tables["upsets"]
    rank = dict(zip(summary["strategy"], summary["rank"], strict=True))
    rows = rows_of(chosen(every, slice(MOST_UPSETS)))
    lines = [
        f"{row.strategy} (rank {rank[row.strategy]}) clearly beats "
        f"{row.opponent} (rank {rank[row.opponent]}) head to head, "
        f"by {words.amount(abs(row.difference))} on the deals that they shared."
        for row in rows
    ]
    if more := len(every["strategy"]) - len(rows):
        lines.append(f"... and {more:,} more such pair{'s' * (more != 1)} in head_to_head.csv.")
    return lines


def copies(record: Record) -> list[str]:
    """That bots play against themselves, if there are too few to fill a table."""
    job, size = record.job, record.settings.size
    entered = sum(each.entries for each in job.entrants)
    if job.is_gauntlet or entered >= size.sides:
        return []
    places = f"{size.sides} {'seats' if size.team == 1 else 'sides'}"
    return [f"With {counted(entered, 'entrant')} for {places}, a bot also meets copies of itself."]


def looks(record: Record) -> list[str]:
    """What holds in a tournament that is unfinished or extended. A comparison may stop anywhere."""
    if not (widening(record) and record.games_played):
        return []
    line = (
        "Until the run is finished, the intervals are wider, and the marks and verdicts stricter."
    )
    if record.extended_from:
        each = len(record.job.ranked) if record.job.is_gauntlet else 1
        line = (
            f"This run was extended after {record.extended_from[0] // each:,} games"
            f"{' for each entrant' * record.job.is_gauntlet}. "
            "Its intervals are wider, and its marks and verdicts stricter, to allow for that."
        )
    older = "An earlier cardsim wrote its CSV files. `cardsim resume` brings them into line."
    return [line] if record.widens else [line, older]


def duration(seconds: float) -> str:
    """A time that a bot takes."""
    return f"{seconds * 1e6:.1f} microseconds" if seconds < 0.001 else f"{seconds * 1000:,.1f} ms"


def slowest(record: Record) -> str:
    """The bots that take long enough to matter, and how long."""
    times = sorted(record.think_time.items(), key=lambda each: -each[1])[:3]
    return ", ".join(f"{label} {duration(each)} a game" for label, each in times if each >= 0.005)
