"""Makes sure that a run which is to go on would be played by the same bots as before."""

import time
from pathlib import Path

from cardsim.errors import UsageError
from cardsim.runs.checks.determinism import each_alone, played_again
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.store.csv_text import recorded_line
from cardsim.runs.store.record import GAMES_FILE, Record
from cardsim.runs.workers.pool import lone_worker

SECONDS = 2.0
RETRIES = 8  # A bot that reads the clock may well play alike once or twice.


def check_continuity(folder: Path, record: Record, job: Job) -> None:
    """Plays the run's first games again. Hashes cannot see a changed library, and these can.

    A bot that never plays the same twice has not changed, and the end of the run will name it.
    """
    ledger, schedule = Ledger(record.incidents), job.schedule()
    # In its first few games, even a bot that keeps state has none yet.
    first = max(
        1_000 if record.format == 1 or record.reproducible else 8, len(job.ranked) * job.is_gauntlet
    )
    deadline = time.monotonic() + SECONDS
    with lone_worker(each_alone(job)) as worker:
        for game in range(min(first, record.games_played)):
            labels = [job.labels[number] for number in schedule.seats(game)]
            if time.monotonic() > deadline:
                return
            if any(label in record.irreproducible for label in labels):
                continue
            again = played_again(worker, game, ledger, must_load=True)
            if not again or again.line == recorded_line(folder / GAMES_FILE, game):
                continue
            others = (played_again(worker, game, ledger) for _ in range(RETRIES))
            if all(each and each.end.history == again.end.history for each in others):
                users = [job.labels[n] for n in again.seats if not job.entrants[n].ours]
                users += ["the game"] * bool(job.settings.own_game)
                who = " or ".join(dict.fromkeys(users or labels))
                raise UsageError(
                    f"Game {game} no longer goes as it did in {folder}, so going on would mix two "
                    f"different runs. Has run.json changed, or anything that {who} uses? "
                    f"Put it back, or start a new run. {record.other_streams(job)}".strip()
                )
