"""What the terminal and the report may say about a run, given how its size was chosen."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.columns import Table, chosen, frame
from cardsim.analysis.looks import level
from cardsim.analysis.marks import Steps, clear_steps
from cardsim.analysis.measures import Measure
from cardsim.analysis.results import Results
from cardsim.analysis.tables import places
from cardsim.analysis.tally import Tally
from cardsim.analysis.telling import Pick, telling_games
from cardsim.runs.store.record import Record

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Claims:
    """A run's tables as they are shown, and what follows from them."""

    tables: dict[str, Table]  # Each is also a DataFrame, by the same name.
    close: set[str]  # The strategies that are not shown to be better than the next.
    clear_winner: bool  # Whether the first is shown to be better than every other.
    telling: list[Pick]  # The games that are most worth watching.

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each strategy, best first."""
        return frame(self.tables["summary"])

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row for each position after the first player."""
        return frame(self.tables["seats"])

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """A row for each ordered pair that met."""
        return frame(self.tables["head_to_head"])

    @cached_property
    def upsets(self) -> pd.DataFrame:
        """The rows of head_to_head in which the lower beats the higher."""
        return frame(self.tables["upsets"])


def make_claims(record: Record, tally: Tally, tables: dict[str, Table], opening: Results) -> Claims:
    """The claims for a tally, its tables and its first games.

    The tables must allow for how its size was chosen.
    """
    tally = tally.completed().as_rates()
    played = chosen(tables["summary"], tables["summary"]["games"] > 0)
    best_first = places(record.job.labels, played["strategy"])
    if record.job.settings.margin is not None:
        decided = tables["head_to_head"]["verdict"][:1] == "better"
        steps = Steps(decided, decided)
    else:
        steps = clear_steps(tally, best_first, partial(level, record))
    return Claims(
        tables | {"upsets": _upsets(played, tables["head_to_head"])},
        set(played["strategy"][:-1][~(steps.above_next | _far_apart(played, tally.by))]),
        bool(steps.above_rest[:1].any()),
        telling_games(record, opening, best_first.tolist()),
    )


def _far_apart(played: Table, by: Measure) -> NDArray[np.bool_]:
    """Where either interval would fit in the gap to the next. On a few deals a test may miss it."""
    ends = np.column_stack([played[name] for name in by.columns[1:]])
    low, high = np.sort(ends * np.sign(by.scale.span), axis=1).T
    width = high - low
    return np.asarray(low[:-1] - high[1:] > np.maximum(width[:-1], width[1:]))


def _upsets(played: Table, head_to_head: Table) -> Table:
    """Those of the highest losers come first, as they matter most."""
    wins = chosen(head_to_head, head_to_head["verdict"] == "better")
    winner, loser = (places(played["strategy"], wins[side]) for side in ("strategy", "opponent"))
    order = np.lexsort((winner, loser))
    return chosen(wins, order[(winner > loser)[order]])
