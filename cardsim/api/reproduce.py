"""`cardsim.reproduce`."""

import os
import tempfile
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from cardsim.api.launch import launch, unused
from cardsim.api.load import Run, load
from cardsim.api.notices import Interrupted, log
from cardsim.errors import BotFault
from cardsim.runs.store.copies import restore_bots
from cardsim.runs.store.record import Record

_BLOCK = 1 << 20


def reproduce(
    run: Run | str | os.PathLike[str],
    *,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Plays a run's games again and compares the CSVs. `out` keeps the new copy.

    Returns a row for each file: `file`, `matches`, and the first `line` that differs.
    """
    original, keep = load(run), unused(out)
    old = original.record
    job, changes = restore_bots(original.folder, old)
    for change in changes:
        log.warning(change)
    record = Record(job, old.strategies, old.against, old.rules_version, incidents=old.incidents)
    record.format, record.extended_from = old.format, old.extended_from
    with tempfile.TemporaryDirectory(prefix="cardsim-") as scratch:
        copy = keep or Path(scratch)
        try:
            launch(record, copy, old.games_played, workers, None, progress)
        except Interrupted:
            raise KeyboardInterrupt from None
        except BotFault:
            assert record.stopped_by is not None
            fault = record.stopped_by
            log.warning(
                f"This time, in game {fault.game}, {job.labels[fault.entrant]} {fault.cause}"
            )
        # What a killed run wrote after its last checkpoint does not count.
        sizes = {name: extent.size for name, extent in old.files.items() if old.status == "running"}
        names = [*old.files, *old.tables]
        lines = [_first_difference(original.folder / n, copy / n, sizes.get(n)) for n in names]
    matches = [line is None for line in lines]
    return pd.DataFrame({"file": names, "matches": matches, "line": pd.array(lines, "Int64")})


def _first_difference(old: Path, new: Path, size: int | None) -> int | None:
    """The number of the first line that differs, within the first `size` bytes if given."""
    if size == 0:
        return None
    if not (old.is_file() and new.is_file()):
        return 1
    line, left = 1, size or max(old.stat().st_size, new.stat().st_size)
    with old.open("rb") as old_file, new.open("rb") as new_file:
        for start in range(0, left, _BLOCK):
            ours, theirs = (file.read(min(_BLOCK, left - start)) for file in (old_file, new_file))
            if ours != theirs:
                pairs = zip_longest(ours.splitlines(True), theirs.splitlines(True))
                return next(number for number, (a, b) in enumerate(pairs, line) if a != b)
            line += ours.count(b"\n")
    return None
