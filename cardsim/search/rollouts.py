"""Playing a position out to its end."""

from mypy_extensions import i64

from cardsim.core.position import OVER, Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import WIN, share


def play_randomly(position: Position, rng: Rng) -> i64:
    """Finishes the game with random moves, and returns the winners as a mask."""
    while position.turn != OVER:
        position.advance(position.random_move(rng))
    return position.winner_mask(0)


def playout(position: Position, rng: Rng) -> list[float]:
    """Each seat's share of the win when a copy of the position is played out at random."""
    winners = play_randomly(position.copy(), rng)
    return [float(share(winners, seat)) / WIN for seat in range(position.players)]
