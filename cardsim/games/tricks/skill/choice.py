"""One decision, as a network weighs it."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr, u64

from cardsim.games.tricks.skill.network import Network

_WORD: Final = 0xFFFF_FFFF_FFFF_FFFF


@final
@mypyc_attr(acyclic=True)
class Option:
    """A move that was weighed."""

    def __init__(self, move: i64, rating: i64, features: list[int]) -> None:
        self.move: Final = move
        self.rating: Final = rating
        self.features: Final = features


@final
@mypyc_attr(acyclic=True)
class Choice:
    """Finds the best of the moves that are offered to it.

    Each rating gains up to `whim`, so that close calls go either way. The gain depends only on
    `luck` and the move, which keeps rollouts that are to be compared as alike as they can be.
    """

    def __init__(self) -> None:
        self.luck: u64 = 0
        self.whim: i64 = 0
        self.listing = False  # Whether to keep `options`.
        self.options: list[Option] = []
        self.move: i64 = 0
        self._rating: i64 = 0

    def begin(self, network: Network) -> None:
        """Starts a decision."""
        network.clear(self.listing)
        self._rating = -(1 << 30)

    def offer(self, network: Network, move: i64, first: i64, second: i64, third: i64) -> None:
        """Weighs a move, which has the features that the network now has and three more."""
        rating = network.rate(first, second, third)
        if self.listing:
            self._list(move, rating, [*network.features, first, second, third])
        mixed = (self.luck ^ u64(move) * 0x9E37_79B9_7F4A_7C15) * 0xBF58_476D_1CE4_E5B9 & _WORD
        chance = i64(mixed >> 54)
        rating += chance * chance * chance * self.whim >> 30  # Mostly small, and at times large.
        if rating > self._rating:
            self.move, self._rating = move, rating

    def _list(self, move: i64, rating: i64, features: list[int]) -> None:
        self.options.append(Option(move, rating, features))


def within(number: i64, low: i64, high: i64) -> i64:
    """The place of a number in a range, from 0. One outside it counts as the nearer end."""
    return max(low, min(number, high)) - low
