"""One pass over games.csv, for all that the report shows."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cardsim.analysis.claims import Claims
from cardsim.analysis.games_file import read_games
from cardsim.analysis.ratings import Ratings
from cardsim.analysis.results import SEAT, WholeDeals, shares
from cardsim.analysis.sums import Sums
from cardsim.runs.store.record import Record

_SCORES = np.iinfo(SEAT["score"]).max + 1
_MOST_MARKS = 120


class Survey(NamedTuple):
    """The claims, the ratings, and two tables with a column for each entrant."""

    claims: Claims
    ratings: pd.DataFrame
    scores: pd.DataFrame  # How often each score was made.
    trend: pd.DataFrame  # The win rate so far, by the number of games that the run had played.


def survey(folder: Path, record: Record) -> Survey:
    """Reads the run's games, in memory that does not grow with their number."""
    job, size = record.job, len(record.job.entrants)
    games_per_deal = job.schedule().games_per_deal
    marks = _marks(record.games_played, games_per_deal)
    scores = np.zeros((_SCORES, size), np.int64)
    wins, seats = np.zeros((2, len(marks), size))
    with tempfile.TemporaryFile() as scratch:
        sums, ratings, count = Sums(record), Ratings(job, scratch), 0
        regroup = WholeDeals(games_per_deal, job.settings.players).regroup
        for deals in regroup(read_games(folder, record)):
            sums.add(deals)
            ratings.add(deals)
            stretch = np.searchsorted(marks, count + np.arange(len(deals)), side="right")[:, None]
            _count(scores, deals["score"], deals["entrant"], 1)
            _count(wins, stretch, deals["entrant"], shares(deals).ravel())
            _count(seats, stretch, deals["entrant"], 1.0)
            count += len(deals)
        rated = ratings.table()
    won, played = (pd.DataFrame(each.cumsum(axis=0), marks, job.labels) for each in (wins, seats))
    return Survey(sums.claims(), rated, pd.DataFrame(scores, columns=job.labels), won / played)


def _marks(games: int, games_per_deal: int) -> NDArray[np.int64]:
    """Where to note the win rates: after whole deals, evenly on a log scale, and at the end."""
    deals = np.geomspace(1, games // games_per_deal + 1, _MOST_MARKS).round().astype(np.int64)
    return np.unique(np.minimum(deals * games_per_deal, games))


def _count(grid: NDArray[Any], row: NDArray[Any], column: NDArray[Any], amount: Any) -> None:
    np.add.at(grid.ravel(), (row.astype(np.intp) * grid.shape[1] + column).ravel(), amount)
