from cardsim import Card, Cards, HeartsPlayer, Suit, TrickView
from cardsim.strategies.common._cardplay import may_lose, seats_to_play

QUEEN, JACK = Card("QS"), Card("JD")
TOP_SPADES = Cards("QS KS AS")
MOON_ALARM = 16  # A seat with this many points, when nobody else has any, may take them all.


class QueenHunter(HeartsPlayer):
    """Passes to void a suit, flushes out the queen, sheds on safe tricks and stops a moon."""

    def give(self, view: TrickView) -> Cards:
        hand = view.hand
        for _ in range(3):
            hand -= most_dangerous(view, hand, hand)
        return view.hand - hand

    def lead(self, view: TrickView) -> Card:
        legal, unseen = view.legal, view.unseen
        if shooter(view) is not None and (stop := legal.of_suit(Suit.HEARTS).unbeaten_by(unseen)):
            return stop.lowest()
        spades = legal.of_suit(Suit.SPADES)
        if QUEEN in unseen and spades and not spades & TOP_SPADES:
            return spades.highest()
        return min(legal, key=lambda card: lead_risk(view, card))

    def follow(self, view: TrickView) -> Card:
        legal, winners, trick = view.legal, view.winners, Cards(view.trick)
        losers, harmless = legal - winners, winners - QUEEN
        if QUEEN in losers:
            return QUEEN
        if view.rules["jack"] and QUEEN not in trick:
            if JACK in winners and not may_lose(view, JACK):
                return JACK
            if JACK in trick and winners:
                return winners.highest()
            losers = losers - JACK or losers
        if harmless and QUEEN not in trick:
            hearts = trick.of_suit(Suit.HEARTS)
            if shooter(view) is not None if hearts else is_safe(view):
                return harmless.highest()
        if losers:
            return losers.highest()
        low = harmless.lowest()
        exposed = view.lead_suit == Suit.SPADES and QUEEN in view.unseen
        return low if may_lose(view, low) or (exposed and view.to_play) else harmless.highest()

    def discard(self, view: TrickView) -> Card:
        legal, threat = view.legal, shooter(view)
        if QUEEN in legal:
            return QUEEN
        if threat is not None and (hearts := legal.of_suit(Suit.HEARTS)):
            if view.taker != threat and threat not in seats_to_play(view):
                return hearts.lowest()
            legal = legal - hearts.highest()  # It may yet take a heart.
        return most_dangerous(view, legal, view.hand)


def shooter(view: TrickView) -> int | None:
    """The other seat that looks like shooting the moon, if there is one."""
    points = view.points
    most = max(points)
    alone = most >= MOON_ALARM and sum(each > 0 for each in points) == 1
    return points.index(most) if alone and points[view.seat] != most else None


def most_dangerous(view: TrickView, cards: Cards, hand: Cards) -> Card:
    """The card that is most likely to take points: a high one with few low ones to guard it."""
    unseen = view.unseen
    queen_in_play = QUEEN in unseen or QUEEN in view.hand
    prized = view.rules["jack"] and (JACK in unseen or JACK in hand)

    def danger(card: Card) -> float:
        ours, theirs = hand.of_suit(card.suit), unseen.of_suit(card.suit)
        guards = len(ours.below(card))
        if card.suit == Suit.SPADES and queen_in_play:
            if card not in TOP_SPADES:
                return -1
            return 3 + (card == QUEEN) if len(ours - TOP_SPADES) < 4 else 0.3
        if not theirs or (prized and card.suit == JACK.suit and card >= JACK):
            return -0.5
        height = len(theirs.below(card)) / len(theirs)
        floor = len(theirs.below(ours.lowest())) / len(theirs)
        return height + 0.6 * floor - 0.08 * guards + 0.15 * (card.suit == Suit.HEARTS)

    return max(cards, key=danger)


def is_safe(view: TrickView) -> bool:
    """Whether the seats after ours are unlikely to add points to this trick."""
    if not view.to_play or not any(view.tricks_won):
        return True
    suit, unseen, voids = view.lead_suit, view.unseen, view.voids
    if suit == Suit.HEARTS or any(suit in voids[seat] for seat in seats_to_play(view)):
        return False
    if QUEEN not in unseen:
        return len(unseen.of_suit(suit)) >= view.players + view.to_play - 1
    return suit != Suit.SPADES and len(unseen.of_suit(suit)) >= view.players + view.to_play + 2


def lead_risk(view: TrickView, card: Card) -> float:
    """Roughly the points that a lead will cost, less a little for shortening a short suit."""
    hand, unseen, suit = view.hand, view.unseen, card.suit
    theirs = unseen.of_suit(suit)
    if card == QUEEN or (card in TOP_SPADES and QUEEN in unseen):
        return 13 if theirs.below(card) or not theirs else -1
    lower, higher = len(theirs.below(card)), len(theirs.above(card))
    holds = (lower / len(theirs)) ** min(higher, 2) if higher else 1.0
    ruffed = len(theirs) < 2 * view.players - 2 or any(suit in each for each in view.voids)
    cost = 4 if suit == Suit.HEARTS else 1 + ruffed * (7 if QUEEN in unseen else 2)
    guarding = suit == Suit.SPADES and hand & TOP_SPADES and QUEEN in hand | unseen
    return float(holds * cost + 0.15 * len(hand.of_suit(suit)) + 2 * bool(guarding) + (not theirs))
