from cardsim import Card, TrickView

from .low_card import LowCard

QUEEN = Card("QS")


class Ducker(LowCard):
    """Plays the highest card that loses, and discards the queen or else its highest."""

    def follow(self, view: TrickView) -> Card:
        legal = view.legal
        losers = legal - view.winners
        return losers.highest() if losers else legal.lowest()

    def discard(self, view: TrickView) -> Card:
        legal = view.legal
        return QUEEN if QUEEN in legal else legal.highest()
