"""Fills in report.html."""

import base64
import math
from pathlib import Path

import pandas as pd

from cardsim.about import VERSION
from cardsim.analysis.claims import Claims
from cardsim.analysis.faults_file import Trouble
from cardsim.analysis.ratings import AVERAGE
from cardsim.analysis.telling import Pick
from cardsim.commands import command
from cardsim.display import notes
from cardsim.display.ranking import heading
from cardsim.display.report import charts, findings
from cardsim.display.report.chart import Chart
from cardsim.display.templates import templates
from cardsim.display.verdict import example_sentences
from cardsim.display.watch import Film, Pair, embed, script_source
from cardsim.display.wording import wording
from cardsim.runs.store.record import Record


def page(
    folder: Path,
    record: Record,
    claims: Claims,
    ratings: pd.DataFrame,
    figures: dict[str, Chart],
    troubles: list[Trouble],
    highlights: list[tuple[Pick, Film | Pair | None]],
) -> str:
    """The whole page, which needs no other file."""
    loader = templates()
    loader.filters["shown"] = _shown
    words = wording(record.settings)
    rated = ratings[["strategy", "rating", "ci_high"]]
    rows = claims.summary.merge(rated, how="left", on="strategy", suffixes=("", "_rating"))
    examples = record.comparison["examples"] if record.comparison else []
    return loader.get_template("report/page.html.jinja").render(
        record=record,
        settings=record.job.settings,
        words=words,
        folder=folder,
        heading=heading(record),
        headline=findings.headline(record, claims),
        seat_advantage=findings.seat_advantage(claims.seats, words),
        rows=list(rows.itertuples()),
        played=int((claims.summary["games"] > 0).sum()),
        close=claims.close,
        legend=[
            *notes.forfeits(claims, words),
            *notes.legend(claims, words),
            *notes.copies(record),
        ],
        upsets=notes.upsets(claims, words),
        looks=notes.looks(record),
        pictures={name: _data_address(chart) for name, chart in figures.items()},
        troubles=troubles,
        highlights=highlights,
        examples={(e["game"], e["game"] + 1): example_sentences(record, e) for e in examples},
        player=embed([shown for _, shown in highlights if shown]),
        script_source=script_source(),
        think_time={label: notes.duration(each) for label, each in record.think_time.items()},
        charts=charts,
        command=command,
        average=AVERAGE,
        version=VERSION,
    )


def _shown(number: float, form: str = ",") -> str:
    return "-" if math.isnan(number) else format(number, form)


def _data_address(chart: Chart) -> str:
    """As an image, and not as part of the page, no text in a chart can ever act as markup."""
    return "data:image/svg+xml;base64," + base64.b64encode(chart.svg().encode()).decode()
