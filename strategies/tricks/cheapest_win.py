from cardsim import Card, TrickView

from .highest_card import HighestCard


class CheapestWin(HighestCard):
    """Beats the trick with the lowest card that can, and otherwise plays its lowest."""

    def follow(self, view: TrickView) -> Card:
        legal = view.legal
        return (legal.above(view.winning) or legal).lowest()
