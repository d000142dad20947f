"""Takes a view's history through the rules again, with stand-ins for the cards that it hides."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS
from cardsim.core.moves import DRAWING, NAMING, PASSING
from cardsim.core.piles import Hand, stacked
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import EightsView


@final
@mypyc_attr(acyclic=True)
class Retrace:
    """Goes through a game: `while retrace.step():`, then what the rules said of that move.

    `position` is as the move left it, apart from its hands, its stock's order and its history.
    """

    def __init__(self, view: EightsView) -> None:
        opening = view._opening
        hands = [Hand() for _ in range(view.players)]
        stock = stacked([CARDS[0]] * opening.stock_size)
        self.position: Final = EightsPosition(hands, stock, opening)
        self._turns: Final = view._reader()
        self.seat: i64 = 0
        self.move: i64 = 0
        self.playable: i64 = 0  # The cards that fitted the pile before the move.
        self.drawing = False  # Whether the seat had already drawn in this turn.
        self.penalty = False  # Whether the move was a draw that a two had forced.
        self.stuck = False  # Whether it was a pass that only a seat with nothing to play may make.
        self.restocked = False  # Whether the discards became the stock after it.

    def step(self) -> bool:
        """Makes the next move, if there is one."""
        if not self._turns.step():
            return False
        position = self.position
        self.seat = position.turn = self._turns.seat
        self.move = self._turns.move
        hand = position.hands[self.seat]
        hand.mask = bits.ALL_CARDS
        self.stuck = self.move == PASSING and not position._legal() & bits.bit(PASSING)
        self.playable = position.playable() if self.move < NAMING else i64(0)
        self.drawing = position.drawn
        self.penalty = position.owed > 0
        if self.move == DRAWING:
            hand.mask = 0
        stocks = position.reshuffles()
        position._advance(self.move)
        self.restocked = position.reshuffles() > stocks
        hand.mask = hand.doubles = 0
        return True
