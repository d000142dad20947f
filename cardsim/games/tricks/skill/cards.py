"""The features of a choice among cards: to lead, to follow, to play off suit or to part with.

Each constant is where one group of features starts, and at most one of a group is present unless
its comment says otherwise. They use only what the seat to move can see.
"""

from typing import Final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.moves import GIVE
from cardsim.games.tricks.facts import tricks_of
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.skill.choice import Choice, within
from cardsim.games.tricks.skill.network import Network
from cardsim.games.tricks.skill.table import LITTLE, Ranking, Table, above, suit_places
from cardsim.games.tricks.variant import NO_SEAT

# The deal.
_STAGE: Final = 0  # By the tricks left. Before play, by the cards chosen and where they go.
_SEATS: Final = _STAGE + 14  # By the players, the rivals still to play, and the partner's part.
_STANDING: Final = _SEATS + 5 * 4 * 4  # By our lead in tricks, and which side called.
_OWN_BID: Final = _STANDING + 9 * 4  # By the tricks that we lack, and whether we bid none.
_OUR_BIDS: Final = _OWN_BID + 8 * 2  # The same of our side, and a partner's unbroken nil.
_THEIR_BIDS: Final = _OUR_BIDS + 8 * 3  # By the tricks that nobody needs, and the rivals' nils.
_TAKERS_BID: Final = _THEIR_BIDS + 7 * 4  # By the tricks that the seat now winning lacks.
_TAKEN: Final = _TAKERS_BID + 5  # By who has the points so far, and how many cards those are.
_AT_STAKE: Final = _TAKEN + 5 * 4  # By the points in the trick, and where the prizes are.
_WINNING: Final = _AT_STAKE + 7 * 4  # By the cards above the winning one, and what are trumps.
_LED: Final = _WINNING + 4 * 3  # By the unseen cards of the suit led, and who lacks it.
# The hand.
_TRUMPS: Final = _LED + 8 * 3  # By how many we and the others have.
_SURE: Final = _TRUMPS + 6 * 8  # By our sure winners, and the tricks that they leave open.
_SHAPE: Final = _SURE + 5 * 7  # For each suit, by its length and how safe its ends are.
# The suit of a card.
_LENGTHS: Final = _SHAPE + 2 * 6 * 3 * 3  # By how many we and the others have.
_HONOURS: Final = _LENGTHS + 2 * 7 * 10  # By which of its four best cards are ours.
_HAZARDS: Final = _HONOURS + 2 * 16  # By who lacks it, and its points and prizes.
# The card.
_RANK: Final = _HAZARDS + 3 * 2 * 3 * 2  # By the unseen cards above and below it.
_ORDER: Final = _RANK + 2 * 7 * 6  # By our own cards above and below it.
_WORTH: Final = _ORDER + 2 * 2 * 3 * 3  # By its points, and whether it beats a prize.
FEATURES: Final = _WORTH + 2 * 5 * 2


def weigh_cards(
    choice: Choice, network: Network, table: Table, position: TrickPosition, legal: i64
) -> None:
    """Offers the legal cards, but only one of any that are as good as each other."""
    facts, seat = position.facts, position.turn
    ranking, side = table.rankings[facts.order.trump], i64(table.sides[seat])
    held, gone = position.hands[seat].mask, i64(0)
    if facts.rules.has_secrets:
        gone = position.hidden[seat].mask
    hand = ranking.places(held & ~gone if position.kind else held)
    unseen = ranking.places(position.unplayed & ~held)
    behind = _still_to_play(position)

    choice.begin(network)
    if position.kind:
        way = min(facts.passing, 3) if position.kind == GIVE else i64(0)
        network.add(_STAGE + bits.count(gone) * 4 + way)
    else:
        network.add(_STAGE + min(position.tricks_left, 13))
    _add_seats(network, position, side, behind)
    if facts.rules.bidding is not None:
        _add_bids(network, position, side, behind)
    if ranking.counting:
        prizes = unseen & ranking.prizes
        whose = i64(1) if hand & ranking.prizes else i64(0)
        if prizes:
            whose = i64(3) if prizes & ranking.places(gone) else i64(2)
        _add_points(network, position, side, whose)
    if position.in_trick:
        _add_trick(network, position, ranking, unseen, behind & ~side)
    _add_hand(network, ranking, hand, unseen, position.tricks_left)
    network.keep()

    for suit in range(i64(4)):
        cards = legal & facts.order.cards_of(suit)
        if cards:
            ours, theirs = hand & suit_places(suit), unseen & suit_places(suit)
            network.back()
            _add_suit(network, ranking, suit, ours, theirs, _lacking(position, suit) & behind, side)
            _offer(choice, network, position, ranking, cards, ours, theirs)


