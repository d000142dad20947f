"""What search makes of a view, in terms that people can read."""

from cardsim.core.moves import LISTED
from cardsim.core.view import View
from cardsim.search.flat import Estimate, estimates
from cardsim.search.sampling import Sampler

FEWEST_DEALS = 4


def rated(view: View, deals: int) -> list[Estimate]:
    """The estimates of a view's moves, best first, with each move as a history shows it."""
    return [each._replace(move=view._made(each.move)[0]) for each in estimates(view, deals)]


def affordable(view: View, deals: int, moves: int, steps: int) -> int:
    """On how many of those deals to try so many moves, if that may take about `steps` in all.

    This limits only listed moves, which may be thousands, and which run a game's own Python.
    It counts steps and not seconds, so that the same seed gives the same advice.
    """
    if view._kind != LISTED:
        return deals
    position, length = Sampler(view).sample(), 1
    while not position.over:
        position._advance(position._random_move(view.rng))
        length += 1
    return min(deals, max(steps // (moves * length), FEWEST_DEALS))


def in_units(worth: float, spread: int) -> float:
    """A move's worth as a chance of winning, or in a game of points as the lead in this deal."""
    return (2 * worth - 1) * spread if spread else worth
