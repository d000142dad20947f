"""What the library says when a run does not go smoothly."""

import math
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from cardsim.analysis.columns import Table
from cardsim.api.load import Run
from cardsim.bots.entrant import Entrant
from cardsim.bots.select.lineup import Lineup, isolation_hint
from cardsim.commands import command
from cardsim.display.output import log
from cardsim.errors import BotFault, GameError, UsageError
from cardsim.runs.faults import Breakdown, blamed_on_the_game
from cardsim.runs.store.copies import Restored
from cardsim.runs.store.record import Record


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised once the games so far are safely written."""

    def __init__(self, run: Run) -> None:
        if run.in_memory:
            super().__init__("Interrupted. The games so far are in this exception's `run`.")
        else:
            super().__init__(f"Interrupted. To go on: {command('resume', run.folder)}")
        self.run = run


def warn_of_gaps(
    entrants: Iterable[Entrant], known: Sequence[str] = (), found: Sequence[str] = ()
) -> list[str]:
    """Says in one line what isolation does not enforce, and returns what of that is not `known`."""
    if any(entrant.isolated for entrant in entrants):
        from cardsim.bots.remote.sandbox import gaps

        found = gaps()
    if new := [each for each in found if each not in known]:
        log.warning(f"This system cannot fully confine bots. They can still {'; '.join(new)}.")
    return new


def warn_of_edits(restored: Restored) -> None:
    """Names the files that have changed since a run, and says which version plays."""
    for sentence in dict.fromkeys(restored.revised):
        log.warning(sentence)
    for path in dict.fromkeys(chain(restored.game_edited, *restored.edited.values())):
        plays = "It plays as it is now." if path in restored.lost else "The run's own copy plays."
        change = "changed" if Path(path).exists() else "gone"
        log.warning(f"{path} has {change} since the run. {plays}")


def warn_of_lineup(lineup: Lineup, entrants: list[Entrant]) -> None:
    """Names the bots that are left out, lack a file or have a likely mistake."""
    failures = [f"{each.label} is left out: it {each.failure}" for each in entrants if each.failure]
    hints = {isolation_hint(each, each.failure).strip() for each in entrants} - {""}
    for note in (*lineup.withheld, *lineup.warnings, *lineup.left_out, *failures, *hints):
        log.warning(note)


def warn_of_bots(record: Record) -> None:
    """Names the bots that were retired or did not reproduce."""
    for label, game in record.retired.items():
        causes = [f.cause for f in record.incidents if record.entrants[f.entrant].label == label]
        log.warning(f"{label} is retired, and forfeited from game {game} on: it {causes[-1]}")
    warn_of_changes(record)


def warn_of_idle_bots(summary: Table) -> None:
    """Says so if a tournament was too short to seat everyone."""
    if idle := sum(map(math.isnan, summary["win_rate"])):
        log.warning(f"{idle} of the entrants never got a seat. Raise --games.")


def warn_of_changes(record: Record) -> None:
    """Names the bots that did not reproduce."""
    for label, game in record.irreproducible.items():
        log.warning(
            f"{label} played game {game} differently the second time, so this run is not "
            "reproducible, and its results are not sound. Does it read the clock, remember "
            "earlier games, or go through a set of strings?"
        )


def stoppage(run: Run) -> BotFault:
    """The error for a run that a fault stopped."""
    fault = run.record.stopped_by
    assert fault is not None
    label = run.record.job.labels[fault.entrant]
    lines = [
        f"In game {fault.game}, {label} (seat {fault.seat}) {fault.cause}"
        + isolation_hint(run.record.entrants[fault.entrant], fault.cause),
        *([fault.detail.rstrip()] if fault.detail else []),
        *["It does not do so when it plays that game first."]
        * (run.record.irreproducible.get(label) == fault.game),
    ]
    if run.in_memory:
        lines.append(f"To keep that game for `replay`, pass seed={run.seed} without out=False.")
    else:
        lines.append(f"To see that game: {command('replay', run.folder, fault.game)}")
        lines.append(f"The games before it are kept in {run.folder}.")
    return BotFault("\n".join([*lines, "To play on through faults, use --on-fault forfeit."]))


def breakdown(run: Run, error: Breakdown) -> GameError:
    """The error for a run that a user's game stopped."""
    event = "The run stopped"
    if 0 <= error.game < run.record.games_played:
        event += f" as it played game {error.game} again"
    elif error.game >= 0:
        event += f" in game {error.game}"
    if run.in_memory:
        return blamed_on_the_game(error, run.record.settings, event)
    kept = f"The {run.record.games_played:,} finished games are kept in {run.folder}."
    return blamed_on_the_game(error, run.record.settings, event, kept)


def require(module: str, extra: str, need: str) -> None:
    """Refuses to go on without a module, and names the extra that installs it."""
    if not find_spec(module):
        raise UsageError(f'{need}. In cardsim\'s folder, run: pip install ".[{extra}]"')
