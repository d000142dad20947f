"""Sums up games deal by deal, in memory that does not grow with their number."""

import copy

import numpy as np

from cardsim.analysis.covariance import CrossSums
from cardsim.analysis.intervals import Floats, RateSums
from cardsim.analysis.measures import measures_of
from cardsim.analysis.results import Results, WholeDeals, by_position, by_side, flagged, totals
from cardsim.runs.job import Job
from cardsim.runs.play.rows import FORFEITED

_MOST_PAIRS = 500_000  # At one time, which bounds memory in a gauntlet of many entrants.
_MOST_SEATS = 16_000  # At one time. Larger arrays cost more in fresh memory than in arithmetic.


class Tally:
    """The sums behind summary.csv, seats.csv and head_to_head.csv, and the ranking's marks."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.size = size = len(job.entrants)
        self._sides = sides = job.settings.size.sides
        self._games_per_deal = job.schedule().games_per_deal
        self._deals = WholeDeals(self._games_per_deal, job.settings.players)
        self._ranked = np.array([entrant.ranked for entrant in job.entrants])
        # The most ranked entrants that can share a deal.
        self._width = len(job.ranked) if job.is_gauntlet else min(sides, len(job.ranked))
        self._columns = np.triu_indices(self._width, 1)
        self.measures = measures_of(job.settings)
        self.by = self.measures[job.settings.measure]
        self.means = {name: RateSums(size) for name in self.measures}
        self.positions = {n: RateSums(sides) for n in self.measures if n in ("wins", self.by.name)}
        # The sums from here on are of the measure that ranks.
        self.entrants = self.means[self.by.name]
        # For a < b, number a * size + b has a's lead over b, moved from -1..1 to 0..1.
        self.pairs = RateSums(size * size)
        # A gauntlet needs none: as all share every deal, a pair's lead is the gap between the two.
        self.cross = None if job.is_gauntlet else CrossSums(size, self.by.charges_forfeits)
        self.counts = {name: np.zeros(size) for name in ("wins", "ties", "faults")}

    def add(self, results: Results) -> None:
        """Adds the next games."""
        deals = self._deals.add(results)
        seats_a_deal = self._games_per_deal * self.job.settings.players
        step = self._games_per_deal * max(
            1, min(2 * _MOST_PAIRS // self._width**2, _MOST_SEATS // seats_a_deal)
        )
        for start in range(0, len(deals), step):
            self._add_deals(deals[start : start + step])

    def completed(self) -> Tally:
        """The tally with its unfinished deal counted too."""
        if not len(self._deals.rest):
            return self
        whole = copy.deepcopy(self, {id(self.job): self.job})
        whole._add_deals(self._deals.rest)
        return whole

    def as_rates(self) -> Tally:
        """A completed tally to read, in which `entrants`, `pairs` and `cross` are rates."""
        rates, scale = copy.copy(self), self.by.scale
        if self.by.name != "wins":
            rates.entrants = self.entrants.along(scale.line(scale.worst))
            rates.pairs = self.pairs.along(scale.line(0.5, 0.5))
            rates.cross = self.cross and self.cross.along(scale.line(scale.worst))
        return rates

    def pair(self, a: Results, b: Results) -> Results:
        """Where `pairs` has each `a[i]` and `b[i]`."""
        return np.asarray(np.minimum(a, b) * self.size + np.maximum(a, b))

    def _add_deals(self, results: Results) -> None:
        sides, count = by_side(results, self._sides), self._sides
        terms = {name: measure.terms(sides) for name, measure in self.measures.items()}
        deal = np.arange(len(sides)) // self._games_per_deal
        played = np.bincount(deal).astype(np.float64)

        for name, sums in self.positions.items():
            won = by_position(sides, terms[name], self._games_per_deal)
            places = np.tile(np.arange(count), len(played))
            sums.add(places, won.reshape(len(won), -1), played.repeat(count))

        entrant, share = sides["entrant"].ravel().astype(np.intp), terms["wins"].ravel()
        self.counts["wins"] += np.bincount(entrant, share == 1, self.size)
        self.counts["ties"] += np.bincount(entrant, (share > 0) & (share < 1), self.size)
        faulty = results["entrant"][flagged(results, FORFEITED)]
        self.counts["faults"] += np.bincount(faulty, minlength=self.size)

        # One group for each entrant in each deal, in the order of the deals.
        keys, group = np.unique(deal.repeat(count) * self.size + entrant, return_inverse=True)
        group_deal, who = np.divmod(keys, self.size)
        seats = np.bincount(group).astype(np.float64)
        total = {name: totals(group, layers) for name, layers in terms.items()}
        for name, sums in self.means.items():
            sums.add(who, total[name], seats)
        ranked = np.flatnonzero(self._ranked[who])
        won = total[self.by.name].take(ranked, 1)
        self._add_pairs(group_deal[ranked], who[ranked], won, seats[ranked], played)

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
        lead = (rate.take(left, 1) - rate.take(right, 1)) * np.sign(b - a)
        lead[0] += 1
        if self.job.is_gauntlet:
            played = np.ceil(played / self._width)  # Each entrant had its own tables.
        games = played[deal][left]
        self.pairs.add(self.pair(a, b), lead / 2 * games, games)
        if self.cross:
            figures = np.array([*won, seats])
            self.cross.add(a, b, figures.take(left, 1), figures.take(right, 1))
