from cardsim import Card, TrickPlayer, TrickView


class TopCard(TrickPlayer):
    """Plays its highest card, and ruffs whenever it can."""

    def lead(self, view: TrickView) -> Card:
        return view.legal.highest()

    follow = lead

    def discard(self, view: TrickView) -> Card:
        return (view.winners or view.legal).lowest()
