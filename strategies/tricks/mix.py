from collections.abc import Callable
from typing import Any

from cardsim import Card, TrickPlayer, TrickView

from .card_counter import CardCounter
from .cheapest_win import CheapestWin
from .highest_card import HighestCard
from .long_suit import LongSuit
from .lowest_discard import LowestDiscard

Tactic = Callable[[Any, TrickView], Card]

# Each tactic is a method of the bot that is known for it.
ANYWHERE: dict[str, Tactic] = {
    "random": TrickPlayer.lead,
    "highest": HighestCard.lead,
    "lowest": HighestCard.discard,
}
LEADS: dict[str, Tactic] = {**ANYWHERE, "long-suit": LongSuit.lead, "count": CardCounter.lead}
FOLLOWS: dict[str, Tactic] = {
    **ANYWHERE,
    "high-or-low": LowestDiscard.follow,
    "cheapest": CheapestWin.follow,
    "count": CardCounter.follow,
}
DISCARDS: dict[str, Tactic] = {
    **ANYWHERE,
    "long-suit": LongSuit.discard,
    "count": CardCounter.discard,
}


class Mix(TrickPlayer):
    """Takes each of its three decisions from a tactic of your choice."""

    def __init__(self, lead: str = "highest", follow: str = "cheapest", discard: str = "lowest"):
        self._lead = _tactic("lead", lead, LEADS)
        self._follow = _tactic("follow", follow, FOLLOWS)
        self._discard = _tactic("discard", discard, DISCARDS)

    def lead(self, view: TrickView) -> Card:
        return self._lead(self, view)

    def follow(self, view: TrickView) -> Card:
        return self._follow(self, view)

    def discard(self, view: TrickView) -> Card:
        return self._discard(self, view)


def _tactic(decision: str, name: str, tactics: dict[str, Tactic]) -> Tactic:
    if name.lower() not in tactics:
        raise ValueError(f"{decision} must be one of {', '.join(tactics)}, not {name!r}.")
    return tactics[name.lower()]
