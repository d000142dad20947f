"""Luce ratings: each side wins with a chance in proportion to its entrant's strength.

The fit takes several passes, and among many entrants hardly two tables are alike, so nothing can
be summed in advance. The tables wait in a scratch file, which is far quicker to read than CSV.
"""

import math
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cardsim.analysis.duel import FIRST_LOOK
from cardsim.analysis.intervals import ALPHA, Floats, Level, interval_alpha, t_squared, z_for
from cardsim.analysis.looks import boundary
from cardsim.analysis.results import Results, by_side, shares
from cardsim.runs.job import Job

AVERAGE = 1500
ELO = 400 / math.log(10)  # Rating points for one unit of log strength.

# Each entrant is credited with this much of a win, and of a loss, against a middling opponent.
_PRIOR = 0.5
_LONGEST_STEP = 1.5  # Up to this length, a Newton step cannot lower the likelihood.
_TOLERANCE = 1e-5  # The fit ends within this many standard errors of the best.
_MOST_STEPS = 200  # Far more than a fit takes. In a vast run, rounding could keep it from ending.
_MOST_CELLS = 1_000_000  # Of deals by entrants at one time.


class Ratings:
    """Collects games and fits ratings to them. `scratch` is an empty binary file."""

    def __init__(self, job: Job, scratch: IO[bytes]) -> None:
        self._job = job
        self._size = len(job.entrants)
        self._games_per_deal = int(job.schedule().games_per_deal)
        self._sides = job.settings.size.sides
        self._tables_per_deal = self._games_per_deal // self._sides
        self._scratch = scratch
        self._blocks = 0
        self._seats, self._wins = np.zeros((2, self._size))

    def add(self, deals: Results) -> None:
        """Adds whole deals. Only the last of a run may be unfinished."""
        step = self._games_per_deal * max(1, _MOST_CELLS // self._size)
        for start in range(0, len(deals), step):
            self._store(by_side(deals[start : start + step], self._sides))

    def table(self, level: Level | None = None) -> pd.DataFrame:
        """The contents of ratings.csv, best first. An entrant that never played has no rating."""
        entrants, seated = self._job.entrants, self._seats > 0
        rating, reach = np.full((2, self._size), np.nan)
        if seated.any():
            field = seated & [each.opponent == self._job.is_gauntlet for each in entrants]
            rating, reach = np.where(seated, self._estimate(field, interval_alpha(level)), np.nan)
        table = pd.DataFrame(
            {
                "strategy": self._job.labels,
                "games": self._seats.astype(np.int64),
                "rating": rating,
                "ci_low": rating - reach,
                "ci_high": rating + reach,
            }
        )[[not each.opponent for each in entrants]].round(1)
        rank = table["rating"].rank(method="min", ascending=False, na_option="bottom")
        table.insert(0, "rank", rank.astype(np.int64))
        return table.sort_values("rank", kind="stable", ignore_index=True)

    def _store(self, deals: Results) -> None:
        """Sums the rotations of each table, which all seat the same entrants."""
        games, sides = deals.shape
        deal, place = np.divmod(np.arange(games), self._games_per_deal)
        table = deal * self._tables_per_deal + place % self._tables_per_deal
        entrant, share = deals["entrant"], shares(deals)
        order = np.argsort(entrant, axis=1, kind="stable")
        who = np.take_along_axis(entrant, order, 1)[place < self._tables_per_deal]
        cell = table[:, None] * sides + np.arange(sides)
        won = np.bincount(cell.ravel(), np.take_along_axis(share, order, 1).ravel())
        for array in (who, won.reshape(-1, sides)):
            np.save(self._scratch, np.ascontiguousarray(array.T))
        self._blocks += 1
        self._seats += np.bincount(entrant.ravel(), minlength=self._size)
        self._wins += np.bincount(entrant.ravel(), share.ravel(), self._size)

    def _tables(self, strength: Floats) -> Iterator[tuple[NDArray[Any], Floats, Floats]]:
        """Blocks with a column for each table: who sat there, what each won, and their chances."""
        self._scratch.seek(0)
        for _ in range(self._blocks):
            who, won = np.load(self._scratch).astype(np.intp), np.load(self._scratch)
            weights = np.exp(strength)[who]
            yield who, won, weights / weights.sum(axis=0)

    def _estimate(self, field: NDArray[np.bool_], alpha: float) -> Floats:
        """Each rating, and how far its interval reaches on either side."""
        strength, information = self._fit()
        # Averaging strengths, not ratings, keeps a bot that never wins from blurring all the rest.
        weights = np.exp(strength) * field
        rating = AVERAGE + ELO * (strength - math.log(weights[field].mean()))
        inverse = np.linalg.inv(information)
        influence = inverse - weights @ inverse / weights.sum()
        scatter, deals = self._scatter(strength)
        freedom = np.maximum(deals - 1, 1)
        variance = (influence @ scatter * influence).sum(axis=1) * (freedom + 1) / freedom
        stops_early = self._job.settings.margin is not None
        z = boundary(ALPHA, deals.max() / FIRST_LOOK) if stops_early else z_for(alpha)
        return np.array([rating, ELO * np.sqrt(np.maximum(variance, 0) * t_squared(freedom, z))])

    def _fit(self) -> tuple[Floats, Floats]:
        """The likeliest log strengths by Newton's method, and the information about them."""
        strength = np.log((self._sides * self._wins + 1) / (self._seats + 1))
        for _ in range(_MOST_STEPS):
            slope, information = self._derivatives(strength)
            step = np.linalg.solve(information, slope)
            if slope @ step < _TOLERANCE**2:
                break
            strength += step * min(1, _LONGEST_STEP / np.ptp([0, *step]))
        return strength, information

    def _derivatives(self, strength: Floats) -> tuple[Floats, Floats]:
        size = self._size
        even = 1 / (1 + np.exp(-strength))
        slope, links = _PRIOR * (1 - 2 * even), np.zeros(size * size)
        for who, won, chance in self._tables(strength):
            expected = chance * won.sum(axis=0)  # A game that nobody won counts for nothing.
            slope += np.bincount(who.ravel(), (won - expected).ravel(), size)
            a, b = np.triu_indices(len(who), 1)
            np.add.at(links, (who[a] * size + who[b]).ravel(), (expected[a] * chance[b]).ravel())
        pairs = links.reshape(size, size) + links.reshape(size, size).T
        return slope, np.diag(pairs.sum(axis=1) + 2 * _PRIOR * even * (1 - even)) - pairs

    def _scatter(self, strength: Floats) -> tuple[Floats, Floats]:
        """How wins strayed from the model deal by deal, and how many deals each entrant had."""
        size = self._size
        # The prior's share keeps an interval open where every deal went the same way.
        scatter, deals = _PRIOR * np.eye(size), np.zeros(size)
        for who, won, chance in self._tables(strength):
            deal = np.arange(who.shape[1]) // self._tables_per_deal
            cell, cells = (deal * size + who).ravel(), (deal[-1] + 1) * size
            surprise = np.bincount(cell, (won - chance * won.sum(axis=0)).ravel(), cells)
            by_deal = surprise.reshape(-1, size)
            scatter += by_deal.T @ by_deal
            deals += np.bincount(pd.unique(cell) % size, minlength=size)
        return scatter, deals
