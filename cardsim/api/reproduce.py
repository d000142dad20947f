"""`cardsim.reproduce`."""

import csv
import os
import tempfile
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from cardsim.api.launch import launch, unused
from cardsim.api.load import Run, load
from cardsim.api.notices import Interrupted, warn_of_edits
from cardsim.bots.files import file_hash
from cardsim.display.output import log
from cardsim.errors import BotFault
from cardsim.runs.store.copies import restored_job
from cardsim.runs.store.record import FAULTS_FILE, Record

_BLOCK = 1 << 20
_KEPT = (
    *("format", "rules_version", "strategies", "against"),
    *("left_out", "extended_from", "widens", "incidents"),
)


def reproduce(
    run: Run | str | os.PathLike[str],
    *,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Plays a run's games again and compares the CSVs. `out` keeps the new copy.

    Returns a row for each file: `file`, `matches`, and the first `line` that differs. The
    same faults in other words match.
    """
    original, keep = load(run), unused(out)
    old = original.record
    with (
        restored_job(original.folder, old) as restored,
        tempfile.TemporaryDirectory(prefix="cardsim-") as scratch,
    ):
        warn_of_edits(restored)
        job = restored.job
        kept = {name: getattr(old, name) for name in _KEPT}
        record = Record(settings=job.settings, entrants=job.entrants, **kept)
        copy = keep or Path(scratch)
        try:
            launch(record, copy, workers, None, progress, repeating=old.games_played)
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
        matches = [
            line is None
            or (name == FAULTS_FILE and _same_faults(original.folder / name, copy / name, old))
            for name, line in zip(names, lines, strict=True)
        ]
    if not all(matches) and (cause := old.other_streams(job)):
        log.warning(cause)
    return pd.DataFrame({"file": names, "matches": matches, "line": pd.array(lines, "Int64")})


def _same_faults(old: Path, new: Path, record: Record) -> bool:
    """Whether the files differ only in causes, which quote Python and so vary with it."""
    if not (old.is_file() and new.is_file()):
        return False
    if record.status != "running" and file_hash(old) != record.files[FAULTS_FILE].sha256:
        return False  # It has been edited.
    with (
        old.open(encoding="utf-8", errors="replace", newline="") as ours,
        new.open(encoding="utf-8", errors="replace", newline="") as theirs,
    ):
        rows = islice(csv.reader(ours), record.fault_rows + 1)
        pairs = zip_longest(rows, csv.reader(theirs), fillvalue=[""])
        return all(a[:4] == b[:4] for a, b in pairs)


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
