"""How the champion thinks about tricks."""

from typing import Final, cast, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.position import Position
from cardsim.core.rng import Rng
from cardsim.core.tactics import WIN, Tactics, learned, share
from cardsim.games.tricks.policy import UNITS, Policy
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.tells import GREEDY, Tells
from cardsim.games.tricks.view import TrickView

_WIDEST_MARGIN: Final = 6


@final
class TrickTactics(Tactics):
    """Plays to the end of the game, with each opponent in the style that it seems to have."""

    def __init__(self, view: TrickView) -> None:
        weights = learned("cardsim.games.tricks")
        self._tells = Tells(view, weights["habits"], weights["tells"])
        self._styles = [self._tells.styles(seat) for seat in range(view.players)]
        tables = [players for players in weights["policies"] if int(players) <= view.players]
        self._policy = Policy(weights["policies"][tables[-1]])
        for seat, suits in enumerate(view.voids):
            for suit in suits:
                self._policy.voids[suit] |= 1 << seat

    def odds(self, holding: Holding) -> list[list[float]]:
        return [self._tells.odds(holding, self._styles[holding.seat])] * holding.size

    def candidates(self, position: Position) -> dict[int, int]:
        weights = self._policy.weights
        options = self._policy.options(cast(TrickPosition, position))
        return {
            card: sum([weights[place] for place in places]) * WIN // UNITS
            for card, places in options.items()
        }

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        seat = position.turn
        self._play_out(position, move, rng)
        return share(position.winner_mask(0), seat)

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        seat = position.turn
        self._play_out(position, move, rng)
        return smooth_share(position, seat)

    def _play_out(self, position: Position, move: i64, rng: Rng) -> None:
        self._policy.greedy = 0
        for seat in range(position.players):
            if seat != position.turn and rng.random() < self._styles[seat][GREEDY]:
                self._policy.greedy |= bits.bit(seat)
        self._policy.finish(cast(TrickPosition, position), move, rng)


def smooth_share(position: Position, seat: i64) -> i64:
    """A finished game's worth to a seat, out of WIN: half for the result, half for the margin."""
    best: i64 = 0
    for other in range(position.players):
        if other != seat:
            best = max(best, position.score(other))
    margin = max(-_WIDEST_MARGIN, min(position.score(seat) - best, _WIDEST_MARGIN))
    result = max(-1, min(margin, 1))
    return WIN // 2 + result * (WIN // 4) + margin * (WIN // 4 // _WIDEST_MARGIN)
