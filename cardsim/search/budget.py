"""The check on how much search is asked for."""

from typing import Final

from cardsim.core.arguments import between

MOST_ITERATIONS: Final = 1_000_000_000_000  # A sum of that many values still fits in 64 bits.


def check_iterations(iterations: object) -> int:
    """The number as an int, or a ValueError unless it is a whole number from 1 to 10**12."""
    return between("iterations", iterations, 1, MOST_ITERATIONS)
