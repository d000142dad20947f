"""`cardsim.resume`."""

import os
from contextlib import closing

from cardsim.analysis.looks import widening
from cardsim.analysis.sums import Sums
from cardsim.api.conduct import Conductor
from cardsim.api.load import Run, load, open_run
from cardsim.api.notices import warn_of_edits
from cardsim.display.output import log
from cardsim.errors import UsageError
from cardsim.runs.checks.continuity import check_continuity
from cardsim.runs.faults import Ledger
from cardsim.runs.store.copies import restored_job
from cardsim.runs.store.folder import locked, replace_file
from cardsim.runs.store.record import RECORD_FILE, read_record
from cardsim.runs.store.writers import Writer


def resume(
    run: Run | str | os.PathLike[str],
    *,
    games: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool | None = None,
) -> Run:
    """Finishes a run, or extends it to `games`. games.csv comes out as from an unbroken run."""
    folder = load(run).folder
    with locked(folder):
        record = read_record(folder)
        if not record.is_as_sealed:
            raise UsageError(
                f"The settings or the bots in {folder / 'run.json'} have been edited, so going on "
                "would mix two different runs. Restore the file, or start a new run."
            )
        planned = record.job.total_games
        if games is not None:
            record.settings = record.settings.with_games(games)
        total = record.job.total_games
        if total < record.games_played:
            raise UsageError(f"{folder} is already past {games:,} games. --games is the new total.")
        if record.stopped_by:  # The incident that stopped a run gets another try.
            record.incidents = Ledger(record.incidents).before(record.games_played)
        writer = Writer(folder, record)
        decided = record.comparison and record.comparison["verdict"] != "unclear"
        if record.status == "finished" and (decided or record.games_played == total):
            if widening(record) and not record.widens:
                record.widens = True
                Sums.of(folder, record).write(folder)
                replace_file(folder / RECORD_FILE, record.to_json(folder))
            elif not all((folder / name).exists() for name in record.tables):
                Sums.of(folder, record).write(folder)
            log.warning(f"{folder} is already finished." + " --games extends it." * (not decided))
            return open_run(folder, read_record(folder))
        if record.games_played and total != planned:  # Its results so far could have been seen.
            record.extended_from.append(record.games_played)
        with restored_job(folder, record) as restored:
            if restored.revised:
                raise UsageError(f"{restored.revised[0]} Install that, or start a new run.")
            if restored.lost:
                raise UsageError(
                    f"{restored.lost[0]} has changed since the run, and its folder has no copy. "
                    "Restore it, or start a new run."
                )
            check_continuity(folder, record, restored.job)
            warn_of_edits(restored)
            with closing(Conductor(restored.job, workers, cluster)) as conductor:
                return conductor.conduct(writer, total, progress, Sums.of(folder, record))
