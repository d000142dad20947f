"""The bases of the bots of trick games."""

from collections.abc import Collection
from typing import cast

from cardsim.core.card import Card
from cardsim.core.player import Player
from cardsim.core.suits import Suit
from cardsim.games.tricks.view import TrickView


class TrickPlayer(Player):
    """A strategy for any trick game. A method that you leave out plays a random legal card."""

    def lead(self, view: TrickView) -> Card:
        """Starts a trick."""
        return view.random_card()

    def follow(self, view: TrickView) -> Card:
        """Plays a card of the lead suit."""
        return view.random_card()

    def discard(self, view: TrickView) -> Card:
        """Plays another card, perhaps a trump, having none of the lead suit."""
        return view.random_card()


class HeartsPlayer(TrickPlayer):
    """A strategy for Hearts. A method that you leave out makes a random legal choice."""

    def give(self, view: TrickView) -> Collection[Card]:
        """Chooses the three cards to pass."""
        return cast("Collection[Card]", view.at_random())


class SpadesPlayer(TrickPlayer):
    """A strategy for Spades. A method that you leave out makes a random legal choice."""

    def bid(self, view: TrickView) -> int:
        """Says how many tricks it will take, as one of `view.moves`. 0 is nil."""
        return cast(int, view.at_random())


class OhHellPlayer(TrickPlayer):
    """A strategy for Oh Hell. A method that you leave out makes a random legal choice."""

    def bid(self, view: TrickView) -> int:
        """Says exactly how many tricks it will take, as one of `view.moves`."""
        return cast(int, view.at_random())


class EuchrePlayer(TrickPlayer):
    """A strategy for Euchre. A method that you leave out makes a random legal choice."""

    def call(self, view: TrickView) -> Suit | None:
        """Calls trumps, or passes with None, as one of `view.moves`."""
        return cast("Suit | None", view.at_random())

    def bury(self, view: TrickView) -> Card:
        """As dealer, having taken the turned card, puts another away."""
        return cast(Card, view.at_random())

    def go_alone(self, view: TrickView) -> bool:
        """Having called trumps, says whether to play without its partner."""
        return cast(bool, view.at_random())
