"""Who sits where in each game. Any game can be worked out alone, from the seed."""

from mypy_extensions import i64

from cardsim.core.rng import Streams


class Schedule:
    """Plays each deal once for every rotation of the sides, so that each bot holds each hand.

    One entrant fills all `team` seats of a side. Without partners, each seat is a side.
    """

    def __init__(self, seed: int, sides: i64, entries: list[int], team: i64 = 1) -> None:
        self.sides = sides
        self.team = team
        self.entries = entries  # An entrant's number appears once for each time it was entered.
        self.games_per_deal = sides
        self._rings = Streams(seed, "ring")
        self._orders = Streams(seed, "order")
        self._block: i64 = -1
        self._ring: list[int] = []
        self._deal: i64 = -1
        self._table: list[int] = []

    def deal_of(self, game: i64) -> i64:
        """The deal that a game is played on."""
        return game // self.games_per_deal

    def luck_of(self, game: i64) -> i64:
        """The number of the random streams that the seats get."""
        return game

    def seats(self, game: i64) -> list[int]:
        """The entrant in each seat."""
        sides = self._sides(game)
        return sides if self.team == 1 else sides * int(self.team)

    def _sides(self, game: i64) -> list[int]:
        return rotated(self._draw(self.deal_of(game), self.entries, self.sides), game)

    def _draw(self, deal: i64, pool: list[int], wanted: i64) -> list[int]:
        """Each block of `len(pool)` deals shuffles the pool into a ring and walks round it."""
        if deal != self._deal:
            size: i64 = len(pool)
            if deal // size != self._block:
                self._block = deal // size
                self._ring = pool.copy()
                self._rings.stream(self._block).shuffle_list(self._ring)
            self._deal = deal
            self._table = [self._ring[(deal + step) % size] for step in range(wanted)]
            # Rotation alone keeps the same neighbours, and it matters whom you play after.
            self._orders.stream(deal).shuffle_list(self._table)
        return self._table


class Gauntlet(Schedule):
    """Gives every entrant the same hands, opponents and luck, at a table of its own."""

    def __init__(
        self, seed: int, sides: i64, entries: list[int], opponents: list[int], team: i64 = 1
    ) -> None:
        super().__init__(seed, sides, entries, team)
        self.opponents = opponents
        self.games_per_deal = sides * len(entries)

    def luck_of(self, game: i64) -> i64:
        return game // len(self.entries)

    def _sides(self, game: i64) -> list[int]:
        others = self._draw(self.deal_of(game), self.opponents, self.sides - 1)
        return rotated([self.entries[game % len(self.entries)], *others], self.luck_of(game))


def rotated(table: list[int], steps: i64) -> list[int]:
    """The table with everyone moved `steps` seats on."""
    size: i64 = len(table)
    seats = table.copy()
    seat = steps % size
    for entrant in table:
        seats[seat] = entrant
        seat = i64(0) if seat + 1 == size else seat + 1
    return seats
