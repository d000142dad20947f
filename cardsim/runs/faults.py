"""What is recorded when a bot fails."""

from typing import Literal, NamedTuple

from cardsim.bots.diagnose.tracebacks import describe_answer, describe_error
from cardsim.bots.remote.protocol import ProgramError, ProgramFailure
from cardsim.core.view import View

Kind = Literal["exception", "illegal", "timeout", "crash", "protocol", "load", "retired"]


class Fault(NamedTuple):
    """One failure of one seat."""

    kind: Kind
    cause: str  # One line that follows the bot's name.
    step: int  # Which call to a bot it was, counting through the game. 0 is before the first.
    detail: str = ""
    game: int = -1
    seat: int = -1
    entrant: int = -1

    @property
    def is_incident(self) -> bool:
        """Whether it cost a process. That may depend on the machine, so it goes on record."""
        return self.kind in ("timeout", "crash", "protocol", "load")


def raised(error: BaseException, step: int, debugging: bool) -> Fault:
    """The fault for an exception. A person who is debugging can still leave by Ctrl-C or `quit`."""
    if debugging and type(error).__name__ in ("KeyboardInterrupt", "BdbQuit"):
        raise KeyboardInterrupt from None
    if isinstance(error, Abandoned):
        raise error
    cause, detail = describe_error(error)
    if isinstance(error, ProgramFailure):
        return Fault("protocol", cause, step, detail)
    no_move = isinstance(error, ProgramError) and error.illegal
    return Fault("illegal" if no_move else "exception", cause, step, detail)


def illegal(view: View, answer: object, step: int) -> Fault:
    """The fault for an answer that is not a legal move."""
    return Fault("illegal", describe_answer(view, answer), step)


class Abandoned(BaseException):
    """Raised inside a thread that plays games, to end it."""
