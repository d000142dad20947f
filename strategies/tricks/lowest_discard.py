from cardsim import Card, TrickView

from .highest_card import HighestCard


class LowestDiscard(HighestCard):
    """Plays its highest card if that beats the trick, and otherwise its lowest."""

    def follow(self, view: TrickView) -> Card:
        legal = view.legal
        best = legal.highest()
        return best if best > view.winning else legal.lowest()
