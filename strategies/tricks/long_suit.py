from cardsim import Card, TrickView

from .cheapest_win import CheapestWin


class LongSuit(CheapestWin):
    """Leads its longest suit until the others run out of it, and never discards from it."""

    def lead(self, view: TrickView) -> Card:
        hand = view.hand
        suit = hand.longest_suit()
        cards = hand.of_suit(suit)
        best = cards.highest()
        # While a higher card is out, a low lead drives it out at the least cost.
        return cards.lowest() if view.unseen.of_suit(suit).above(best) else best

    def discard(self, view: TrickView) -> Card:
        hand = view.hand
        return (hand.without_suit(hand.longest_suit()) or hand).lowest()
