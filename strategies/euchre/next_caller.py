from cardsim import Card, Cards, EuchrePlayer, Suit, TrickView
from cardsim.strategies.common import _cardplay as play

from .three_trumps import callable_suits, same_colour, trumps_in

# A hand's strength is about the number of tricks that it will take.
RIGHT_BOWER, LEFT_BOWER = 1.0, 0.8
TRUMPS = {14: 0.65, 13: 0.55, 12: 0.5, 10: 0.45, 9: 0.45}
SIDE_CARDS = {14: 0.45, 13: 0.1}
TO_CALL, TO_GO_ALONE = 2.0, 2.8


class NextCaller(EuchrePlayer):
    """Calls by strength and seat, favours next, goes alone, and draws trumps as the caller."""

    def call(self, view: TrickView) -> Suit | None:
        worth, suit = max((prospects(view, suit), suit) for suit in callable_suits(view))
        return suit if worth >= TO_CALL or not view.allows(None) else None

    def bury(self, view: TrickView) -> Card:
        hand, trump = view.hand, view.trump
        return max(
            view.legal, key=lambda card: (strength(hand - card, trump), -view.strength(card))
        )

    def go_alone(self, view: TrickView) -> bool:
        target = view.rules["to"]
        needed = target is None or view.scores[view.seat] + 2 < target
        return needed and strength(view.hand, view.trump) >= TO_GO_ALONE

    def lead(self, view: TrickView) -> Card:
        trumps = view.hand & view.trumps
        if trumps and view.caller in (view.seat, view.partner) and view.unseen & view.trumps:
            best = play.strongest(view, trumps)
            if not play.may_lose(view, best):
                return best
            if not any(view.tricks_won) and (view.caller == view.partner or len(trumps) > 2):
                return best if view.caller == view.partner else play.weakest(view, trumps)
        return play.open_suit(view)

    def follow(self, view: TrickView) -> Card:
        return play.contest(view)

    discard = follow


def strength(hand: Cards, suit: Suit) -> float:
    """What five cards are worth with that suit as trumps. A void is a chance to ruff."""
    trumps = trumps_in(hand, suit)
    side = hand - trumps
    voids = side.suit_lengths().count(0) - 1
    worth = sum(trump_worth(card, suit) for card in trumps)
    worth += sum(SIDE_CARDS.get(card.rank, 0) for card in side)
    return worth + 0.15 * min(voids, max(len(trumps) - 1, 0))


def trump_worth(card: Card, suit: Suit) -> float:
    """What one trump is worth."""
    if card.rank == 11:
        return RIGHT_BOWER if card.suit == suit else LEFT_BOWER
    return TRUMPS[card.rank]


def prospects(view: TrickView, suit: Suit) -> float:
    """The hand's strength, allowing for who gets the turned card or what its refusal shows."""
    hand, turned = view.hand, view.turned
    place = (view.seat - view.dealer) % 4  # 0 is the dealer, and 2 its partner.
    if suit != turned.suit:
        # The dealer's side would have taken the card with a bower, so it is weak in that colour.
        favoured = (suit == same_colour(turned.suit)) == (place % 2 == 1)
        return strength(hand, suit) + (0.3 if favoured else 0)
    if place == 0:
        return max(strength((hand | turned) - card, suit) for card in hand)
    return strength(hand, suit) + trump_worth(turned, suit) * (0.4 if place == 2 else -0.6)
