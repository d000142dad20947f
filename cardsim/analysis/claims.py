"""What the terminal and the report may say about a run, given how its size was chosen."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cardsim.analysis.looks import level
from cardsim.analysis.marks import Steps, clear_steps
from cardsim.analysis.measures import Measure
from cardsim.analysis.tally import Tally
from cardsim.runs.store.record import Record


class Claims(NamedTuple):
    """A run's tables as they are shown, and what follows from them."""

    summary: pd.DataFrame
    seats: pd.DataFrame
    head_to_head: pd.DataFrame
    close: set[str]  # The strategies that are not shown to be better than the next.
    clear_winner: bool  # Whether the first is shown to be better than every other.
    upsets: pd.DataFrame  # The rows of head_to_head in which the lower beats the higher.


def make_claims(record: Record, tally: Tally, tables: dict[str, pd.DataFrame]) -> Claims:
    """The claims for a tally and its tables. These must allow for how its size was chosen."""
    tally = tally.completed().as_rates()
    summary, head_to_head = tables["summary"], tables["head_to_head"]
    played = summary["strategy"][summary["games"] > 0]
    best_first = _places(record.job.labels, played)
    if record.job.settings.margin is not None:
        decided = (head_to_head["verdict"].head(1) == "better").to_numpy()
        steps = Steps(decided, decided)
    else:
        steps = clear_steps(tally, best_first, partial(level, record))
    close = set(played.to_numpy()[:-1][~(steps.above_next | _far_apart(summary, tally.by))])
    winner, upsets = bool(steps.above_rest[:1].any()), _upsets(played, head_to_head)
    return Claims(summary, tables["seats"], head_to_head, close, winner, upsets)


def _far_apart(summary: pd.DataFrame, by: Measure) -> NDArray[np.bool_]:
    """Where either interval would fit in the gap to the next. On a few deals a test may miss it."""
    ends = summary.loc[summary["games"] > 0, [*by.columns[1:]]].to_numpy()
    low, high = np.sort(ends * np.sign(by.scale.span), axis=1).T
    width = high - low
    return np.asarray(low[:-1] - high[1:] > np.maximum(width[:-1], width[1:]))


def _upsets(played: pd.Series[str], head_to_head: pd.DataFrame) -> pd.DataFrame:
    """Those of the highest losers come first, as they matter most."""
    wins = head_to_head[head_to_head["verdict"] == "better"]
    winner, loser = (_places(played, wins[side]) for side in ("strategy", "opponent"))
    order = np.lexsort((winner, loser))
    return wins.iloc[order[(winner > loser)[order]]]


def _places(among: Any, labels: pd.Series[str]) -> NDArray[Any]:
    return np.asarray(pd.Index(among).get_indexer(pd.Index(labels)))
