"""The games that a report shows.

A report runs no code of a user's. So a run that has any keeps its telling games when it ends, while
that code is at hand. Any other run keeps nothing, and its report plays them again.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from cardsim.analysis.telling import Pick
from cardsim.api.load import Run
from cardsim.bots.shipped import shipped_entrant, shipped_files
from cardsim.display.watch import Film, Pair
from cardsim.display.watch.of_runs import film_in_worker, side_by_side
from cardsim.errors import CardsimError
from cardsim.runs.checks.determinism import played_again
from cardsim.runs.checks.recorded import is_as_recorded
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.store.copies import restored_job
from cardsim.runs.store.folder import WATCH, replace_file
from cardsim.runs.store.record import Record
from cardsim.runs.workers.pool import lone_worker
from cardsim.runs.workers.process import Cancelled, Worker, WorkerLost

MOST_MOVES = 2_000  # A longer game is left to `replay`.
MOST_SECONDS = 10  # So are those that slow bots have not begun by then.


class Kept(msgspec.Struct):
    """The contents of watch.json."""

    format: Literal[1]  # It goes up with any change to Film.
    results_crc: int  # Of the run that it belongs to.
    films: dict[int, Film]  # By game.


def keep_highlights(run: Run, folder: Path, worker: Worker) -> None:
    """Writes watch.json."""
    record = run.record
    # The run is whole without it. A bot's error may hold text that is not Unicode.
    with suppress(OSError, CardsimError, UnicodeError):
        films = _filmed(worker, folder, record, run.claims.telling)
        replace_file(folder / WATCH, msgspec.json.encode(Kept(1, record.results_crc, films)))


def highlights(run: Run) -> list[tuple[Pick, Film | Pair | None]]:
    """The telling games, each with its film if that can be had."""
    folder, record = run.folder, run.record
    picks, films = run.claims.telling, dict[int, Film]()
    with suppress(OSError, CardsimError, msgspec.MsgspecError):
        if record.job.is_all_shipped:
            with restored_job(folder, record) as restored:
                if not restored.revised and _has_only_our_code(restored.job):
                    with lone_worker(restored.job) as worker:
                        films = _filmed(worker, folder, record, picks)
        else:
            kept = msgspec.json.decode((folder / WATCH).read_bytes(), type=Kept)
            films = kept.films if kept.results_crc == record.results_crc else {}
    return [(pick, _shown(pick, films)) for pick in picks]


def _has_only_our_code(job: Job) -> bool:
    """run.json may have been edited, so its word that a bot is a shipped one is not enough."""
    game = job.settings.rules
    return all(
        bot.source in shipped_files(game) and bot.code == shipped_entrant(game, bot.source).code
        for bot in job.entrants
    )


def _filmed(worker: Worker, folder: Path, record: Record, picks: Sequence[Pick]) -> dict[int, Film]:
    """Those of the games that go as they did in the run."""
    films, ledger, deadline = {}, Ledger(record.incidents), time.monotonic() + MOST_SECONDS
    with suppress(Cancelled, CardsimError, WorkerLost):
        # In this order, a bot's process that is slow to start can play the later deals too.
        for game, entrant in sorted(
            {n: pick.entrant for pick in picks for n in pick.games}.items()
        ):
            again = played_again(worker, game, ledger) if time.monotonic() < deadline else None
            is_short = again and len(again.end.history) <= MOST_MOVES
            if again and is_short and is_as_recorded(again, folder, record):
                films[game] = worker.call(film_in_worker, again, entrant)
    return films


def _shown(pick: Pick, films: dict[int, Film]) -> Film | Pair | None:
    if not all(game in films for game in pick.games):
        return None
    if len(pick.games) == 2:
        return side_by_side(pick.games[0], films, pick.title)
    game = pick.games[0]
    return msgspec.structs.replace(films[game], title=f"{pick.title} (game {game})")
