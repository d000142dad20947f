"""Turns finished games into rows of observations, masks and actions."""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.encoding import Encoding
from cardsim.core.position import Position
from cardsim.core.rng import Rng


@final
class DecisionRows:
    """Goes through one game after another, and pauses whenever it has `size` rows."""

    def __init__(self, encoding: Encoding, size: i64) -> None:
        self._encoding: Final = encoding
        self._size: Final = size
        self._rng: Final = Rng(0)
        self._observations, self._masks = encoding.buffers(size)
        self._facts: list[int] = []  # For each row: its game, seat, place in the game and action.

    def add(
        self, game: int, position: Position, moves: list[int], place: i64, ends: list[int]
    ) -> i64:
        """Makes the moves from `place` on, and returns how far it got before it was full.

        A seat's choices give rows up to the place that it has in `ends`. A forced move gives none.
        """
        encoding, facts = self._encoding, self._facts
        while place < len(moves):
            legal, seat, move = position._legal(), position.turn, i64(moves[place])
            if legal & (legal - 1) and place < ends[seat]:
                row: i64 = len(facts) // 4
                if row == self._size:
                    break
                view = position._view(self._rng, legal)
                encoding._fill(view, self._observations, self._masks, row)
                facts.append(game)
                facts.append(int(seat))
                facts.append(int(place))
                facts.append(int(encoding._action(view, move)))
            position._record(move)
            place += 1
        return place

    def take(self) -> tuple[Any, Any, list[int]]:
        """The observations, masks and facts since the last call."""
        observations, masks = self._encoding.arrays(self._observations, self._masks)
        facts, rows = self._facts, len(self._facts) // 4
        self._observations, self._masks = self._encoding.buffers(self._size)
        self._facts = []
        return observations[:rows], masks[:rows], facts
