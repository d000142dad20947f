"""What a run is to play."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.runs.play.seating import Gauntlet, Schedule
from cardsim.runs.settings import DEFAULT_MOVE_TIME, Settings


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
