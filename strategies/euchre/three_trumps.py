from cardsim import Card, Cards, Suit, TrickView
from cardsim.strategies.common._cardplay import cheapest, weakest

from .passer import Passer


class ThreeTrumps(Passer):
    """Calls with any three trumps, and leaves its partner's tricks alone."""

    def call(self, view: TrickView) -> Suit | None:
        suit = max(callable_suits(view), key=lambda each: len(trumps_in(view.hand, each)))
        return suit if len(trumps_in(view.hand, suit)) >= 3 or not view.allows(None) else None

    def bury(self, view: TrickView) -> Card:
        return weakest(view, view.legal)

    def follow(self, view: TrickView) -> Card:
        return cheapest(view)

    discard = follow


def callable_suits(view: TrickView) -> list[Suit]:
    """The suits that may be called now."""
    return [move for move in view.moves if isinstance(move, Suit)]


def same_colour(suit: Suit) -> Suit:
    """The other suit of that colour."""
    return Suit(3 - suit)


def trumps_in(hand: Cards, suit: Suit) -> Cards:
    """The cards that would be trumps if that suit were called."""
    return hand.of_suit(suit) | hand & Card(11, same_colour(suit))
