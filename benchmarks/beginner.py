"""A bot as a beginner writes one, full of lists and lambdas."""

from cardsim import TrickPlayer


class Beginner(TrickPlayer):
    def lead(self, view):
        cards = sorted(view.legal, key=lambda card: card.rank)
        return cards[-1]

    def follow(self, view):
        winners = [card for card in view.legal if card.rank > view.winning.rank]
        if winners:
            return min(winners, key=lambda card: card.rank)
        return min(list(view.legal), key=lambda card: card.rank)

    def discard(self, view):
        return sorted(list(view.hand), key=lambda card: card.rank)[0]  # noqa: C414
