from cardsim import Card, EuchrePlayer, Suit, TrickView


class Passer(EuchrePlayer):
    """Calls only when it must, and takes any trick that it can."""

    def call(self, view: TrickView) -> Suit | None:
        if view.allows(None):
            return None
        suits = view.hand.without_suit(view.turned.suit)
        return suits.longest_suit() if suits else Suit(3 - view.turned.suit)

    def go_alone(self, view: TrickView) -> bool:
        return False

    def lead(self, view: TrickView) -> Card:
        return view.legal.highest()

    def follow(self, view: TrickView) -> Card:
        return (view.winners or view.legal).lowest()

    bury = discard = follow
