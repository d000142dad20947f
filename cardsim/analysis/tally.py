"""Sums up games deal by deal, in memory that does not grow with their number."""

import copy

import numpy as np
import pandas as pd

from cardsim.analysis.covariance import CrossSums
from cardsim.analysis.intervals import Floats, RateSums
from cardsim.analysis.results import Results, WholeDeals, flagged, shares, shares_by_position
from cardsim.runs.job import Job
from cardsim.runs.play.rows import FORFEITED

_MOST_PAIRS = 500_000  # At one time, which bounds memory in a gauntlet of many entrants.
_MOST_SEATS = 16_000  # At one time. Larger arrays cost more in fresh memory than in arithmetic.


class Tally:
    """The sums behind summary.csv, seats.csv and head_to_head.csv, and the ranking's marks."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.size = size = len(job.entrants)
        players = job.settings.players
        self._games_per_deal = job.schedule().games_per_deal
        self._deals = WholeDeals(self._games_per_deal, players)
        self._ranked = np.array([entrant.ranked for entrant in job.entrants])
        # The most ranked entrants that can share a deal.
        self._width = len(job.ranked) if job.is_gauntlet else min(players, len(job.ranked))
        self._columns = np.triu_indices(self._width, 1)
        self.entrants = RateSums(size)
        self.positions = RateSums(players)
        # For a < b, number a * size + b has a's lead over b, moved from -1..1 to 0..1.
        self.pairs = RateSums(size * size)
        # A gauntlet needs none: as all share every deal, a pair's lead is the gap in win rate.
        self.cross = None if job.is_gauntlet else CrossSums(size)
        self.counts = {name: np.zeros(size) for name in ("wins", "ties", "score", "faults")}

    def add(self, results: Results) -> None:
        """Adds the next games."""
        deals = self._deals.add(results)
        seats_a_deal = self._games_per_deal * self.job.settings.players
        step = self._games_per_deal * max(
            1, min(2 * _MOST_PAIRS // self._width**2, _MOST_SEATS // seats_a_deal)
        )
        for start in range(0, len(deals), step):
            self._add_deals(deals[start : start + step])

    def completed(self) -> "Tally":
        """The tally with its unfinished deal counted too."""
        if not len(self._deals.rest):
            return self
        whole = copy.deepcopy(self, {id(self.job): self.job})
        whole._add_deals(self._deals.rest)
        return whole

    def pair(self, a: Results, b: Results) -> Results:
        """Where `pairs` has each `a[i]` and `b[i]`."""
        return np.asarray(np.minimum(a, b) * self.size + np.maximum(a, b))

    def _add_deals(self, results: Results) -> None:
        games, players = results.shape
        share = shares(results)
        deal = np.arange(games) // self._games_per_deal
        deals = deal[-1] + 1
        played = np.bincount(deal).astype(np.float64)

        by_position = shares_by_position(results, share, self._games_per_deal).ravel()
        self.positions.add(np.tile(np.arange(players), deals), by_position, played.repeat(players))

        entrant, won = results["entrant"].ravel().astype(np.intp), share.ravel()
        amounts = {
            "wins": won == 1,
            "ties": (won > 0) & (won < 1),
            "score": results["score"].ravel(),
            "faults": flagged(results, FORFEITED).ravel(),
        }
        for name, amount in amounts.items():
            self.counts[name] += np.bincount(entrant, amount, self.size)

        # One group for each entrant in each deal, in the order of the deals.
        group, keys = pd.factorize(deal.repeat(players) * self.size + entrant)
        group_deal, who = np.divmod(keys, self.size)
        total, seats = np.bincount(group, won), np.bincount(group).astype(np.float64)
        self.entrants.add(who, total, seats)
        ranked = self._ranked[who]
        self._add_pairs(group_deal[ranked], who[ranked], total[ranked], seats[ranked], played)

    def _add_pairs(
        self, deal: Results, who: Results, won: Floats, seats: Floats, played: Floats
    ) -> None:
        """Lays each deal's entrants out in a row, and compares every two columns."""
        column = np.arange(len(deal)) - np.searchsorted(deal, np.arange(len(played)))[deal]
        groups = np.full((len(played), self._width), -1)
        groups[deal, column] = np.arange(len(deal))
        left, right = (groups.take(side, 1).ravel() for side in self._columns)
        met = right >= 0
        left, right = left[met], right[met]
        a, b, rate = who[left], who[right], won / seats
        lead = (rate[left] - rate[right]) * np.sign(b - a)
        if self.job.is_gauntlet:
            played = np.ceil(played / self._width)  # Each entrant had its own tables.
        games = played[deal][left]
        self.pairs.add(self.pair(a, b), (1 + lead) / 2 * games, games)
        if self.cross:
            figures = np.array([won, seats])
            self.cross.add(a, b, figures.take(left, 1), figures.take(right, 1))
