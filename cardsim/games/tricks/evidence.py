"""What the play so far says about the hidden hands in tricks."""

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.games.tricks.view import TrickView


def holdings(view: TrickView) -> list[Holding]:
    """The other hands. A seat that has failed to follow a suit has none of it."""
    voids, played = view.voids, len(view.trick)
    found: list[Holding] = []
    for step in range(1, view.players):
        seat = (view.seat - step) % view.players
        barred = sum([bits.suit_mask(suit) for suit in voids[seat]])
        found.append(Holding(seat, view.hand.size() - (1 if step <= played else 0), barred))
    return found
