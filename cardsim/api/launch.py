"""The steps that start a new run, shared by `tournament`, `compare` and `reproduce`."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from cardsim.api.conduct import Conductor, open_pool
from cardsim.api.load import Run
from cardsim.api.notices import log
from cardsim.bots.entrant import Entrant
from cardsim.bots.select.lineup import Lineup, Strategy
from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.store.copies import keep_classes
from cardsim.runs.store.folder import Writer, check_unused, new_folder, write_errors_explained
from cardsim.runs.store.record import Record


def launch(
    record: Record,
    out: Path | None,
    stop: int,
    workers: int | None,
    cluster: str | None,
    progress: bool | None,
) -> Run:
    """Starts a run in a new folder."""
    job = record.job
    with closing(open_pool(job, workers, cluster)) as pool, new_folder(out, job.settings) as folder:
        writer = Writer(folder, record)
        with write_errors_explained(folder):
            keep_classes(folder, job)
        return Conductor(writer, job, pool, stop).conduct(progress)


def listed(strategies: Iterable[Strategy] | Strategy | None) -> list[Strategy]:
    """One strategy or several, as a list."""
    if isinstance(strategies, Iterable) and not isinstance(strategies, str):
        return list(strategies)
    return [] if strategies is None else [strategies]


def unused(out: str | os.PathLike[str] | None) -> Path | None:
    """--out as a path, checked before any bot is loaded."""
    if out is not None:
        check_unused(out := Path(out).expanduser())
    return out


def introduced(lineup: Lineup) -> list[Entrant]:
    """The line-up's entrants, after a word on any that have a problem."""
    entrants = lineup.entrants()
    if not any(each.ranked for each in entrants):
        causes = [f"\n  {each.label} {each.failure}" for each in entrants if each.failure]
        raise UsageError("No bot could be loaded." + "".join(causes[:10]))
    for note in lineup.notes:
        log.warning(note)
    for entrant in entrants:
        if entrant.failure:
            log.warning(f"{entrant.label} is left out: it {entrant.failure}")
    return entrants


def new_record(job: Job, entered: list[Strategy], opponents: list[Strategy]) -> Record:
    """The record of a run that has no games yet."""
    typed = [[str(each) for each in group] for group in (entered, opponents)]
    if any(isinstance(each, type) for each in entered + opponents):
        return Record(job, None, [], job.settings.rules.rules_version)
    return Record(job, typed[0], typed[1], job.settings.rules.rules_version)
