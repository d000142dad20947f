"""What the play so far says about the hidden hands in Crazy Eights."""

from typing import Final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import DRAWING, NAMING, PASSING, number_of
from cardsim.games.eights.rules import EIGHTS, fitting
from cardsim.games.eights.view import EightsView

# How each kind of turn changes the odds on a card that the player still holds.
_DREW_PAST: Final = 0.02  # It fitted, yet the player drew.
_SPENT_AN_EIGHT: Final = 0.1  # It fitted, yet the player used an eight.
_PASSED_OVER: Final = 0.6  # It fitted, and the player chose another card.
_NAMED: Final = 2.5  # It is of the suit that the player named.
_LEAST_ODDS: Final = 1e-4  # Only a pass rules a card out.


def holdings(view: EightsView) -> list[Holding]:
    """The other hands. A draw proves nothing, but a seat that has passed holds nothing that fitted.

    That stays true, because a pass needs an empty stock.
    """
    barred = [0] * view.players
    for seat, move, playable in _turns(view):
        if move == PASSING:
            barred[seat] |= playable
    sizes = view.hand_sizes
    others = [seat for seat in range(view.players) if seat != view.seat]
    return [Holding(seat, sizes[seat], barred[seat]) for seat in others]


def odds(view: EightsView, holding: Holding) -> list[list[float]]:
    """For each card in a hidden hand, oldest first, how well each value would explain the play.

    A card says nothing about the turns before it was drawn, so each has odds of its own.
    """
    dealt = view.dealt_sizes()[holding.seat]
    places = [[1.0] * 52 for _ in range(dealt)]
    drawing = False
    for seat, move, playable in _turns(view):
        if seat == holding.seat:
            if move == DRAWING:
                _scale(places[-1:] if drawing else places, playable, _DREW_PAST)
                places.append([1.0] * 52)
            elif move >= NAMING:
                _scale(places, bits.suit_mask(move - NAMING) & ~EIGHTS, _NAMED)
            elif move != PASSING:
                places.pop(-1 if drawing else _likeliest(places, move))
                if not drawing:
                    eight = bits.bit(move) & EIGHTS
                    _scale(places, playable & ~EIGHTS, _SPENT_AN_EIGHT if eight else _PASSED_OVER)
        drawing = move == DRAWING
    _scale(places, holding.barred, 0.0)
    return places


def _scale(places: list[list[float]], cards: i64, factor: float) -> None:
    for card in bits.members(cards):
        for place in places:
            place[card] = max(place[card] * factor, _LEAST_ODDS) if factor else 0.0


def _likeliest(places: list[list[float]], card: i64) -> int:
    """The place from which a card most likely came."""
    best, highest = 0, 0.0
    for index, place in enumerate(places):
        total = 0.0
        for each in place:
            total += each
        if place[card] / total > highest:
            best, highest = index, place[card] / total
    return best


def _turns(view: EightsView) -> list[tuple[i64, i64, i64]]:
    """Each move so far: its seat, its number, and the cards that fitted the pile before it."""
    turns: list[tuple[i64, i64, i64]] = []
    top = view.starter.number
    suit = top & 3
    for turn in view.history:
        move = number_of(turn.move)
        turns.append((turn.seat, move, fitting(top, suit)))
        if move < DRAWING:
            top, suit = move, move & 3
        elif move >= NAMING:
            suit = move - NAMING
    return turns
