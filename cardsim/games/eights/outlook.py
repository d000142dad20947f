"""A learned guess at who will win a game of Crazy Eights, from all the hands."""

from typing import Final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.position import WIN
from cardsim.games.eights.house import EIGHTS
from cardsim.games.eights.rules import EightsPosition

LEAST_STOCK: Final = 8  # With less, the game may block, and the weights know nothing of that.

# Where each table of weights starts.
_SIZES: Final = 0  # By the number of cards and of eights.
_SUITS: Final = _SIZES + 16 * 4  # By how many suits the hand covers.
_LINKS: Final = _SUITS + 7 * 5 * 2  # By its pairs.
_TURNS: Final = _LINKS + 7 * 4 * 3  # By how soon it plays, and whether it fits the pile.
WEIGHTS: Final = _TURNS + 5 * 4 * 4


def features(position: EightsPosition, seat: i64) -> tuple[i64, i64, i64, i64]:
    """The places of the four weights that describe a seat's hand."""
    hand = position.hands[seat]
    size = hand.size()
    eights = bits.count(hand.mask & EIGHTS) + bits.count(hand.doubles & EIGHTS)
    plain = hand.mask & ~EIGHTS
    suits: i64 = 0
    ranks: i64 = 0
    bridges: i64 = 0  # The ranks held in two suits, which let a player change suit.
    for suit in range(i64(4)):
        cards = plain >> suit & bits.CLUBS
        suits += 1 if cards else 0
        bridges |= ranks & cards
        ranks |= cards
    wait = (seat - position.turn) * position.direction
    if wait < 0:
        wait += position.players
    fit = (1 if plain & position.playable() else 0) + (2 if eights else 0)
    few = min(size, 7) - 1
    return (
        _SIZES + (min(size, 16) - 1) * 4 + min(eights, 3),
        _SUITS + (few * 5 + suits) * 2 + min(eights, 1),
        _LINKS + (few * 4 + min(bits.count(bridges), 3)) * 3 + min(bits.count(hand.doubles), 2),
        _TURNS + (min(few, 4) * 4 + min(wait, 3)) * 4 + fit,
    )


def outlook(position: EightsPosition, seat: i64, weights: list[int]) -> i64:
    """A seat's share of WIN, in proportion to the product of its hand's weights."""
    ours = total = 0.0
    for other in range(position.players):
        size, suits, links, turn = features(position, other)
        strength = i64(weights[size]) * i64(weights[suits])
        strength *= i64(weights[links]) * i64(weights[turn])
        total += float(strength)
        if other == seat:
            ours = float(strength)
    return i64(int(ours / total * WIN))
