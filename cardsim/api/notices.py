"""What the library says when a run does not go smoothly."""

import logging

from cardsim.api.load import Run
from cardsim.commands import command
from cardsim.errors import BotFault

# Unless a program sets up logging, Python prints these warnings on standard error.
log = logging.getLogger("cardsim")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised once the games so far are safely written."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"Interrupted. To go on: {command('resume', run.folder)}")
        self.run = run


def warn_of_bots(run: Run) -> None:
    """Names the bots that were retired or did not reproduce."""
    record = run.record
    for label, game in record.retired.items():
        log.warning(f"{label} kept hanging or crashing, so it forfeited from game {game} on.")
    for label, game in record.irreproducible.items():
        log.warning(
            f"{label} played game {game} differently the second time, so this run is not "
            "reproducible. Does it read the clock, or keep state between games?"
        )
    if not run.partial and (idle := int(run.summary["win_rate"].isna().sum())):
        log.warning(f"{idle} of the entrants never got a seat. Raise --games.")


def stoppage(run: Run) -> BotFault:
    """The error for a run that a fault stopped."""
    fault = run.record.stopped_by
    assert fault is not None
    label = run.record.job.labels[fault.entrant]
    lines = [
        f"In game {fault.game}, {label} (seat {fault.seat}) {fault.cause}",
        *([fault.detail.rstrip()] if fault.detail else []),
        f"To see that game: {command('replay', run.folder, fault.game)}",
        f"The games before it are kept in {run.folder}.",
        "To play on through faults, use --on-fault forfeit.",
    ]
    return BotFault("\n".join(lines))
