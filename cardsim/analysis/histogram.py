"""How often each entrant made each score, in memory that does not grow with their range."""

import numpy as np
import pandas as pd

from cardsim.analysis.results import Results

_MOST_BINS = 1024


class Histogram:
    """Counts in bins one point wide, which double in width whenever there would be too many."""

    def __init__(self, labels: list[str]) -> None:
        self._labels = labels
        self._shift = 0  # A score's bin is the score shifted right by this much.
        self._first = 0
        self._counts = np.zeros((0, len(labels)), np.int64)

    def add(self, sides: Results) -> None:
        """Adds at least one game."""
        new = sides["score"].astype(np.int64) >> self._shift
        old = self._first + np.arange(len(self._counts))
        first, last = int(old.min(initial=new.min())), int(old.max(initial=new.max()))
        shift = 0
        while (last >> shift) - (first >> shift) >= _MOST_BINS:
            shift += 1
        first, last, size = first >> shift, last >> shift, len(self._labels)
        cells = ((new >> shift) - first) * size + sides["entrant"]
        counts = np.bincount(cells.ravel(), minlength=(last - first + 1) * size).reshape(-1, size)
        np.add.at(counts, (old >> shift) - first, self._counts)
        self._shift, self._first, self._counts = self._shift + shift, first, counts

    def table(self) -> pd.DataFrame:
        """A column for each entrant, and a row for each bin, under its lowest score."""
        starts = (self._first + np.arange(len(self._counts))) << self._shift
        return pd.DataFrame(self._counts, starts, self._labels)
