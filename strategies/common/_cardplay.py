"""Card play that the bots of several trick games share. It counts trumps and bowers."""

from collections.abc import Iterable

from cardsim import Card, Cards, Suit, TrickView


def weakest(view: TrickView, cards: Iterable[Card]) -> Card:
    """The lowest card, and a trump only if all are."""
    return min(cards, key=view.strength)


def strongest(view: TrickView, cards: Iterable[Card]) -> Card:
    """The highest trump, or else the highest card."""
    return max(cards, key=view.strength)


def seats_to_play(view: TrickView) -> list[int]:
    """The seats that play to this trick after ours."""
    seat, players, resting = view.seat, view.players, view.resting
    seats = [(seat + step) % players for step in range(1, players)]
    return [each for each in seats if each != resting][: view.to_play]


def may_lose(view: TrickView, card: Card) -> bool:
    """Whether an opponent who has yet to play could beat a card, if it follows suit when it may."""
    if not view.to_play:
        return False
    unseen, trump, power = view.unseen, view.trump, view.strength(card)
    suit: Suit = view.lead_suit or view.suit_of(card)
    trumps = unseen & view.trumps
    following = trumps if suit == trump else unseen.of_suit(suit) - trumps
    voids, partner = view.voids, view.partner
    for seat in seats_to_play(view):
        answers = following if following and suit not in voids[seat] else trumps
        if seat == partner or not answers or (answers is trumps and trump in voids[seat]):
            continue
        if max(map(view.strength, answers)) > power:
            return True
    return False


def sure(view: TrickView, cards: Cards) -> list[Card]:
    """Those of some winning cards that should stay winning."""
    return [card for card in cards if not may_lose(view, card)]


def cheapest(view: TrickView) -> Card:
    """The weakest card that takes the trick from an opponent, or else the weakest of all."""
    winners = view.winners
    return weakest(view, winners if winners and view.taker != view.partner else view.legal)


def throw(view: TrickView) -> Card:
    """The card that is least likely to take a later trick."""
    legal = view.legal
    plain = legal - view.trumps
    return weakest(view, plain - plain.unbeaten_by(view.unseen) or legal)


def duck(view: TrickView) -> Card:
    """The strongest card that loses. If all win, one that may yet be beaten, or the strongest."""
    legal = view.legal
    if losers := legal - view.winners:
        return strongest(view, losers)
    low = weakest(view, legal)
    return low if may_lose(view, low) else strongest(view, legal)


def escape(view: TrickView) -> Card:
    """The lead that is most likely to lose."""
    unseen = view.unseen

    def risk(card: Card) -> float:
        others = unseen.of_suit(card.suit)
        return (len(others.below(card)) + 0.5) / (len(others) + 0.5) + 0.2 * (card in view.trumps)

    return min(view.legal, key=risk)


def contest(view: TrickView) -> Card:
    """Plays for our side to take the trick: second hand low, third hand high, and ruff."""
    winners, ours = view.winners, view.taker == view.partner
    if not winners or (ours and not may_lose(view, view.winning)):
        return throw(view)
    ruffing = view.decision == "discard"
    if ours and ruffing and view.winning.rank >= 13:
        return throw(view)
    if safe := sure(view, winners):
        return weakest(view, safe)
    if ruffing:
        return weakest(view, winners)
    if view.partner in seats_to_play(view) or (ours and view.winning.rank >= 11):
        return throw(view)
    return strongest(view, winners)


def nearest_bid(view: TrickView, tricks: float) -> int:
    """The legal bid that is closest to an estimate."""
    bids = [bid for bid in view.moves if isinstance(bid, int)]
    return min(bids, key=lambda bid: abs(bid - tricks))


def open_suit(view: TrickView) -> Card:
    """A lead outside trumps: a sure winner, a suit that partner can ruff, or a long suit."""
    legal, trump, voids = view.legal, view.trump, view.voids
    plain = legal - view.trumps
    if not plain:
        best = strongest(view, legal)
        return weakest(view, legal) if may_lose(view, best) else best
    if winners := sure(view, plain):
        return winners[-1]
    partner, unseen = voids[view.partner], view.unseen
    rivals = [voids[(view.seat + step) % view.players] for step in (1, -1)]

    def promise(card: Card) -> float:
        suit, cards = card.suit, plain.of_suit(card.suit)
        ruffs = [suit in each and trump not in each for each in (partner, *rivals)]
        exposed = len(unseen.of_suit(suit).above(cards.highest())) == 1
        single = len(cards) == 1 and bool(view.hand & view.trumps)
        return 6 * ruffs[0] - 5 * any(ruffs[1:]) + 4 * single - 2 * exposed + 0.5 * len(cards)

    cards = plain.of_suit(max(plain, key=promise).suit)
    top = cards.highest()
    in_sequence = len(cards) > 1 and top.rank >= 11 and cards[-2].rank == top.rank - 1
    return top if in_sequence else cards.lowest()
