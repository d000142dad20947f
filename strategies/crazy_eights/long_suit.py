from cardsim import Card, EightsView

from .save_eights import SaveEights


class LongSuit(SaveEights):
    """Saves its eights, and steers play toward the suit in which it holds most."""

    def play(self, view: EightsView) -> Card:
        plain = view.legal.without_rank(8)
        if len(plain) < 2:
            return (plain or view.legal).lowest()
        return plain.best_by_suit(view.hand.without_rank(8).suit_lengths())
