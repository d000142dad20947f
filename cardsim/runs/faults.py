"""What is recorded when a bot fails, and the retirements that follow from it."""

from collections import Counter
from collections.abc import Iterable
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


STRIKES = 3


class Rulings(NamedTuple):
    """What the record settles in advance about a range of games."""

    incidents: dict[int, list[Fault]]  # By game.
    retired: dict[int, int]  # The first game that each retired entrant forfeits.


class Ledger:
    """Holds incidents in game order, so that rulings do not depend on which worker came first."""

    def __init__(self, incidents: Iterable[Fault] = ()) -> None:
        self.incidents = sorted(incidents, key=_order)

    def retirements(self) -> dict[int, int]:
        """For each retired entrant, the game after its last strike."""
        strikes: Counter[int] = Counter()
        retired = {}
        for incident in self.incidents:
            strikes[incident.entrant] += 1
            if strikes[incident.entrant] == STRIKES:
                retired[incident.entrant] = incident.game + 1
        return retired

    def add(self, incident: Fault) -> None:
        """Records an incident."""
        before = self.retirements().get(incident.entrant)
        self.incidents = sorted([*self.incidents, incident], key=_order)
        if (after := self.retirements().get(incident.entrant)) is not None and after != before:
            # Later games were played with this bot still in them, so they prove nothing.
            self.incidents = self.before(after)

    def before(self, game: int) -> list[Fault]:
        """The incidents of earlier games."""
        return [incident for incident in self.incidents if incident.game < game]

    def rulings(self, start: int, stop: int) -> Rulings:
        """The rulings for the games from `start` up to `stop`."""
        incidents: dict[int, list[Fault]] = {}
        for incident in self.before(stop):
            if incident.game >= start:
                incidents.setdefault(incident.game, []).append(incident)
        retired = {who: max(game, start) for who, game in self.retirements().items() if game < stop}
        return Rulings(incidents, retired)


def _order(incident: Fault) -> tuple[int, int]:
    return incident.game, incident.step
