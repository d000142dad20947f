"""One bot at a keyboard game."""

from collections.abc import Callable

from cardsim.core.moves import Move
from cardsim.core.view import View
from cardsim.errors import BotFault
from cardsim.runs import faults
from cardsim.runs.entering import Decide


class Opponent:
    """A bot in its seat. Whatever it does wrong becomes a BotFault that names it.

    Ctrl-C is the exception: it comes from the person at the keyboard, and leaves the game.
    """

    def __init__(self, name: str, start: Callable[[], Decide]) -> None:
        self.name = name
        try:
            self._decide = start()
        except BaseException as error:
            raise self._blame(faults.raised(error, 0, debugging=True)) from None

    def choose(self, view: View) -> list[Move]:
        """The bot's move, or the cards that it gives. It is not asked when it has no choice."""
        try:
            answer = self._decide(view) if len(view.moves) > 1 else view.moves[0]
            moves = view._made(answer)  # Reading an answer may run the bot's code.
        except BaseException as error:
            raise self._blame(faults.raised(error, 0, debugging=True)) from None
        if not (moves and all(map(view.allows, moves))):
            raise self._blame(faults.illegal(view, answer, 0))
        return moves

    def _blame(self, fault: faults.Fault) -> BotFault:
        return BotFault(
            f"The game is over, because {self.name} {fault.cause}\n{fault.detail}".strip()
        )