def _still_to_play(position: TrickPosition) -> i64:
    """The mask of the seats that play to this trick after the one to move."""
    seats: i64 = 0
    seat, resting = position.turn, i64(position.facts.resting != NO_SEAT)
    for _ in range(position.players - resting - position.in_trick - 1):
        seat = position._after(seat)
        seats |= bits.bit(seat)
    return seats


def _lacking(position: TrickPosition, suit: i64) -> i64:
    clubs, diamonds, hearts, spades = position.voids
    return (spades if suit & 1 else hearts) if suit & 2 else (diamonds if suit & 1 else clubs)


def _add_seats(network: Network, position: TrickPosition, side: i64, behind: i64) -> None:
    players, caller, has_partner = position.players, position.facts.caller, side & side - 1 != 0
    part = i64(has_partner)
    if position.in_trick and side >> position.taker & 1:
        part = 2
    elif side & behind:
        part = 3
    rivals = min(bits.count(behind & ~side), 3)
    network.add(_SEATS + (within(players, 2, 6) * 4 + rivals) * 4 + part)
    ours: i64 = 0
    theirs: i64 = 0
    for seat in range(players):
        won = tricks_of(position.won, seat, players)
        if side >> seat & 1:
            ours += won
        else:
            theirs = theirs + won if has_partner else max(theirs, won)
    called = (
        i64(0) if caller == NO_SEAT else 1 + (side >> caller & 1) + i64(caller == position.turn)
    )
    network.add(_STANDING + within(ours - theirs, -4, 4) * 4 + called)


def _add_bids(network: Network, position: TrickPosition, side: i64, behind: i64) -> None:
    ours: i64 = 0
    theirs: i64 = 0
    nils: i64 = 0
    taker = position.taker if position.in_trick else i64(NO_SEAT)
    has_partner = side & side - 1 != 0
    for seat in range(position.players):
        bid: i64 = position.facts.bids[seat]
        lacking = bid - tricks_of(position.won, seat, position.players)
        nils |= i64(not bid and not lacking) << seat
        if seat == position.turn:
            network.add(_OWN_BID + within(lacking, -2, 5) * 2 + i64(not bid))
        elif seat == taker:
            network.add(_TAKERS_BID + within(lacking, -1, 3))
        if side >> seat & 1:
            ours += lacking
        else:
            theirs += lacking if has_partner else max(lacking, 0)
    if has_partner:
        partners = nils & side & ~bits.bit(position.turn)
        covered = i64(partners != 0) + i64(partners & behind != 0)
        network.add(_OUR_BIDS + within(ours, -2, 5) * 3 + covered)
    nils &= ~side
    exposed = i64(nils != 0) + i64(nils & behind != 0)
    if taker != NO_SEAT and nils >> taker & 1:
        exposed = 3
    spare = position.tricks_left - max(ours, 0) - max(theirs, 0)
    network.add(_THEIR_BIDS + within(spare, -3, 3) * 4 + exposed)


