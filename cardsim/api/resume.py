"""`cardsim.resume`."""

import os
from contextlib import closing

from cardsim.analysis.sums import Sums
from cardsim.api.conduct import Conductor, open_pool
from cardsim.api.load import Run, load, open_run
from cardsim.api.notices import log
from cardsim.errors import UsageError
from cardsim.runs.faults import Ledger
from cardsim.runs.store.copies import restore_bots
from cardsim.runs.store.folder import Writer, locked
from cardsim.runs.store.record import read_record


def resume(
    run: Run | str | os.PathLike[str],
    *,
    games: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Finishes a run, or extends it to `games`. The CSVs come out as from an unbroken run."""
    folder = load(run).folder
    with locked(folder):
        record = read_record(folder)
        if games is not None:
            record.job = record.job._replace(settings=record.job.settings.with_games(games))
        if record.job.total_games < record.games_played:
            raise UsageError(f"{folder} is already past {games:,} games. --games is the new total.")
        job, changes = restore_bots(folder, record)
        if changes:
            raise UsageError(" ".join([*changes, "Restore it, or start a new run."]))
        # The incident that stopped a run gets another try.
        record.incidents = Ledger(record.incidents).before(record.games_played)
        writer = Writer(folder, record)
        decided = record.comparison and record.comparison["verdict"] != "unclear"
        if record.status == "finished" and (decided or record.games_played == job.total_games):
            if not all((folder / name).exists() for name in record.tables):
                Sums.of(folder, record).write(folder)
            log.warning(f"{folder} is already finished." + " --games extends it." * (not decided))
            return open_run(folder, read_record(folder))
        if record.status == "finished":
            record.extended_from.append(record.games_played)
        with closing(open_pool(job, workers, cluster)) as pool:
            sums = Sums.of(folder, record)
            return Conductor(writer, job, pool, job.total_games, sums).conduct(progress)
