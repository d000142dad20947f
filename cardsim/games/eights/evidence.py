"""What the play so far says about the hidden hands in Crazy Eights."""

from mypy_extensions import i64

from cardsim.core.holding import Holding
from cardsim.core.moves import DRAWING, NAMING, PASSING, number_of
from cardsim.games.eights.rules import fitting
from cardsim.games.eights.view import EightsView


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
