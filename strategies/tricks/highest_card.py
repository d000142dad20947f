from cardsim import Card, TrickPlayer, TrickView


class HighestCard(TrickPlayer):
    """Plays its highest card, and discards its lowest."""

    def lead(self, view: TrickView) -> Card:
        return view.legal.highest()

    def follow(self, view: TrickView) -> Card:
        return view.legal.highest()

    def discard(self, view: TrickView) -> Card:
        return view.legal.lowest()
