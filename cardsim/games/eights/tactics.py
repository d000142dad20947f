"""How the champion thinks about Crazy Eights."""

from typing import Final, cast, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import DRAWING, PASSING
from cardsim.core.position import OVER, WIN, Position, share
from cardsim.core.rng import Rng
from cardsim.core.tactics import Tactics, learned
from cardsim.games.eights import evidence
from cardsim.games.eights.house import PLAIN
from cardsim.games.eights.outlook import LEAST_STOCK, outlook
from cardsim.games.eights.policy import choose
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import EightsView

_ROUNDS: Final = 3


@final
class EightsTactics(Tactics):
    """Plays a few rounds and then judges the hands, which is far less noisy than playing on."""

    def __init__(self, view: EightsView) -> None:
        self._view = view
        self._weights: list[int] = learned("cardsim.games.eights")

    def odds(self, holding: Holding) -> list[list[float]]:
        return evidence.odds(self._view, holding)

    def candidates(self, position: Position) -> dict[int, int]:
        moves = bits.members(position._legal())
        return {move: -WIN // 20 if move in (DRAWING, PASSING) else 0 for move in moves}

    def finish(self, position: Position, move: i64, rng: Rng) -> None:
        game, seat = cast(EightsPosition, position), position.turn
        self.chance(game, move, rng)
        while game.turn != OVER:
            game._advance(choose(game, game.turn == seat or not rng._below(4), rng))

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        game, seat = cast(EightsPosition, position), position.turn
        careful = not rng._below(4)  # Whether the others are.
        rounds: i64 = 0
        mover = seat
        judged = game.house is PLAIN  # The weights know nothing of house rules.
        game._advance(move)
        while game.turn != OVER:
            if game.turn == seat != mover:
                rounds += 1
                if judged and rounds >= _ROUNDS and game.stock.left >= LEAST_STOCK:
                    return outlook(game, seat, self._weights)
            mover = game.turn
            game._advance(choose(game, careful or mover == seat, rng))
        return share(game.winner_mask(0), seat)

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        game, seat = cast(EightsPosition, position), position.turn
        chance = self.chance(game, move, rng)
        return game._reward(seat, 0) if game.house.points else chance
