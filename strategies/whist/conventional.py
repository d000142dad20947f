from cardsim import Card, Suit, TrickPlayer, TrickView
from cardsim.strategies.common import _cardplay as play


class Conventional(TrickPlayer):
    """Draws trumps from five, returns its partner's suit, and plays second low and third high."""

    def lead(self, view: TrickView) -> Card:
        hand, asked = view.hand, partners_suit(view)
        ours, theirs = hand & view.trumps, view.unseen & view.trumps
        rivals = [view.voids[view.seat ^ step] for step in (1, 3)]
        drawing = asked == view.trump or 2 * len(ours) > len(theirs) + 1
        if drawing and ours and theirs and any(view.trump not in voids for voids in rivals):
            return (ours.unbeaten_by(theirs) or ours).lowest()
        if asked is None or any(asked in voids for voids in rivals) or play.sure(view, hand - ours):
            return play.open_suit(view)
        if cards := hand.of_suit(asked):
            return cards.highest() if len(cards) < 3 else cards.lowest()
        return play.open_suit(view)

    def follow(self, view: TrickView) -> Card:
        return play.contest(view)

    discard = follow


def partners_suit(view: TrickView) -> Suit | None:
    """The suit of partner's first lead, which asks for that suit to be led back."""
    for seat, card in view.history[::4]:
        if seat == view.partner and isinstance(card, Card):
            return card.suit
    return None
