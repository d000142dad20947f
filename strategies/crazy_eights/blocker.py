from cardsim import SUITS, Card, Cards, EightsPlayer, EightsView, Suit


class Blocker(EightsPlayer):
    """Counts cards, and turns play to the suits on which rivals with few cards have drawn."""

    def play(self, view: EightsView) -> Card:
        choices = view.legal.without_rank(8) or view.legal
        if len(choices) == 1:
            return choices.lowest()
        return self.best_of(choices, view)

    def best_of(self, choices: Cards, view: EightsView) -> Card:
        """The card that leaves the others the hardest suit and rank to match."""
        unseen, can_change = view.unseen, choices.without_suit(view.suit)
        worth = self.worth_of_suits(view, unseen) if can_change else (0.0, 0.0, 0.0, 0.0)
        # A rank that has mostly been seen is one that nobody can use to change the suit.
        return choices.best(lambda card: worth[card.suit] - unseen.count_rank(card.rank) / 10)

    def name_suit(self, view: EightsView) -> Suit:
        worth = self.worth_of_suits(view, view.unseen)
        return SUITS[worth.index(max(worth))]

    def worth_of_suits(self, view: EightsView, unseen: Cards) -> list[float]:
        """For each suit, how much we would like it to be the one to match."""
        ours, theirs = view.hand.without_rank(8).suit_lengths(), unseen.suit_lengths()
        worth = [ours[suit] - theirs[suit] / 10 for suit in (0, 1, 2, 3)]
        me, sizes = view.seat, None
        for seat, suit in enumerate(view.drew_on):
            if suit is not None and seat != me:
                sizes = sizes or view.hand_sizes
                # The fewer cards a rival holds, the more it matters to make them draw.
                worth[suit] += 3 / sizes[seat]
        return worth
