from cardsim import Card, OhHellPlayer, TrickView
from cardsim.strategies.common._cardplay import cheapest, duck, nearest_bid, strongest, weakest


class TakeOrDuck(OhHellPlayer):
    """Bids its aces and high trumps, takes tricks until it has that many, and then ducks."""

    def bid(self, view: TrickView) -> int:
        hand = view.hand
        return nearest_bid(view, len(hand.of_rank(14) | hand.above("7C") & view.trumps))

    def lead(self, view: TrickView) -> Card:
        return strongest(view, view.legal) if wanted(view) else weakest(view, view.legal)

    def follow(self, view: TrickView) -> Card:
        return cheapest(view) if wanted(view) else duck(view)

    discard = follow


def wanted(view: TrickView) -> int:
    """How many more tricks make the bid. Below zero it is lost, and every trick is a point."""
    return int(view.bids[view.seat] - view.tricks_won[view.seat])
