"""A table as plain columns, and what the tables call each measure.

pandas takes longer to load than a usual run takes to play, so a table becomes a DataFrame only when
somebody asks for one.
"""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from cardsim.runs.settings import MeasureName

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

type Table = dict[str, NDArray[Any]]

# The measure, and the two ends of its interval.
COLUMNS: dict[MeasureName, tuple[str, str, str]] = {
    "wins": ("win_rate", "ci_low", "ci_high"),
    "score": ("mean_score", "score_ci_low", "score_ci_high"),
    "margin": ("mean_margin", "margin_ci_low", "margin_ci_high"),
}


def chosen(table: Table, rows: Any) -> Table:
    """Some rows, by a mask, a slice or their numbers."""
    return {name: column[rows] for name, column in table.items()}


def rows_of(table: Table) -> list[Any]:
    """Each row, with its cells as attributes."""
    rows = zip(*(column.tolist() for column in table.values()), strict=True)
    return [SimpleNamespace(**dict(zip(table, row, strict=True))) for row in rows]


def frame(table: Table) -> pd.DataFrame:
    """The table for a user."""
    import pandas as pd

    return pd.DataFrame(table)
