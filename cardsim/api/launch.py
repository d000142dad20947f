"""The steps that start a new run, shared by `tournament`, `compare` and `reproduce`."""

import os
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from cardsim.api.conduct import Conductor
from cardsim.api.load import Run
from cardsim.api.notices import warn_of_lineup
from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import Entry
from cardsim.bots.select.lineup import Lineup
from cardsim.bots.select.targets import Strategy
from cardsim.commands import typed_path
from cardsim.errors import UsageError
from cardsim.runs.conformance.preflight import check_before_a_run
from cardsim.runs.opening import with_extremes
from cardsim.runs.settings import Settings, fresh_seed
from cardsim.runs.store.folder import check_unused, new_folder
from cardsim.runs.store.record import Record, format_for
from cardsim.runs.store.writers import MOST_IN_MEMORY, MemoryWriter, Writer

type Out = str | os.PathLike[str] | Literal[False] | None  # False keeps a run in memory.


def launch(
    record: Record,
    out: Path | Literal[False] | None,
    workers: int | None,
    cluster: str | None,
    progress: bool | None,
    repeating: int | None = None,
) -> Run:
    """Starts a run in a new folder, or in memory. With `repeating`, it is so many of another's."""
    job = record.job._replace(entrants=list(record.entrants))
    stop = job.total_games if repeating is None else repeating
    if out is False and stop > MOST_IN_MEMORY:
        raise UsageError(
            f"A run in memory holds up to {MOST_IN_MEMORY:,} games, not {stop:,}. "
            "Play fewer, or leave out out=False."
        )
    with closing(Conductor(job, workers, cluster, repeating is not None)) as conductor:
        if out is False:
            return conductor.conduct(MemoryWriter(record), stop, progress)
        with new_folder(out, job.settings) as folder:
            return conductor.conduct(Writer(folder, record), stop, progress)


def listed(strategies: Iterable[Strategy] | Strategy | None) -> list[Strategy]:
    """One strategy or several, as a list."""
    if isinstance(strategies, Iterable) and not isinstance(strategies, str):
        return list(strategies)
    return [] if strategies is None else [strategies]


def destination(out: Out) -> Path | Literal[False] | None:
    """--out as a path, if it is one."""
    if out is None or out is False:
        return out
    if not isinstance(out, str | os.PathLike):
        raise UsageError(f"out takes a folder, None for a new one or False for none, not {out!r}.")
    return typed_path(out)


def unused(out: Out) -> Path | Literal[False] | None:
    """The same, checked before any bot is loaded."""
    if folder := destination(out):
        check_unused(folder)
    return folder


def new_record(
    settings: Settings,
    seed: int | None,
    lineup: Lineup,
    entered: list[Strategy],
    opponents: list[Strategy],
    entrants: list[Entrant] | None = None,
) -> Record:
    """The record of a run that has no games yet, after a word on any bot that has a problem."""
    entrants = entrants or lineup.entrants()
    if not any(each.ranked for each in entrants):
        causes = [f"\n  {each.label} {each.failure}" for each in entrants if each.failure]
        raise UsageError("No bot could be loaded." + "".join(causes[:10]))
    warn_of_lineup(lineup, entrants)
    check_before_a_run(settings)
    if seed is None and any(each.isolated for each in entrants):
        settings = replace(settings, seed=fresh_seed(secret=True))
    typed = not any(isinstance(each, type | Entry) for each in entered + opponents)
    return Record(
        format=format_for(settings),
        rules_version=settings.rules.rules_version,
        settings=with_extremes(settings),
        strategies=list(map(str, entered)) if typed else None,
        against=list(map(str, opponents)) if typed else [],
        entrants=entrants,
        left_out=lineup.left_out,
    )
