"""The base of every tricks bot."""

from cardsim.core.card import Card
from cardsim.core.player import Player
from cardsim.games.tricks.view import TrickView


class TrickPlayer(Player):
    """A strategy for tricks. A method that you leave out plays a random legal card."""

    def lead(self, view: TrickView) -> Card:
        """Starts a trick with any card."""
        return view.rng.choice(view.legal)

    def follow(self, view: TrickView) -> Card:
        """Plays a card of the lead suit."""
        return view.rng.choice(view.legal)

    def discard(self, view: TrickView) -> Card:
        """Plays any card, having none of the lead suit."""
        return view.rng.choice(view.legal)
