from cardsim import Card, EightsView

from .save_eights import SaveEights


class LongSuit(SaveEights):
    """Saves its eights, and steers play toward the suit in which it holds most."""

    def play(self, view: EightsView) -> Card:
        plain = view.legal.without_rank(8)
        if not plain:
            return view.legal.lowest()
        hand = view.hand.without_rank(8)
        return max(plain, key=lambda card: len(hand.of_suit(card.suit)))
