"""Sums up games deal by deal, in memory that does not grow with their number."""

import copy

import numpy as np
import pandas as pd

from cardsim.analysis.intervals import Floats, RateSums
from cardsim.analysis.results import Results, WholeDeals, flagged, shares
from cardsim.runs.job import Job
from cardsim.runs.play.rows import FIRST, FORFEITED

_MOST_PAIRS = 500_000  # At one time, which bounds memory in a gauntlet of many entrants.
_MOST_SEATS = 16_000  # At one time. Larger arrays cost more in fresh memory than in arithmetic.


class Tally:
    """The sums behind summary.csv, seats.csv and head_to_head.csv."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.size = size = len(job.entrants)
        players = job.settings.players
        self._games_per_deal = job.schedule().games_per_deal
        self._deals = WholeDeals(self._games_per_deal, players)
        self._ranked = np.array([entrant.ranked for entrant in job.entrants])
        # The most ranked entrants that can share a deal.
        self._width = len(job.ranked) if job.is_gauntlet else min(players, len(job.ranked))
        self.entrants = RateSums(size)
        self.positions = RateSums(players)
        # For a < b, number a * size + b has a's lead over b, moved from -1..1 to 0..1.
        self.pairs = RateSums(size * size)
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

    def _add_deals(self, results: Results) -> None:
        games, players = results.shape
        share = shares(results)
        deal = np.arange(games) // self._games_per_deal
        deals = deal[-1] + 1
        played = np.bincount(deal).astype(np.float64)

        first = np.flatnonzero(flagged(results, FIRST)) % players
        position = (np.arange(players) - first[:, None]) % players
        by_position = np.bincount((deal[:, None] * players + position).ravel(), share.ravel())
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
        self._add_pairs(group_deal[ranked], who[ranked], (total / seats)[ranked], played)

    def _add_pairs(self, deal: Results, who: Results, rate: Floats, played: Floats) -> None:
        """Lays each deal's entrants out in a row, and compares every two columns."""
        column = np.arange(len(deal)) - np.searchsorted(deal, np.arange(len(played)))[deal]
        entrants = np.full((len(played), self._width), -1)
        rates = np.zeros(entrants.shape)
        entrants[deal, column], rates[deal, column] = who, rate
        left, right = np.triu_indices(self._width, 1)
        met = entrants[:, right] >= 0
        a, b = entrants[:, left][met], entrants[:, right][met]
        lead = (rates[:, left] - rates[:, right])[met] * np.sign(b - a)
        games = np.broadcast_to(played[:, None], met.shape)[met]
        if self.job.is_gauntlet:
            games = np.ceil(games / self._width)  # Each entrant had its own tables.
        self.pairs.add(
            np.minimum(a, b) * self.size + np.maximum(a, b), (1 + lead) / 2 * games, games
        )
