from cardsim import Card, EightsPlayer, EightsView, Suit


class SaveEights(EightsPlayer):
    """Plays an eight only when nothing else fits, and names its longest suit."""

    def play(self, view: EightsView) -> Card:
        return view.rng.choice(view.legal.without_rank(8) or view.legal)

    def name_suit(self, view: EightsView) -> Suit:
        return view.hand.without_rank(8).longest_suit()
