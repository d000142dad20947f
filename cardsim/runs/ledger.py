"""The record of hangs and crashes, and the retirements that follow from it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from cardsim.runs.faults import Fault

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
