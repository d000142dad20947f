"""Search for any game: sampling the hidden cards, rollouts and tree search."""

from cardsim.core.position import Position
from cardsim.search.budget import check_iterations
from cardsim.search.flat import chances, estimates
from cardsim.search.racing import race
from cardsim.search.rollouts import playout
from cardsim.search.sampling import Sampler
from cardsim.search.tree import ismcts

__all__ = [
    "Position",
    "Sampler",
    "chances",
    "check_iterations",
    "estimates",
    "ismcts",
    "playout",
    "race",
]
