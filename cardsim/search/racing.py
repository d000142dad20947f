"""The champions' search: likely deals, skilled rollouts, and a race that drops lagging moves."""

from math import sqrt
from typing import Final, final

from mypy_extensions import i64

from cardsim.core.moves import MOVES, Move
from cardsim.core.rng import Rng
from cardsim.core.tactics import WIN
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.budget import check_iterations
from cardsim.search.sampling import Sampler

_GUESS_WEIGHT: Final = 12  # The first guess at a move's value counts as this many deals.
_SHORTEST_LAP: Final = 16
_PATIENCE: Final = 2.0  # A move drops out when it is this many standard errors behind.
_DOUBT: Final = WIN * WIN // 10  # Keeps a few deals that happen to agree from ending the race.


@final
class _Runner:
    """A candidate move and its value on each deal so far."""

    def __init__(self, move: i64, guess: i64) -> None:
        self.move: Final = move
        self.total: i64 = guess * _GUESS_WEIGHT
        self.values: list[int] = []

    def trails(self, leader: "_Runner") -> bool:
        """Whether this move is too far behind to be worth more deals."""
        squares = _DOUBT
        for deal in range(len(self.values)):
            gap = leader.values[deal] - self.values[deal]
            squares += gap * gap
        return float(leader.total - self.total) > _PATIENCE * sqrt(float(squares))


def race(view: View, iterations: int = 1000) -> Move:
    """The best move that about `iterations` skilled rollouts find. Easy choices take fewer."""
    left = check_iterations(iterations)
    game, rng = game_of(view), view.rng
    tactics = game.tactics(view)
    guesses = tactics.candidates(game.imagine(view))
    runners = [_Runner(move, guess) for move, guess in guesses.items()]
    if len(runners) == 1:
        return MOVES[runners[0].move]
    sampler = Sampler(view, tactics)
    while len(runners) > 1 and left > 0:
        lap = max(_SHORTEST_LAP, len(runners[0].values) // 4)
        for _ in range(min(lap, left // len(runners) + 1)):
            # Every move meets the same deal and the same luck, so only the move differs.
            deal, luck = sampler.sample(), rng.word()
            for runner in runners:
                value = tactics.value(deal.copy(), runner.move, Rng(luck))
                runner.values.append(value)
                runner.total += value
            left -= len(runners)
        runners.sort(key=lambda runner: -runner.total)
        runners = [runner for runner in runners if not runner.trails(runners[0])]
    return MOVES[runners[0].move]
