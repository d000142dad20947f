"""What is recorded when a bot fails, and the retirements that follow from it."""

import traceback
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import Literal, NamedTuple

from msgspec import Struct

from cardsim.bots.python.models import BadAnswer
from cardsim.bots.remote import protocol
from cardsim.commands import command
from cardsim.core.tracebacks import (
    describe_answer,
    describe_error,
    is_the_games,
    one_line,
    out_of_memory,
)
from cardsim.core.view import View
from cardsim.errors import CardsimError, GameError
from cardsim.runs.settings import Settings

Kind = Literal[protocol.Kind, "load", "retired"]

STRIKES = 3
_STRUCK_OUT = f"was retired after {STRIKES} hangs or crashes"
_OVERTIME = "was retired for passing its time budget"


class Fault(Struct, frozen=True):
    """One failure of one seat."""

    kind: Kind
    cause: str  # One line that follows the bot's name.
    step: int  # Which call to a bot it was, counting through the game. 0 is before the first.
    detail: str = ""
    game: int = -1
    seat: int = -1
    entrant: int = -1
    incident: bool = False  # It may depend on the machine, so it goes on record.


class Abandoned(BaseException):
    """Raised in the middle of a game that is played in the caller's process, to leave it."""


class Spoilt(CardsimError):
    """A worker went wrong in a way that any of the bots in its process may have caused."""


class Breakdown(GameError):
    """A user's game went wrong in a worker."""

    game = -1  # The number of the game that was being played, if one was.

    @classmethod
    def in_game(cls, game: int, problem: str, remedy: str, detail: str = "") -> Breakdown:
        """The error, with that number."""
        error = cls(problem, remedy, detail)
        error.game = game
        return error


def blamed_on_the_game(error: GameError, settings: Settings, event: str, *more: str) -> GameError:
    """The error as a user reads it: what it has led to, and how to look into it."""
    if (option := settings.game_option) is not None:
        check = command("check", "--game", option)
    else:
        check = f"cardsim.check(game={settings.own_game and settings.own_game.class_name})"
    lines = error.detail.rstrip(), f"To test the game: {check}", *more
    problem = f"{event}, and no bot is to blame. {error.problem}"
    return GameError(problem, error.remedy, "\n".join(filter(None, lines)))


def raised(error: BaseException, step: int, debugging: bool) -> Fault:
    """The fault for an exception. A person who is debugging can still leave by Ctrl-C or `quit`."""
    if debugging and (isinstance(error, KeyboardInterrupt) or _is_quit(error)):
        raise KeyboardInterrupt from None
    if isinstance(error, Abandoned) or is_the_games(error):
        raise error
    if isinstance(error, protocol.RemoteFault):
        return Fault(error.kind, str(error), step, error.detail, incident=error.incident)
    if isinstance(error, BadAnswer):
        return Fault("illegal", one_line(str(error)), step)
    if isinstance(error, MemoryError):
        return Fault("memory", out_of_memory(), step, incident=True)
    cause, detail = describe_error(error)
    return Fault("exception", cause, step, detail)


def illegal(view: View, answer: object, step: int) -> Fault:
    """The fault for an answer that is not a legal move."""
    return Fault("illegal", describe_answer(view, answer), step)


def _is_quit(error: BaseException) -> bool:
    """The debugger quits by raising BdbQuit or SystemExit."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(PurePath(file).name in ("bdb.py", "pdb.py") for file in files[-1:])


class Rulings(NamedTuple):
    """What the record settles in advance about some games."""

    incidents: dict[int, list[Fault]]  # By game.
    retired: dict[int, tuple[int, str]]  # The first game that each such entrant forfeits, and why.


class Ledger:
    """Holds incidents in game order, so that rulings do not depend on which worker came first.

    No two of the `separate` entrants ever sit at one table.
    """

    def __init__(self, incidents: Iterable[Fault] = (), separate: Collection[int] = ()) -> None:
        self.incidents = sorted(incidents, key=_order)
        self._separate = set(separate)

    def retirements(self) -> dict[int, int]:
        """For each retired entrant, the game after its last strike."""
        strikes: Counter[int] = Counter()
        retired: dict[int, int] = {}
        for incident in self.incidents:
            strikes[incident.entrant] += 1
            if strikes[incident.entrant] == STRIKES or incident.kind == "overtime":
                retired.setdefault(incident.entrant, incident.game + 1)
        return retired

    def add(self, incident: Fault) -> None:
        """Records an incident."""
        before = self.retirements().get(who := incident.entrant)
        self.incidents = sorted([*self.incidents, incident], key=_order)
        if (after := self.retirements().get(who)) is not None and after != before:
            # Later games were played with this bot still in them, so they prove nothing.
            spared = self._never_with([who])
            self.incidents = [e for e in self.incidents if e.game < after or e.entrant in spared]

    def before(self, game: int) -> list[Fault]:
        """The incidents of earlier games."""
        return [incident for incident in self.incidents if incident.game < game]

    def rulings(self, games: range, seated: Collection[int] = ()) -> Rulings:
        """The rulings for some games. `seated` are entrants that have a seat in all of them."""
        incidents: dict[int, list[Fault]] = {}
        for incident in self.incidents:
            if incident.game in games:
                incidents.setdefault(incident.game, []).append(incident)
        overtime = {(e.game, e.entrant) for e in self.incidents if e.kind == "overtime"}
        absent = self._never_with(seated) if self.incidents else ()
        retired = {
            who: (max(game, games.start), _OVERTIME if (game - 1, who) in overtime else _STRUCK_OUT)
            for who, game in self.retirements().items()
            if game < games.stop and who not in absent
        }
        return Rulings(incidents, retired)

    def _never_with(self, entrants: Collection[int]) -> set[int]:
        return set() if self._separate.isdisjoint(entrants) else self._separate - set(entrants)


def _order(incident: Fault) -> tuple[int, int]:
    return incident.game, incident.step
