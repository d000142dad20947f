"""What a view proves about the hidden hands in a trick game."""

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import BURY, GIVE
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.variant import DEALERS_LAST, PASSED_CARDS
from cardsim.games.tricks.view import TrickView


def tricks_left(view: TrickView) -> i64:
    """How many tricks are still to be taken, this one included."""
    return bits.count(view._mask) - i64(view._kind == BURY)


def known_cards(view: TrickView, seat: i64) -> i64:
    """The cards that another seat must hold: those that we gave it, or that it was seen to take."""
    facts = view._facts
    cards = facts.shown if seat == facts.dealer else i64(0)
    if (
        facts.passing
        and view._kind != GIVE
        and seat == (view._seat + facts.passing) % facts.players
    ):
        cards |= view._mine
    return cards & view._unplayed


def out_of_reach(facts: Facts, seat: i64) -> i64:
    """The dealer's turned card, unless a pass may have left it with that seat or sent it there."""
    if not facts.passing or facts.rules.turn_up != DEALERS_LAST:
        return 0
    if seat == (facts.dealer + facts.passing) % facts.players:
        return 0
    may_keep = seat == facts.dealer and facts.hand_size > PASSED_CARDS
    return i64(0) if may_keep else bits.bit(facts.turned)


def holdings(view: TrickView) -> list[Holding]:
    """The rest of the other hands. A seat that has failed to follow a suit has none of it."""
    facts, played = view._facts, bits.count(view._pile)
    found: list[Holding] = []
    for step in range(1, view._players):
        seat = (view._seat - step) % view._players
        size = facts.hand_size if seat == facts.resting else tricks_left(view) - i64(played > 0)
        played -= i64(seat != facts.resting)
        barred = i64(facts.barred[seat]) | out_of_reach(facts, seat)
        for suit in bits.members(view._void_suits(seat)):
            barred |= facts.order.cards_of(suit)
        found.append(Holding(seat, size - bits.count(known_cards(view, seat)), barred))
    return found
