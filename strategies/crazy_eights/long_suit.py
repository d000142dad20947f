from cardsim import Card, EightsView

from .save_eights import SaveEights


class LongSuit(SaveEights):
    """Saves its eights, and steers play toward the suit in which it holds most."""

    def play(self, view: EightsView) -> Card:
        plain = view.legal.without_rank(8)
        if len(plain) < 2 or not plain.without_suit(view.suit):
            return (plain or view.legal).lowest()
        lengths = view.hand.without_rank(8).suit_lengths()
        return plain.best(lambda card: lengths[card.suit])
