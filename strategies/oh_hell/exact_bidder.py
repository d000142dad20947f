from cardsim import Card, OhHellPlayer, TrickView
from cardsim.strategies.common import _cardplay as play

from .take_or_duck import wanted


class ExactBidder(OhHellPlayer):
    """Bids from each card's chance, and plays to keep just the winners that it still needs."""

    def bid(self, view: TrickView) -> int:
        # A spare winner is easier to lose than a missing one is to find, so it bids low.
        return play.nearest_bid(view, sum(chances(view).values()) - 0.04 * len(view.hand))

    def lead(self, view: TrickView) -> Card:
        return best_play(view) if wanted(view) else play.escape(view)

    def follow(self, view: TrickView) -> Card:
        return best_play(view) if wanted(view) else play.duck(view)

    discard = follow


def chances(view: TrickView) -> dict[Card, float]:
    """Roughly how likely each card is to take a trick before the deal ends."""
    hand, unseen, trumps = view.hand, view.unseen, view.trumps
    rivals, size = int(view.players) - 1, len(hand)
    each = size / len(unseen)  # The chance that one rival holds a given card.
    dealt = min(each * rivals, 1)
    ruffers = 1 - (1 - each) ** len(unseen & trumps)
    found = {}
    for card in hand:
        ours, theirs = hand.of_suit(card.suit), unseen.of_suit(card.suit)
        higher, above, guards = (
            len(theirs.above(card)),
            len(ours.above(card)),
            len(ours.below(card)),
        )
        if card in trumps:
            ruff = min(0.22 + 0.16 * above, 0.9) * min(3 / rivals, 1) ** 0.5
            found[card] = ruff + (1 - ruff) * (1 - dealt * (0.3 if guards else 0.45)) ** higher
        else:
            void = (1 - each) ** max(len(theirs) - 2.5 * (above + higher * dealt), 0)
            top = (1 - dealt * (0.4 if guards else 0.7)) ** higher
            found[card] = top * (1 - void * ruffers) ** rivals * min(size / 3, 1) ** 0.7
    return found


def best_play(view: TrickView) -> Card:
    """The card after which this trick and the rest of the hand come nearest to the bid."""
    need, worth, winners = wanted(view), chances(view), view.winners
    if need < 0:
        need = len(worth)
    total, unseen = sum(worth.values()), view.unseen

    def miss(card: Card) -> float:
        now = 0.0
        if card in winners:
            higher = len(unseen.of_suit(card.suit).above(card))
            beaten = min(len(worth) / len(unseen) * int(view.to_play), 1) * 0.8
            now = 0.8 * (1 - beaten) ** higher if play.may_lose(view, card) else 1.0
        gap = total - worth[card] - need
        return now * (gap + 1) ** 2 + (1 - now) * gap**2 - 0.5 * now

    return min(view.legal, key=miss)
