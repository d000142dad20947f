from cardsim import Card, Suit, TrickPlayer, TrickView
from cardsim.strategies.common import _cardplay as play


class Conventional(TrickPlayer):
    """Draws trumps from five, returns its partner's suit, and plays second low and third high."""

    def __init__(self) -> None:
        self.partners_suit: Suit | None = None

    def lead(self, view: TrickView) -> Card:
        hand, unseen = view.hand, view.unseen
        ours, theirs = hand & view.trumps, unseen & view.trumps
        rivals = [view.voids[view.seat ^ step] for step in (1, 3)]
        if ours and theirs and any(view.trump not in voids for voids in rivals):
            invited = self.partners_suit == view.trump
            if invited or 2 * len(ours) > len(theirs) + 1:
                return (ours.unbeaten_by(theirs) or ours).lowest()
        suit = self.partners_suit
        if suit is None or any(suit in voids for voids in rivals) or play.sure(view, hand - ours):
            return play.open_suit(view)
        cards = hand.of_suit(suit)
        if not cards:
            return play.open_suit(view)
        return cards.highest() if len(cards) < 3 else cards.lowest()

    def follow(self, view: TrickView) -> Card:
        if self.partners_suit is None and view.leader == view.partner:
            self.partners_suit = view.lead_suit
        return play.contest(view)

    discard = follow
