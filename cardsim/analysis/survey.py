"""One pass over games.csv, for all that the report shows."""

import tempfile
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cardsim.analysis.claims import Claims
from cardsim.analysis.histogram import Histogram
from cardsim.analysis.looks import widening
from cardsim.analysis.measures import Measure
from cardsim.analysis.ratings import Ratings
from cardsim.analysis.results import Results, WholeDeals, by_side
from cardsim.analysis.sums import Sums
from cardsim.runs.store.record import Record

_MOST_MARKS = 120


class Survey(NamedTuple):
    """The claims, the ratings, and two tables with a column for each entrant."""

    claims: Claims
    ratings: pd.DataFrame
    scores: pd.DataFrame  # How often each score was made, in bins if their range is wide.
    trend: pd.DataFrame  # The run's measure so far, by the number of games that the run had played.


def survey(games: Iterable[Results], record: Record) -> Survey:
    """Reads the run's games, in memory that does not grow with their number."""
    job, size = record.job, len(record.job.entrants)
    games_per_deal = job.schedule().games_per_deal
    marks = _marks(record.games_played, games_per_deal)
    scores, by = Histogram(job.labels), Measure(job.settings.measure, job.settings)
    seats, won, forfeits = np.zeros((3, len(marks), size))
    with tempfile.TemporaryFile() as scratch:
        sums, ratings, count = Sums(record), Ratings(job, scratch), 0
        regroup = WholeDeals(games_per_deal, job.settings.players).regroup
        for deals in regroup(games):
            sums.add(deals)
            ratings.add(deals)
            stretch = np.searchsorted(marks, count + np.arange(len(deals)), side="right")[:, None]
            sides = by_side(deals, job.settings.size.sides)
            scores.add(sides)
            for grid, layer in zip((won, forfeits), by.terms(sides), strict=False):
                _count(grid, stretch, sides["entrant"], layer.ravel())
            _count(seats, stretch, sides["entrant"], 1.0)
            count += len(deals)
        rated = ratings.table(widening(record))
    won += by.scale.worst * forfeits
    total, played = (pd.DataFrame(each.cumsum(axis=0), marks, job.labels) for each in (won, seats))
    return Survey(sums.claims(), rated, scores.table(), total / played)


def _marks(games: int, games_per_deal: int) -> NDArray[np.int64]:
    """Where to note the means: after whole deals, evenly on a log scale, and at the end."""
    deals = np.geomspace(1, games // games_per_deal + 1, _MOST_MARKS).round().astype(np.int64)
    return np.unique(np.minimum(deals * games_per_deal, games))


def _count(grid: NDArray[Any], row: NDArray[Any], column: NDArray[Any], amount: Any) -> None:
    np.add.at(grid.ravel(), (row.astype(np.intp) * grid.shape[1] + column).ravel(), amount)
