"""Playing a position out to its end."""

from mypy_extensions import i64

from cardsim.core.arguments import Given, expect
from cardsim.core.position import OVER, WIN, Position
from cardsim.core.rng import Rng, as_rng
from cardsim.core.tactics import Tactics
from cardsim.search.traced import TracedPosition
from cardsim.search.trail import ROLLOUT, TRAIL


def play_randomly(position: Position, rng: Rng) -> i64:
    """Finishes the game with random moves, and returns the winners as a mask."""
    if isinstance(position, TracedPosition):  # The state of the Rng stands for all the moves.
        with TRAIL:
            winners = play_randomly(position._before(ROLLOUT, 0, rng), rng)
        position._after()
        return winners
    while position.turn != OVER:
        position._advance(
            position._likely_move(rng) if position.kind else position._random_move(rng)
        )
    return position.winner_mask(0)


def finish(position: Position, move: i64, tactics: Tactics | None, rng: Rng) -> None:
    """Makes a move, and finishes the game: well if there are tactics, and else at random."""
    if tactics is None:
        position._advance(move)
        play_randomly(position, rng)
    else:
        tactics.finish(position, move, rng)


def playout(position: Given[Position], rng: Given[Rng]) -> list[float]:
    """Each seat's share of the win when a copy of the position is played out at random."""
    ending = expect(position, Position).copy()
    winners = play_randomly(ending, as_rng(rng))
    return [float(ending._win_share(seat, winners)) / WIN for seat in range(ending.players)]
