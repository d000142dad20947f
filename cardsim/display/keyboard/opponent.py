"""One bot at a keyboard game."""

from collections.abc import Callable

from cardsim.core.moves import MOVES, NO_MOVE, Move, number_of
from cardsim.core.player import Player
from cardsim.core.view import View
from cardsim.errors import BotFault
from cardsim.runs import faults


class Opponent:
    """A bot in its seat. Whatever it does wrong becomes a BotFault that names it.

    Ctrl-C is the exception: it comes from the person at the keyboard, and leaves the game.
    """

    def __init__(self, name: str, make_player: Callable[[], Player]) -> None:
        self.name = name
        try:
            self._player = make_player()
        except BaseException as error:
            raise self._blame(faults.raised(error, 0, debugging=True)) from None

    def choose(self, view: View) -> Move:
        """The bot's move. As in a tournament, it is not asked when it has no choice."""
        try:
            answer = view.ask(self._player)
        except BaseException as error:
            raise self._blame(faults.raised(error, 0, debugging=True)) from None
        number = number_of(answer)
        if number == NO_MOVE or MOVES[number] not in view.moves:
            raise self._blame(faults.illegal(view, answer, 0))
        return MOVES[number]

    def _blame(self, fault: faults.Fault) -> BotFault:
        return BotFault(
            f"The game is over, because {self.name} {fault.cause}\n{fault.detail}".strip()
        )
