"""What a run is to play."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.bots.shipped import SEARCHERS
from cardsim.runs.play.seating import Gauntlet, Schedule
from cardsim.runs.settings import DEFAULT_MOVE_TIME, Settings

MOST_IN_FLIGHT = 1024
MOST_PROCESSES_IN_FLIGHT = 8  # Of different models. A flight needs them all at once.


class Job(NamedTuple):
    """All that is needed to play any game of a run."""

    settings: Settings
    entrants: list[Entrant]

    @property
    def opponent_names(self) -> list[str]:
        """The opponents' labels, less what tells one from an entrant of the same name."""
        return [each.label.removesuffix(" (opponent)") for each in self.entrants if each.opponent]

    @property
    def is_gauntlet(self) -> bool:
        """Whether each entrant faces fixed opponents, and not the other entrants."""
        return any(entrant.opponent for entrant in self.entrants)

    @property
    def ranked(self) -> list[int]:
        """The numbers of the entrants that play for a place."""
        return [number for number, entrant in enumerate(self.entrants) if entrant.ranked]

    @property
    def labels(self) -> list[str]:
        """Each entrant's label."""
        return [entrant.label for entrant in self.entrants]

    @property
    def ranked_labels(self) -> list[str]:
        """The labels of those that play for a place: in a comparison, A and then B."""
        return [entrant.label for entrant in self.entrants if entrant.ranked]

    @property
    def total_games(self) -> int:
        """How many games the whole run has."""
        return self.settings.games * (len(self.ranked) if self.is_gauntlet else 1)

    @property
    def all_ours(self) -> bool:
        """Whether every bot is a shipped one."""
        return all(entrant.ours for entrant in self.entrants)

    @property
    def is_all_shipped(self) -> bool:
        """Whether the game is a shipped one too, so that playing runs no code of a user's."""
        return self.all_ours and not self.settings.own_game

    @property
    def has_policies(self) -> bool:
        """Whether any bot is a PolicyPlayer."""
        return any(entrant.batch_size for entrant in self.entrants)

    @property
    def models_that_meet(self) -> list[int]:
        """The numbers of the PolicyPlayers that may be drawn for any table."""
        return [n for n in self._drawn if self.entrants[n].batch_size]

    @property
    def _drawn(self) -> list[int]:
        is_gauntlet = self.is_gauntlet
        return [n for n, e in enumerate(self.entrants) if e.entries and e.opponent == is_gauntlet]

    @property
    def has_batches(self) -> bool:
        """Whether models get more rows than one.

        With bots that search, that would save little, and a replay would take a hundred times as
        long. A flight of many isolated models would not fit in memory.
        """
        entrants = self.entrants
        searches = any(each.ours and each.source in SEARCHERS for each in entrants)
        isolated = sum(entrants[number].is_kept_to_a_seat for number in self.models_that_meet)
        return not ((searches or isolated > MOST_PROCESSES_IN_FLIGHT) and self._has_flights)

    @property
    def _has_flights(self) -> bool:
        return any(entrant.flights for entrant in self.entrants)

    @property
    def flight(self) -> int:
        """How many deals a flight has: about enough to fill each model's batches.

        Run folders rely on this number, as they do on the deals.
        """
        if not (self._has_flights and self.has_batches):
            return 1
        tables = sum(self.entrants[n].entries for n in self._drawn) // self.settings.size.sides
        widest = max(entrant.batch_size for entrant in self.entrants)
        rounds = max(len(self.models_that_meet) + self.is_gauntlet, tables)
        return min(widest * rounds, MOST_IN_FLIGHT) if widest > 1 else 1

    def whole_flights(self, games: range) -> range:
        """The range, stretched at both ends to the games that are in flight with its own."""
        if (deals := self.flight) == 1 or not games:
            return games
        span = deals * self.schedule().games_per_deal
        first = games.start - games.start % span + games.start % games.step
        return range(first, games[-1] - games[-1] % span + span, games.step)

    def flight_of(self, game: int) -> range:
        """The games of all the deals that are in flight with a game's."""
        return self.whole_flights(range(game, game + 1))

    @property
    def is_watched(self) -> bool:
        """Whether decisions are timed. Shipped bots always finish a shipped game."""
        return not self.is_all_shipped or self.settings.move_time != DEFAULT_MOVE_TIME

    @property
    def sharing(self) -> list[int]:
        """The numbers of the users' bots that play in the process of the engine."""
        return [number for number, each in enumerate(self.entrants) if each.shares_a_process]

    def may_be_harmed(self, entrant: int) -> bool:
        """Whether that entrant plays in one process with a user's bot other than itself."""
        return not self.entrants[entrant].remote and any(n != entrant for n in self.sharing)

    def parted(self, numbers: Collection[int]) -> Job:
        """The job with those entrants in processes of their own."""
        entrants = [
            replace(each, apart=True) if number in numbers else each
            for number, each in enumerate(self.entrants)
        ]
        return self._replace(entrants=entrants)

    def schedule(self) -> Schedule:
        """Who sits where."""
        seed, size = self.settings.seed, self.settings.size
        entries = [n for n, each in enumerate(self.entrants) for _ in range(each.entries)]
        if not self.is_gauntlet:
            return Schedule(seed, size.sides, entries, size.team)
        opponents = [n for n in entries if self.entrants[n].opponent]
        return Gauntlet(seed, size.sides, self.ranked, opponents, size.team)
