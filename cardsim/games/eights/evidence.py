"""What the play so far says about the hidden hands in Crazy Eights."""

from typing import Final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import DRAWING, NAMING, PASSING
from cardsim.games.eights.house import EIGHTS
from cardsim.games.eights.origins import Origins
from cardsim.games.eights.retrace import Retrace
from cardsim.games.eights.view import EightsView

# How each kind of turn changes the odds on a card that the player still holds.
_DREW_PAST: Final = 0.02  # It fitted, yet the player drew.
_SPENT_AN_EIGHT: Final = 0.1  # It fitted, yet the player used an eight.
_PASSED_OVER: Final = 0.6  # It fitted, and the player chose another card.
_NAMED: Final = 2.5  # It is of the suit that the player named.
_LEAST_ODDS: Final = 1e-4  # Only a pass rules a card out.


def holdings(view: EightsView) -> list[Holding]:
    """The other hands. A draw proves nothing, but a seat that had to pass held nothing that fitted.

    That stays true for as long as the stock stays empty. After a reshuffle, see `origins`.
    """
    barred = [0] * view.players
    past = Retrace(view)
    while past.step():
        if past.stuck:
            barred[past.seat] |= past.playable
        elif past.restocked:
            barred = [0] * view.players
            break
    sizes = view.hand_sizes
    others = [seat for seat in range(view.players) if seat != view.seat]
    return [Holding(seat, sizes[seat], barred[seat]) for seat in others]


def origins(view: EightsView) -> Origins:
    """All that a view proves about the hidden cards, in a game with reshuffled stocks."""
    taken = list(view._taken or ())
    story = Origins(view.players)
    story.stocked(_first_stock(view, taken))
    for seat, size in enumerate(view.dealt_sizes()):
        for _ in range(0 if seat == view.seat else size):
            story.drew(seat)
    past, reshuffled = Retrace(view), False
    while past.step():
        if past.seat == view.seat:
            if past.move == DRAWING and reshuffled:
                story.seen(taken.pop(0))
        elif past.move < DRAWING:
            story.played(past.seat, past.move)
        elif past.move == DRAWING:
            story.drew(past.seat)
        elif past.stuck:
            story.lacked(past.seat, past.playable)
        if past.restocked:
            story.stocked([card.number for card in past.position.face_down()])
            reshuffled = True
    return story


def _first_stock(view: EightsView, taken: list[int]) -> list[int]:
    """The deck, without the starter and the cards that the viewer had from it."""
    copies = [view.decks + taken.count(card) for card in range(52)]
    copies[view.starter.number] -= 1
    for held in view.hand.to_list():
        copies[held.number] -= 1
    turns = view._reader()
    while turns.step():
        if turns.seat == view.seat and turns.move < DRAWING:
            copies[turns.move] -= 1
    return [card for card in range(52) for _ in range(copies[card])]


def odds(view: EightsView, holding: Holding) -> list[list[float]]:
    """For each card in a hidden hand, oldest first, how well each value would explain the play.

    A card says nothing about the turns before it was drawn, so each has odds of its own.
    """
    dealt = view.dealt_sizes()[holding.seat]
    places = [[1.0] * 52 for _ in range(dealt)]
    past = Retrace(view)
    while past.step():
        if past.seat == holding.seat:
            move, playable, drawing = past.move, past.playable, past.drawing
            if move == DRAWING:
                if not past.penalty:
                    _scale(places[-1:] if drawing else places, playable, _DREW_PAST)
                places.append([1.0] * 52)
            elif move >= NAMING:
                _scale(places, bits.suit_mask(move - NAMING) & ~EIGHTS, _NAMED)
            elif move == PASSING:
                if not past.stuck:
                    _scale(places[-1:], playable, _DREW_PAST)
            else:
                places.pop(-1 if drawing else _likeliest(places, move))
                if not drawing:
                    eight = bits.bit(move) & EIGHTS
                    _scale(places, playable & ~EIGHTS, _SPENT_AN_EIGHT if eight else _PASSED_OVER)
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
