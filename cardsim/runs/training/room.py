"""The tables of an environment, with the bots that sit at them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardsim.errors import UsageError
from cardsim.runs.job import Job
from cardsim.runs.settings import bounded, fresh_seed
from cardsim.runs.training import tables as loop
from cardsim.runs.training.opponents import Opponents
from cardsim.runs.training.tables import Rows, Table

NO_GAME = "No game is in progress. Call reset() first."
_MOST_SKIPPED = 1_000


class Room:
    """Between calls, each table's game is over or waits for the learner. A table has a `place`."""

    def __init__(self, job: Job, count: int) -> None:
        self.settings = job.settings
        self.encoding = job.settings.rules.encoding(job.settings.size)
        self.tables: list[Table] = []  # Empty until they have begun, and after an error.
        self._job, self._count = job, count
        self._rows: Rows | None = None  # Begun by a step, for the `observe` that follows it.
        self._opponents: Opponents | None = Opponents(job, count)

    def begin(self, places: Iterable[int], seeds: Sequence[int | None] | None = None) -> None:
        """Starts new games. A table with a seed goes back to the first of that seed's."""
        places = list(places)
        if not self.tables and len(places) < self._count:
            raise UsageError("No game has begun. Reset every environment first.")
        is_replay = self.tables and seeds and None not in seeds and len(places) == self._count
        if is_replay and any(entrant.remote for entrant in self._job.entrants):
            self.close()  # A process that has met these deals could know the hidden cards.
        opponents = self._opponents = self._opponents or Opponents(self._job, self._count)
        tables = self.tables.copy()
        for place in places if seeds or not tables else ():
            seed = seeds[place] if seeds else None
            if seed is not None or not self.tables:
                seed = fresh_seed(secret=True) if seed is None else bounded("seed", seed, 0, 2**128)
                table = Table(self.settings, seed, opponents.entries, opponents.marks)
                tables[place : place + 1] = [table]
        self.tables = tables
        self._playing(opponents, lambda: self._begin(opponents, places))

    def _begin(self, opponents: Opponents, places: list[int]) -> None:
        """An episode needs a step, so a game in which the learner has no choice is passed over."""
        for _ in range(_MOST_SKIPPED):
            for place in places:
                self.tables[place].prepare()
                if opponents.entries:
                    opponents.seat(place)
                self.tables[place].start()
            if not (places := opponents.ask_models(places, self.encoding)):
                return
        raise UsageError(
            f"The learner had no choice to make in {_MOST_SKIPPED:,} games of "
            f"{self.settings.table}. Give it more cards, or other rules."
        )

    def step(self, actions: list[Any], observing: bool) -> list[int]:
        """Takes an action at each table, and returns the places whose games then end.

        If any is not legal, none is taken. With `observing`, a call to `observe` must follow.
        """
        opponents = self._opponents
        if not self.tables or opponents is None:
            raise UsageError(NO_GAME)
        moves = loop.numbers_of(self.tables, self.encoding, actions)
        if (place := len(moves)) < self._count:
            view: Any = self.tables[place].view()
            where = f"In environment {place}: " if self._count > 1 else ""
            raise UsageError(where + self.encoding.refusal(view, actions[place]))
        announce = None if opponents.marks is None else opponents.announce
        # Watched bots are silenced, and so would be the warnings of a user's game's encoding.
        self._rows = Rows(self.encoding, self._count) if observing and not announce else None

        def play() -> list[int]:
            stopped = loop.make_moves(self.tables, moves, announce, self._rows)
            return opponents.ask_models(stopped, self.encoding)

        return self._playing(opponents, play)

    def _playing[T](self, opponents: Opponents, task: Callable[[], T]) -> T:
        try:
            return opponents.watched(self.tables, task)
        except BaseException:  # It has left games half played.
            self.close()
            raise

    def observe(self) -> tuple[Any, Any, bytearray]:
        """New arrays of observations and masks, and a signed byte for each seat to move."""
        rows, self._rows = self._rows or Rows(self.encoding, self._count), None
        rows.complete(self.tables)
        return *self.encoding.arrays(rows.observations, rows.masks), rows.seats

    def close(self) -> None:
        """Ends the games, and the bots' processes. `begin` starts them again."""
        opponents, self._opponents, self.tables = self._opponents, None, []
        self._rows = None
        if opponents is not None:
            opponents.close()
