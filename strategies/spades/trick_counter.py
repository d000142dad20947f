from cardsim import Card, Suit, TrickView
from cardsim.strategies.common._cardplay import cheapest, nearest_bid

from .bid_three import BidThree


class TrickCounter(BidThree):
    """Bids its aces, kings and long spades, and leaves its partner's tricks alone."""

    def bid(self, view: TrickView) -> int:
        hand = view.hand
        tricks = len(hand.above("QC")) + max(len(hand.of_suit(Suit.SPADES)) - 3, 0)
        return nearest_bid(view, max(tricks, 1))

    def follow(self, view: TrickView) -> Card:
        return cheapest(view)

    discard = follow
