"""The features of a bid, of a call of trumps and of playing alone. See cards.py for the form."""

from typing import Final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.moves import BID, CALL, NAMING, PASSING
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.skill.choice import Choice, within
from cardsim.games.tricks.skill.network import Network
from cardsim.games.tricks.skill.table import Ranking, Table, above, suit_places
from cardsim.games.tricks.variant import NO_BID, NO_CARD

# The deal.
_TABLE: Final = 0  # By the players and the size of a hand.
_PLACE: Final = _TABLE + 6 * 14  # By the seats that speak after us, and the round of calls.
_PARTNER: Final = _PLACE + 5 * 2  # By the partner's bid.
_RIVALS: Final = _PARTNER + 8  # By how far the rivals' bids pass their share, and their nils.
# The hand, under the trumps that a move would give.
_CARD: Final = _RIVALS + 9 * 2  # For each card, by the unseen ones above it and its suit's length.
_SUIT: Final = _CARD + 2 * 10 * 5  # For each suit, by its length and how safe its lowest card is.
_AGAIN: Final = _SUIT + 2 * 8 * 3  # Both again, since a nil or a pass asks other things of a hand.
_TURNED: Final = 2 * _AGAIN - _CARD  # By the card that the dealer would take, and who that is.
# The move.
_MOVE: Final = _TURNED + 3 * 6  # By the bid. Or a pass, a call, playing together, playing alone.
_SHARE: Final = _MOVE + 14  # By how far a bid passes our share. Or by the suit called.
_TOTAL: Final = _SHARE + 9  # By how far all the bids would pass the tricks, and if we are last.
FEATURES: Final = _TOTAL + 9 * 2

_TURNED_SUIT: Final = 1
_SAME_COLOUR: Final = 2
_OTHER_COLOUR: Final = 3


def weigh_calls(
    choice: Choice, network: Network, table: Table, position: TrickPosition, legal: i64
) -> None:
    """Offers every legal move."""
    facts, seat, players = position.facts, position.turn, position.players
    after = (facts.dealer - seat) % players
    choice.begin(network)
    network.add(_TABLE + within(players, 2, 7) * 14 + min(facts.hand_size, 13))
    network.add(_PLACE + min(after, 4) * 2 + i64(facts.calls >= players))
    if position.kind == CALL:
        _weigh_suits(choice, network, table, position, legal)
        return
    ranking = table.rankings[facts.order.trump]
    if position.kind == BID:
        _weigh_bids(choice, network, ranking, table.sides[seat], position, legal)
    else:
        _add_hand(network, ranking, position, 0, _CARD)
        choice.offer(network, 0, _MOVE, _SHARE, _TOTAL)
        choice.offer(network, 1, _MOVE + 1, _SHARE + 1, _TOTAL + 1)


def _weigh_bids(
    choice: Choice,
    network: Network,
    ranking: Ranking,
    side: i64,
    position: TrickPosition,
    legal: i64,
) -> None:
    players, tricks = position.players, position.facts.hand_size
    total: i64 = 0
    excess: i64 = 0  # Like `expected`, in parts of a trick, of which each player has one.
    expected: i64 = -tricks
    nils: i64 = 0
    for seat in range(players):
        bid: i64 = position.facts.bids[seat]
        if bid == NO_BID:
            expected += tricks
            continue
        total += bid
        if side >> seat & 1:
            network.add(_PARTNER + min(bid, 7))
        else:
            excess, nils = excess + bid * players - tricks, nils | i64(not bid)
    network.add(_RIVALS + within(excess // players, -4, 4) * 2 + nils)
    spare, is_last = tricks - total - expected // players, position.turn == position.facts.dealer
    network.keep()
    block: i64 = 0
    while legal:
        bid = bits.lowest(legal)
        legal &= legal - 1
        if block != _CARD:
            block = i64(_CARD) if bid else i64(_AGAIN)
            network.back()
            _add_hand(network, ranking, position, 0, block)
        choice.offer(
            network,
            bid,
            _MOVE + min(bid, 13),
            _SHARE + within(bid - tricks // players, -3, 5),
            _TOTAL + within(bid - spare, -4, 4) * 2 + i64(is_last),
        )


def _weigh_suits(
    choice: Choice, network: Network, table: Table, position: TrickPosition, legal: i64
) -> None:
    facts, seat = position.facts, position.turn
    network.keep()
    if legal >> PASSING & 1:
        _add_hand(network, table.rankings[NO_SUIT], position, 0, _AGAIN)
        choice.offer(network, PASSING, _MOVE, _SHARE, _TOTAL)
    for suit in range(i64(4)):
        if not legal >> NAMING + suit & 1:
            continue
        network.back()
        ranking, turned, taken = table.rankings[suit], facts.turned, i64(0)
        relation: i64 = _OTHER_COLOUR
        if turned != NO_CARD and turned & 3 == suit:
            relation, is_dealer = _TURNED_SUIT, i64(seat == facts.dealer)
            whose = (i64(table.sides[seat]) >> facts.dealer & 1) + is_dealer
            over = above(ranking.deck, ranking.place(turned))
            network.add(_TURNED + whose * 6 + min(over, 5))
            taken = is_dealer << turned
        elif turned != NO_CARD and turned & 3 == 3 - suit:
            relation = _SAME_COLOUR
        _add_hand(network, ranking, position, taken, _CARD)
        choice.offer(network, NAMING + suit, _MOVE + 1, _SHARE + relation, _TOTAL + 1)


def _add_hand(
    network: Network, ranking: Ranking, position: TrickPosition, more: i64, start: i64
) -> None:
    held = position.hands[position.turn].mask | more
    hand, unseen = ranking.places(held), ranking.places(position.unplayed & ~held)
    for suit in range(i64(4)):
        ours, is_trump = hand & suit_places(suit), i64(suit == ranking.trump)
        length, under = (
            bits.count(ours),
            bits.count(unseen & suit_places(suit) & (ours & -ours) - 1),
        )
        network.add(
            start + _SUIT - _CARD + (is_trump * 8 + min(length, 7)) * 3 + min(under >> 1, 2)
        )
        while ours:
            over = above(unseen, bits.lowest(ours))
            ours &= ours - 1
            network.add(start + (is_trump * 10 + min(over, 9)) * 5 + min(length, 5) - 1)
