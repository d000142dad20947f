from cardsim import Card, SpadesPlayer, TrickView


class BidThree(SpadesPlayer):
    """Bids three, leads its highest card, and takes any trick that it can."""

    def bid(self, view: TrickView) -> int:
        return min(3, 13 - (view.bids[view.partner] or 0))

    def lead(self, view: TrickView) -> Card:
        return view.legal.highest()

    def follow(self, view: TrickView) -> Card:
        return (view.winners or view.legal).lowest()

    discard = follow
