from cardsim import Card, OhHellPlayer, TrickView


class EvenShare(OhHellPlayer):
    """Bids an even share of the tricks, and always plays its highest card."""

    def bid(self, view: TrickView) -> int:
        share = len(view.hand) // view.players
        return share if view.allows(share) else share + 1

    def lead(self, view: TrickView) -> Card:
        return view.legal.highest()

    follow = discard = lead
