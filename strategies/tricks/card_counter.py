from cardsim import Card, Cards, TrickPlayer, TrickView


class CardCounter(TrickPlayer):
    """Tracks the unseen cards and the voids, and spends high cards only on sure tricks."""

    def lead(self, view: TrickView) -> Card:
        hand, unseen = view.hand, view.unseen
        ours, theirs = hand.suit_lengths(), unseen.suit_lengths()
        # The suit that we hold most of, and others least, is the first to become all ours.
        cards = hand.of_suit(hand.best_suit([2 * ours[n] - theirs[n] for n in (0, 1, 2, 3)]))
        return (cards.unbeaten_by(unseen) or cards).lowest()

    def follow(self, view: TrickView) -> Card:
        legal = view.legal
        winners = legal.above(view.winning)
        if not winners:
            return legal.lowest()
        return (winners.unbeaten_by(threats(view)) or legal).lowest()

    def discard(self, view: TrickView) -> Card:
        hand = view.hand
        return (hand - hand.unbeaten_by(view.unseen) or hand).lowest()


def threats(view: TrickView) -> Cards:
    """The cards that the seats after ours might still play to this trick."""
    players, suit, voids = view.players, view.lead_suit, view.voids
    for step in range(1, players - len(view.trick)):
        if suit not in voids[(view.seat + step) % players]:
            return view.unseen
    return Cards()