def _add_points(network: Network, position: TrickPosition, side: i64, prizes: i64) -> None:
    facts = position.facts
    takers: i64 = 0
    cards: i64 = 0
    for seat in range(position.players):
        taken: i64 = facts.taken[seat]
        takers |= i64(taken != 0) << seat
        cards |= taken
    who = i64(takers != 0)  # Nobody, or several. The rest are one side, which might take them all.
    if takers and not takers & ~side:
        who = 2
    elif bits.count(takers) == 1:
        who = i64(4) if position.in_trick and takers >> position.taker & 1 else i64(3)
    network.add(_TAKEN + who * 4 + min((bits.count(cards) + 1) // 3, 3))
    points = facts.rules.points_in(position.pile & facts.rules.point_cards, facts.order.trumps)
    size = within(points, -1, 2) + i64(points >= 5) + i64(points >= 10) + i64(points >= 20)
    network.add(_AT_STAKE + size * 4 + prizes)


def _add_trick(
    network: Network, position: TrickPosition, ranking: Ranking, unseen: i64, rivals: i64
) -> None:
    winning = ranking.place(position.winning)
    led = ranking.place(bits.lowest(position.lead_suit)) & 3
    trumps = i64(winning & 3 == ranking.trump) + i64(led == ranking.trump)
    network.add(_WINNING + min(above(unseen, winning), 3) * 3 + trumps)
    lacking = min(bits.count(_lacking(position, led) & rivals), 2)
    network.add(_LED + min(bits.count(unseen & suit_places(led)), 7) * 3 + lacking)


def _add_hand(network: Network, ranking: Ranking, hand: i64, unseen: i64, tricks: i64) -> None:
    sure = bits.count(hand & ~bits.beaten_by(unseen))
    network.add(_SURE + min(sure, 4) * 7 + within(tricks - sure, 0, 6))
    higher = unseen & ~bits.beaten_by(hand)
    for suit in range(i64(4)):
        cards, is_trump = suit_places(suit), i64(suit == ranking.trump)
        ours, theirs = hand & cards, unseen & cards
        over, under = bits.count(higher & cards), bits.count(theirs & (ours & -ours) - 1)
        length = is_trump * 6 + min(bits.count(ours), 5)
        network.add(_SHAPE + (length * 3 + min(over, 2)) * 3 + min((under + 1) >> 1, 2))
        if is_trump:
            network.add(_TRUMPS + min(bits.count(ours), 5) * 8 + min(bits.count(theirs), 7))


def _add_suit(
    network: Network, ranking: Ranking, suit: i64, ours: i64, theirs: i64, lacking: i64, side: i64
) -> None:
    is_trump = i64(suit == ranking.trump)
    length = is_trump * 7 + within(bits.count(ours), 1, 7)
    network.add(_LENGTHS + length * 10 + min(bits.count(theirs), 9))
    honours, left = is_trump, ours | theirs
    for _ in range(i64(4)):
        lower = left & bits.beaten_by(left)
        honours, left = honours * 2 + i64(ours & left & ~lower != 0), lower
    network.add(_HONOURS + honours)
    voids = min(bits.count(lacking & ~side), 2) * 2 + i64(lacking & side != 0)
    prize = i64(2) if theirs & ranking.prizes else i64(ours & ranking.prizes != 0)
    counts = i64(ranking.counting & ~ranking.prizes & suit_places(suit) != 0)
    network.add(_HAZARDS + (voids * 3 + prize) * 2 + counts)


def _offer(
    choice: Choice,
    network: Network,
    position: TrickPosition,
    ranking: Ranking,
    cards: i64,
    ours: i64,
    theirs: i64,
) -> None:
    """Offers cards of one suit, in which we hold the places `ours` and the others `theirs`."""
    winners = ranking.places(cards & position.beating)
    losers, others = ours & ~winners, bits.count(theirs)
    turning = (winners & -winners) | (losers & ~bits.beaten_by(losers))  # Next to the winning card.
    # A scoring function that is told who took each card may tell any two apart.
    merges = not (choice.listing and position.facts.rules.keeps_tricks)
    last: i64 = -1
    while cards:
        card = bits.lowest(cards)
        cards &= cards - 1
        place, counts = ranking.place(card), ranking.counts(card)
        over, wins = above(theirs, place), winners >> place & 1
        likeness = (over * 2 + wins) * 8 + counts
        if likeness == last and counts <= LITTLE and merges:
            continue
        last = likeness
        own_over = above(ours, place)
        own_under = bits.count(ours) - own_over - 1
        edge = wins * 2 + (turning >> place & 1)
        over_prize = i64(theirs & ranking.prizes & bits.bit(place) - 1 != 0)
        choice.offer(
            network,
            card,
            _RANK + (wins * 7 + min(over, 6)) * 6 + min(others - over, 5),
            _ORDER + (edge * 3 + min(own_over, 2)) * 3 + min(own_under, 2),
            _WORTH + (wins * 5 + counts) * 2 + over_prize,
        )
