"""The check on how much search is asked for."""

from typing import Final

from cardsim.core.arguments import between

MOST_ITERATIONS: Final = 10_000_000  # A tree of that many nodes takes about a gigabyte.


def check_iterations(iterations: object) -> int:
    """The number as an int, or a ValueError unless it is a whole number from 1 to ten million."""
    return between("iterations", iterations, 1, MOST_ITERATIONS)
