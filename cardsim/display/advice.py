"""What search makes of a view, in terms that people can read."""

from cardsim.core.view import View
from cardsim.search.flat import Estimate, estimates


def rated(view: View, iterations: int = 400, skilled: bool = True) -> list[Estimate]:
    """The estimates of a view's moves, best first, with each move as a history shows it."""
    found = estimates(view, iterations, skilled)
    return [each._replace(move=view._made(each.move)[0]) for each in found]


def in_units(worth: float, spread: int) -> float:
    """A move's worth as a chance of winning, or in a game of points as the lead in this deal."""
    return (2 * worth - 1) * spread if spread else worth
