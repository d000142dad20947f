"""Sums up faults.csv, which may have a row for every game."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cardsim.analysis.games_file import Mistrust, check_header, damage_explained, label_numbers
from cardsim.runs.store.csv_text import original
from cardsim.runs.store.record import FAULTS_FILE, Record

_COLUMNS = ["game", "strategy", "kind", "cause"]
_ROWS_A_CHUNK = 50_000


class Trouble(NamedTuple):
    """All of one entrant's faults of one kind."""

    strategy: str
    kind: str
    times: int
    game: int | None  # Of the first one. None if the bot never played.
    cause: str


def troubles(folder: Path, record: Record) -> list[Trouble]:
    """The bots that failed to load, and then the forfeits in the order of their first games."""
    failed = [
        Trouble(e.label, "load", 1, None, e.failure) for e in record.job.entrants if e.failure
    ]
    if not record.forfeits:
        return failed
    with damage_explained(folder / FAULTS_FILE):
        forfeits = _forfeits(folder / FAULTS_FILE, record)
        if sum(each.times for each in forfeits) != record.forfeits:
            raise Mistrust(f"no longer lists the run's {record.forfeits:,} forfeits")
    return failed + forfeits


def _forfeits(path: Path, record: Record) -> list[Trouble]:
    check_header(path, _COLUMNS)
    labels, numbers = record.job.labels, label_numbers(record.job)
    found: dict[tuple[str, str], Trouble] = {}
    with pd.read_csv(
        path,
        usecols=_COLUMNS,
        dtype=str,
        na_filter=False,
        encoding_errors="replace",
        nrows=record.fault_rows,
        chunksize=_ROWS_A_CHUNK,
    ) as chunks:
        for chunk in chunks:
            played = chunk[chunk["game"].str.isdecimal() & chunk["strategy"].isin(numbers)]
            for _, rows in played.groupby(["strategy", "kind"], sort=False):
                game, cell, kind, cause = rows.iloc[0][_COLUMNS]
                first = Trouble(labels[numbers[cell]], kind, 0, int(game), original(cause))
                so_far = found.get((cell, kind), first)
                found[cell, kind] = so_far._replace(times=so_far.times + len(rows))
    return list(found.values())
