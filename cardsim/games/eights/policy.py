"""A fast, sensible way to play Crazy Eights, for rollouts. Each seat uses only its own hand."""

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.moves import NAMING
from cardsim.core.rng import Rng
from cardsim.games.eights.house import EIGHTS
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import UNNAMED


def choose(position: EightsPosition, careful: bool, rng: Rng) -> i64:
    """A move that saves the eights and names a long suit. With care it also plays to one."""
    legal = position._legal()
    plain = legal & bits.ALL_CARDS & ~EIGHTS
    if position.suit == UNNAMED:
        return NAMING + (_longest(position, 0b1111) & 3)
    if not plain & (plain - 1):
        return bits.lowest(plain or legal)
    return _longest(position, plain) if careful else rng._pick(plain)


def _longest(position: EightsPosition, cards: i64) -> i64:
    """One of `cards` in the longest suit, and if possible not of a rank that joins two suits."""
    hand = position.hands[position.turn]
    best: i64 = 0
    most: i64 = -9
    while cards:
        card = bits.lowest(cards)
        suit = bits.suit_mask(card & 3) & ~EIGHTS
        worth = 4 * (bits.count(hand.mask & suit) + bits.count(hand.doubles & suit))
        if hand.mask & bits.rank_mask((card >> 2) + 2) & ~suit and position.suit != UNNAMED:
            worth -= 1
        if worth >= most:
            best, most = card, worth
        cards &= cards - 1
    return best
