"""Guesses at each opponent's style from its play so far, and at its cards from both."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.holding import Holding
from cardsim.core.moves import number_of
from cardsim.games.tricks.view import TrickView

GREEDY: Final = 0  # Plays high whenever that might win.
CAREFUL: Final = 1  # Counts cards and spends no more than it must.
LOOSE: Final = 2  # Gives little away.
STYLES: Final = 3

# The kinds of play. A lead is told apart by how many unplayed cards beat it: 0, 1, 2, or more.
_LEAD: Final = 0
_DISCARD: Final = 4
_DUCK: Final = 5  # This and the next two come in pairs: with seats still to play, and last.
_BEAT: Final = 7
_BEAT_ALL: Final = 9
_KINDS: Final = 11

# A play sorts all other cards into five sets, and each set of each kind of play is one tell.
_SETS: Final = 5
TELLS: Final = _KINDS * _SETS
HABITS: Final = TELLS + _KINDS * 13


@final
class Tells:
    """What each seat's plays give away. Both lists of factors have a block for each style."""

    def __init__(self, view: TrickView, habits: list[float], tells: list[float]) -> None:
        self._habit_factors = habits
        self._tell_factors = tells
        self._unseen = view.unseen.mask
        # For each seat, its plays: the kind, the card, and the card that was winning.
        self._plays: list[list[tuple[i64, i64, i64]]] = [[] for _ in range(view.players)]
        unplayed = bits.ALL_CARDS & ~view.table.mask
        winning: i64 = 0
        place: i64 = 0
        for turn in view.history:
            card = number_of(turn.move)
            unplayed ^= bits.bit(card)
            above = bits.count(unplayed >> card & bits.CLUBS)
            last: i64 = 1 if place == view.players - 1 else 0
            beaten = winning
            if not place:
                kind = _LEAD + min(above, 3)
                beaten = winning = card
            elif card & 3 != winning & 3:
                kind, beaten = _DISCARD, card
            elif card < winning:
                kind = _DUCK + last
            else:
                kind, winning = (_BEAT if above else _BEAT_ALL) + last, card
            self._plays[turn.seat].append((kind, card, beaten))
            place = 0 if last else place + 1

    def about(self, seat: i64, card: i64) -> list[int]:
        """The tells that bear on whether a seat still holds a card."""
        return [_tell(play, card) for play in self._plays[seat]]

    def habits(self, seat: i64) -> list[int]:
        """The rank of each of a seat's plays, and the tells about cards that it played later."""
        plays = self._plays[seat]
        found: list[int] = []
        for index in range(i64(len(plays))):
            kind, card, _ = plays[index]
            found.append(TELLS + kind * 13 + (card >> 2))
            for earlier in range(index):
                found.append(_tell(plays[earlier], card))
        return found

    def styles(self, seat: i64) -> list[float]:
        """The chance that a seat has each style."""
        factors = self._habit_factors
        greedy = careful = loose = 1 / STYLES
        for habit in self.habits(seat):
            greedy *= factors[GREEDY * HABITS + habit]
            careful *= factors[CAREFUL * HABITS + habit]
            loose *= factors[LOOSE * HABITS + habit]
            total = greedy + careful + loose
            greedy, careful, loose = greedy / total, careful / total, loose / total
        return [greedy, careful, loose]

    def odds(self, holding: Holding, styles: list[float]) -> list[float]:
        """For each hidden card, how well it would explain a seat's play if that seat held it."""
        found = [0.0] * 52
        for card in bits.members(self._unseen & ~holding.barred):
            for style in range(i64(STYLES)):
                product = styles[style]
                for play in self._plays[holding.seat]:
                    product *= self._tell_factors[style * TELLS + _tell(play, card)]
                found[card] += product
        return found


def _tell(play: tuple[i64, i64, i64], other: i64) -> i64:
    """Where another card stands to a play.

    In the same suit it is below, between or above the card played and the card to beat. In another
    suit it is lower or higher.
    """
    kind, card, beaten = play
    higher: i64 = 1 if other > card else 0
    if other & 3 != card & 3:
        return kind * _SETS + 3 + higher
    return kind * _SETS + higher + (1 if other > beaten else 0)
