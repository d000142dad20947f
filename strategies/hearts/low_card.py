from cardsim import Card, Cards, HeartsPlayer, TrickView


class LowCard(HeartsPlayer):
    """Passes its three highest cards, and always plays its lowest."""

    def give(self, view: TrickView) -> Cards:
        return view.legal[-3:]

    def lead(self, view: TrickView) -> Card:
        return view.legal.lowest()

    follow = discard = lead
