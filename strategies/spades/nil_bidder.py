from cardsim import SUITS, Card, Cards, SpadesPlayer, Suit, TrickView
from cardsim.strategies.common import _cardplay as play

# What an ace, a king and a queen outside spades are worth, by the length of their suit.
HONOURS = {
    14: (0, 1, 1, 1, 0.95, 0.9, 0.8, 0.6),
    13: (0, 0.15, 0.7, 0.7, 0.6, 0.45, 0.25, 0),
    12: (0, 0, 0.15, 0.3, 0.2, 0.1, 0, 0),
}


class NilBidder(SpadesPlayer):
    """Counts its tricks, bids and covers nil, attacks the other side's, and avoids bags."""

    def bid(self, view: TrickView) -> int:
        hand, partner = view.hand, view.bids[view.partner]
        if partner != 0 and nil_chance(hand) + 0.03 * ((partner or 3) - 3) > 0.56:
            return 0
        # Falling short costs far more than a trick over, so it rounds down.
        return play.nearest_bid(view, max(tricks_in(hand) - 0.4, 1))

    def lead(self, view: TrickView) -> Card:
        legal = view.legal
        if is_nil(view, view.seat):
            return play.escape(view)
        if is_nil(view, view.partner):
            return (legal.unbeaten_by(view.unseen) or legal).highest()
        if rival_nil(view) is not None or has_enough(view):
            return play.escape(view)
        return play.open_suit(view)

    def follow(self, view: TrickView) -> Card:
        if is_nil(view, view.seat):
            return play.duck(view)
        winners, later = view.winners, play.seats_to_play(view)
        if is_nil(view, view.partner) and winners:
            if view.taker == view.partner:
                return play.weakest(view, winners)
            if view.partner in later:
                return winners.lowest() if view.decision == "discard" else winners.highest()
        rival = rival_nil(view)
        if rival == view.taker and view.legal - winners:
            return play.duck(view)
        if rival in later and view.winning.rank < 9:
            return play.throw(view)
        return play.duck(view) if has_enough(view) else play.contest(view)

    discard = follow


def tricks_in(hand: Cards) -> float:
    """The tricks that a hand should take with honours, long spades and ruffs."""
    lengths, spades = hand.suit_lengths(), hand.of_suit(Suit.SPADES)
    side = hand.without_suit(Suit.SPADES).above("JC")
    honours = sum(HONOURS[card.rank][min(lengths[card.suit], 7)] for card in side)
    # A high spade wins if there is a low one to give to each higher spade that is out.
    high = sum(14 - card.rank < len(spades) for card in spades.above("TC"))
    long = max(len(spades) - 3, 0)
    short = sum(max(2.4 - lengths[suit], 0) for suit in SUITS[:3])
    spare = max(min(len(spades), 3) - high, 0)
    return honours + min(high + 0.85 * long + 0.7 * min(short, spare), len(spades))


def nil_chance(hand: Cards) -> float:
    """Roughly the chance of taking no trick. The low cards of a suit shelter its high ones."""
    chance = 1.0
    for suit in SUITS:
        cards = hand.of_suit(suit)
        for place, card in enumerate(cards[:3]):
            chance *= 1 - min(max(card.rank - 5 - 2.5 * place, 0) ** 2 * 0.009, 0.9)
    spades = hand.of_suit(Suit.SPADES)
    for card in spades.above("TC"):
        chance *= (0.85, 0.7, 0.4, 0)[card.rank - 11]
    return chance * 0.4 ** max(len(spades) - 3, 0)


def is_nil(view: TrickView, seat: int) -> bool:
    """Whether a seat has bid nil and has no trick yet."""
    return view.bids[seat] == 0 and not view.tricks_won[seat]


def rival_nil(view: TrickView) -> int | None:
    """An opponent whose nil can still be broken."""
    return next((seat for seat in (view.seat ^ 1, view.seat ^ 3) if is_nil(view, seat)), None)


def has_enough(view: TrickView) -> bool:
    """Whether more tricks would only be bags, which cost in a match and seldom in one deal."""
    if view.rules["to"] is None:
        return False
    bids, won, side = view.bids, view.tricks_won, view.seat % 2
    ours, theirs = (sum(bids[each::2]) - sum(won[each::2]) for each in (side, 1 - side))
    can_set = theirs > 0 and len(view.hand) - theirs < 2
    return bool(ours <= 0 and not can_set)
