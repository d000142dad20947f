"""The champions' search: likely deals, skilled rollouts, and a race that drops lagging moves."""

from math import sqrt
from typing import Final, SupportsIndex, final

from mypy_extensions import i64

from cardsim.core.arguments import Given, expect
from cardsim.core.moves import Answer
from cardsim.core.position import WIN
from cardsim.core.rng import resumed
from cardsim.core.tactics import USUAL_BUDGET
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.budget import check_iterations
from cardsim.search.sampling import Sampler
from cardsim.search.tree import ismcts

_GUESS_WEIGHT: Final = 12  # The first guess at a move's value counts as this many deals.
_SHORTEST_LAP: Final = 16
_PATIENCE: Final = 2.0  # A move drops out when it is this many standard errors behind.
_DOUBT: Final = WIN * WIN // 10  # Keeps a few deals that happen to agree from ending the race.
_MOST_VALUES: Final = 4096  # A runner keeps this many, and then only their sums.


@final
class _Runner:
    """A candidate move and its value on the latest deals."""

    def __init__(self, move: i64, guess: i64) -> None:
        self.move: Final = move
        self.total: i64 = guess * _GUESS_WEIGHT
        self.values: list[int] = []
        self.earlier: dict[int, int] = {}  # The `squares` of the deals before those, by rival move.

    def squares(self, rival: _Runner) -> int:
        """The sum of the squared gaps between the two moves' values, over every deal so far."""
        total = self.earlier.get(rival.move, 0)
        for deal in range(len(self.values)):
            gap = rival.values[deal] - self.values[deal]
            total += gap * gap
        return total

    def trails(self, leader: _Runner) -> bool:
        """Whether this move is too far behind to be worth more deals."""
        squares = _DOUBT + self.squares(leader)
        return float(leader.total - self.total) > _PATIENCE * sqrt(float(squares))


def race(
    view: Given[View], iterations: SupportsIndex | None = 1000, weights: Given[bytes] | None = None
) -> Answer:
    """The best move that about `iterations` skilled rollouts find. Easy choices take fewer.

    With None the game sets the budget. Where it has no tactics, this is `ismcts`.
    `weights` are from `cardsim train`.
    """
    seen, deals = expect(view, View), 0
    game, rng = game_of(seen), seen.rng
    if weights is not None and (game.learn is None or not isinstance(weights, bytes)):
        raise ValueError("weights must be the bytes that `cardsim train` made for this game.")
    tactics = game.tactics(seen) if weights is None else game.tactics(seen, weights)
    usual = USUAL_BUDGET if tactics is None else tactics.budget()
    left = usual if iterations is None else check_iterations(iterations)
    if tactics is None:
        return ismcts(seen, left)
    guesses = tactics.candidates(game.imagine(seen))
    runners = [_Runner(move, guess) for move, guess in guesses.items()]
    if len(runners) == 1:
        return seen._answer(runners[0].move)
    sampler = Sampler(seen, tactics)
    while len(runners) > 1 and left > 0:
        lap = max(_SHORTEST_LAP, deals // 4)
        for _ in range(min(lap, left // len(runners) + 1)):
            # Every move meets the same deal and the same luck, so only the move differs.
            deal, luck = sampler.sample(), rng.word()
            for runner in runners:
                value = tactics.value(deal.copy(), runner.move, resumed(luck))
                runner.values.append(value)
                runner.total += value
            left -= len(runners)
            deals += 1
            if len(runners[0].values) == _MOST_VALUES:
                _sum_up(runners)
        runners.sort(key=lambda runner: -runner.total)
        runners = [runner for runner in runners if not runner.trails(runners[0])]
    return seen._answer(runners[0].move)


def _sum_up(runners: list[_Runner]) -> None:
    for runner in runners:
        runner.earlier = {rival.move: runner.squares(rival) for rival in runners}
    for runner in runners:
        runner.values.clear()
