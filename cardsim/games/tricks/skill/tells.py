"""What each seat's bids, calls, passes and plays give away about its style and its cards.

A tell is a feature, as in cards.py, of one seat and one card that it might hold.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.moves import CALL, DRAWING, GIVE, PASSING
from cardsim.core.piles import Hand
from cardsim.games.tricks.facts import tricks_of
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.skill.choice import within
from cardsim.games.tricks.skill.table import NOTHING, PRIZE, Ranking, Table, above
from cardsim.games.tricks.variant import NO_BID, NO_CARD, NO_SEAT
from cardsim.games.tricks.view import TrickView

# The kinds of play. A lead is told apart by how many unplayed cards beat it: 0, 1, 2, or more.
_LEAD: Final = 0
_DISCARD: Final = 4
_RUFF: Final = 5
_DUCK: Final = 6  # This and the next two come in pairs: with seats still to play, and last.
_BEAT: Final = 8
_BEAT_ALL: Final = 10
_MOODS: Final = (
    12  # Each comes again for a seat that has its bid, and one whose partner is winning.
)
_GIFT: Final = 3 * _MOODS  # Not a play, but a card that the seat passed to us.
_KINDS: Final = _GIFT + 1

_STRENGTHS: Final = 2 * 8  # Of a card: by whether it is a trump, and by the cards above it.
_PLAYED: Final = 0  # For each play, by its kind, where the card stands to it and the card's points.
_BID: Final = _PLAYED + _KINDS * 6 * 3  # By how far the bid passes a fair share.
_CALLED: Final = _BID + 10 * _STRENGTHS  # By whether the caller dealt, and whether it is alone.
_DECLINED: Final = _CALLED + 4 * _STRENGTHS  # For each round in which it would not call.
_BURIED: Final = _DECLINED + 2 * _STRENGTHS
_PASSED: Final = _BURIED + _STRENGTHS  # By the card, and whether we passed to the seat or it to us.
TELLS: Final = _PASSED + 3 * 52
# A seat's habits are the tells of the cards that it went on to play, and these.
_RANKS: Final = _BID  # For each play, by its kind and rank.
_ANYONE: Final = _RANKS + _KINDS * 15
HABITS: Final = _ANYONE + 1


@final
@mypyc_attr(acyclic=True)
class _Play:
    """The places of a card that was played and of the one that it had to beat."""

    def __init__(self, kind: i64, card: i64, place: i64, beaten: i64) -> None:
        self.kind: Final = kind
        self.card: Final = card
        self.place: Final = place
        self.beaten: Final = beaten


@final
class Tells:
    """Everything that one seat has seen the others do."""

    def __init__(self, view: TrickView, table: Table) -> None:
        facts = view._facts
        self._view: Final = view
        self._table: Final = table
        self._ranking: Final = table.rankings[facts.order.trump]
        self._plays: Final[list[list[_Play]]] = [[] for _ in table.sides]
        self._declined: Final = [0] * len(table.sides)
        for card in bits.members(view._received):
            place = self._ranking.place(card)
            giver = (view._seat - facts.passing) % facts.players
            self._plays[giver].append(_Play(_GIFT, card, place, place))
        course, turns = TrickPosition([Hand() for _ in table.sides], facts), view._reader()
        while turns.step():
            if turns.move == CALL << 6 | PASSING:
                self._declined[turns.seat] += 1
            elif turns.move < DRAWING:
                course.turn = turns.seat
                self._plays[turns.seat].append(self._play(course, turns.move))
                course._advance(turns.move)

    def _play(self, course: TrickPosition, card: i64) -> _Play:
        ranking, seat, facts = self._ranking, course.turn, course.facts
        place = beaten = ranking.place(card)
        over, wins = above(ranking.places(course.unplayed), place), course.beating >> card & 1
        if not course.in_trick:
            kind = _LEAD + min(over, 3)
        elif not course.lead_suit >> card & 1:
            kind = i64(_RUFF) if wins else i64(_DISCARD)
        else:
            kind = (i64(_BEAT) if over else i64(_BEAT_ALL)) if wins else i64(_DUCK)
            kind += i64(course.in_trick + i64(facts.resting != NO_SEAT) + 1 == course.players)
            winning = ranking.place(course.winning)
            beaten = winning if winning & 3 == place & 3 else i64(63)
        bid: i64 = facts.bids[seat]
        is_alone = facts.rules.team == 1
        if not bid or (is_alone and bid == tricks_of(course.won, seat, course.players)):
            kind += _MOODS
        elif course.in_trick and i64(self._table.sides[seat]) >> course.taker & 1:
            kind += 2 * _MOODS
        return _Play(kind, card, place, beaten)

    def habits(self, seat: i64) -> list[int]:
        """The features from which a seat's style is told."""
        plays, found = self._plays[seat], [_ANYONE]
        for index in range(i64(len(plays))):
            found.append(_RANKS + plays[index].kind * 15 + (plays[index].place >> 2))
            for earlier in range(index if plays[index].kind != _GIFT else i64(0)):
                found.append(self._tell(plays[earlier], plays[index].card))
        return found

    def about(self, seat: i64, card: i64) -> list[int]:
        """The tells that bear on whether a seat holds a card."""
        view, facts = self._view, self._view._facts
        found: list[int] = [self._tell(play, card) for play in self._plays[seat]]
        bid: i64 = facts.bids[seat]
        if bid != NO_BID:
            size = 1 + within(bid - facts.hand_size // facts.players, -3, 5) if bid else i64(0)
            found.append(_BID + size * _STRENGTHS + self._strength(self._ranking, card))
        if seat == facts.caller:
            how = i64(seat == facts.dealer) * 2 + i64(facts.resting != NO_SEAT)
            found.append(_CALLED + how * _STRENGTHS + self._strength(self._ranking, card))
        declined: i64 = self._declined[seat]
        if declined and facts.turned != NO_CARD:
            found.append(_DECLINED + self._strength(self._table.rankings[facts.turned & 3], card))
        if declined > 1:
            found.append(_DECLINED + _STRENGTHS + self._strength(self._ranking, card))
        if seat == facts.dealer and facts.rules.calling and facts.shown:
            found.append(_BURIED + self._strength(self._ranking, card))
        if facts.passing and view._kind != GIVE:
            way = i64((view._seat + facts.passing) % facts.players == seat)
            way = way or 2 * i64((seat + facts.passing) % facts.players == view._seat)
            found.append(_PASSED + way * 52 + card)
        return found

    def _tell(self, play: _Play, card: i64) -> i64:
        """Where a card stands to a play.

        In the same suit it is below, between or above the card played and the card to beat. In
        another suit it is lower, higher, or a trump.
        """
        place, counts = self._ranking.place(card), self._ranking.counts(card)
        stands = i64(place > play.place)
        if place & 3 == play.place & 3:
            stands += i64(place > play.beaten)
        else:
            stands = i64(5) if place & 3 == self._ranking.trump else 3 + stands
        return (
            _PLAYED + (play.kind * 6 + stands) * 3 + i64(counts != NOTHING) + i64(counts == PRIZE)
        )

    def _strength(self, ranking: Ranking, card: i64) -> i64:
        place = ranking.place(card)
        return i64(place & 3 == ranking.trump) * 8 + min(above(ranking.deck, place), 7)
