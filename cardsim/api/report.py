"""`cardsim.report`."""

import os
from pathlib import Path

from cardsim.analysis.faults_file import troubles
from cardsim.analysis.tables import write_table
from cardsim.api.highlights import highlights
from cardsim.api.load import Run, load
from cardsim.display.report.page import page
from cardsim.runs.store.folder import RATINGS, REPORT, replace_file


def report(run: Run | str | os.PathLike[str]) -> Path:
    """Writes report.html and ratings.csv into a run folder, and returns the page's path.

    The run need not be finished. No code of a user's bot or game is run.
    """
    opened = load(run)
    folder, record = opened.folder, opened.record
    shown = (opened.claims, opened.ratings, opened.figures)
    html = page(folder, record, *shown, troubles(folder, record), highlights(opened))
    write_table(folder / RATINGS, dict(opened.ratings))
    replace_file(path := folder / REPORT, html.encode(errors="replace"))
    return path
