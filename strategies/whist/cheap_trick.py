from cardsim import Card, TrickView
from cardsim.strategies.common._cardplay import cheapest

from .top_card import TopCard


class CheapTrick(TopCard):
    """Wins as cheaply as it can, and leaves its partner's tricks alone."""

    def follow(self, view: TrickView) -> Card:
        return cheapest(view)

    discard = follow
