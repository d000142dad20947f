"""The messages between a run and its workers."""

from typing import NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.core.moves import Turn
from cardsim.core.position import Position
from cardsim.runs.faults import Fault, Rulings
from cardsim.runs.play.seating import Gauntlet, Schedule
from cardsim.runs.settings import DEFAULT_MOVE_TIME, Settings


class Job(NamedTuple):
    """All that is needed to play any game of a run."""

    settings: Settings
    entrants: list[Entrant]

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
    def is_watched(self) -> bool:
        """Whether decisions are timed. Shipped bots always finish, so alone they need not be."""
        return not self.all_ours or self.settings.move_time != DEFAULT_MOVE_TIME

    def schedule(self) -> Schedule:
        """Who sits where."""
        seed, players = self.settings.seed, self.settings.players
        entries = [n for n, each in enumerate(self.entrants) for _ in range(each.entries)]
        if not self.is_gauntlet:
            return Schedule(seed, players, entries)
        return Gauntlet(
            seed, players, self.ranked, [n for n in entries if self.entrants[n].opponent]
        )


class Chunk(NamedTuple):
    """A request to play the games from `start` up to `stop`."""

    start: int
    stop: int
    rulings: Rulings


class Witness(NamedTuple):
    """The moves of one game, kept to check that it plays the same again."""

    game: int
    history: list[Turn]


class Batch(NamedTuple):
    """Finished games. It stops short of its chunk at a fault, or when it has taken long enough."""

    start: int
    stop: int
    lines: bytes
    packed: bytes
    faults: list[Fault]  # Those that were forfeited.
    stopped_by: Fault | None
    witnesses: dict[int, Witness]  # The last game of each entrant.
    seconds: float


class Transcript(NamedTuple):
    """One game in full."""

    game: int
    seats: list[int]
    start: Position
    end: Position
    winners: list[int]
    faults: list[Fault]
    line: bytes  # As in games.csv.
