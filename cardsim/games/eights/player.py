"""The base of every Crazy Eights bot."""

from cardsim.core.card import Card
from cardsim.core.moves import Action
from cardsim.core.player import Player
from cardsim.core.suits import SUITS, Suit
from cardsim.games.eights.view import EightsView


class EightsPlayer(Player):
    """A strategy for Crazy Eights. A method that you leave out makes a random legal choice."""

    def play(self, view: EightsView) -> Card | Action:
        """Plays a card from `view.legal`, or returns DRAW or PASS where `view.moves` has it."""
        return view.random_card()

    def name_suit(self, view: EightsView) -> Suit:
        """Names the suit for the eight just played, which has already left `view.hand`."""
        return view.rng.choice(SUITS)
