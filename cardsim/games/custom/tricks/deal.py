"""`cardsim.TrickDeal`: what the methods of a user's trick game are told."""

from typing import Any, Final, SupportsIndex, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.arguments import between
from cardsim.core.cards import Cards, masked
from cardsim.core.suits import SUITS, Suit
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.outcome import Outcome, side_totals
from cardsim.games.tricks.variant import NO_BID, NO_SEAT


@final
@mypyc_attr(acyclic=True)
class TrickDeal:
    """A deal of a trick game, finished or being bid for. Its tuples have an entry for each seat."""

    __slots__ = ("_bids", "_facts", "_outcome", "_points", "_side_tricks", "_taken")

    def __init__(self, outcome: Outcome) -> None:
        self._outcome: Final = outcome
        self._facts: Final = outcome.facts
        # Each seat's score asks for the same few things, so they are worked out once.
        self._points: tuple[int, ...] | None = None
        self._side_tricks: tuple[int, ...] | None = None
        self._taken: tuple[Cards, ...] | None = None
        self._bids: tuple[Any, ...] | None = None

    @property
    def tricks(self) -> tuple[int, ...]:
        """How many tricks each seat took."""
        return tuple(self._outcome.tricks)

    @property
    def side_tricks(self) -> tuple[int, ...]:
        """How many tricks each seat's side took."""
        if self._side_tricks is None:
            self._side_tricks = self._by_side(self._outcome.tricks)
        return self._side_tricks

    @property
    def points(self) -> tuple[int, ...]:
        """What the cards that each seat took count."""
        if self._points is None:
            self._points = tuple(self._facts.points())
        return self._points

    @property
    def side_points(self) -> tuple[int, ...]:
        """What the cards that each seat's side took count."""
        return self._by_side(list(self.points))

    @property
    def taken(self) -> tuple[Cards, ...]:
        """The cards in each seat's tricks."""
        if self._taken is None:
            self._taken = tuple([masked(cards, 0) for cards in self._piles()])
        return self._taken

    @property
    def side_taken(self) -> tuple[Cards, ...]:
        """The cards in the tricks of each seat's side."""
        return tuple([masked(cards, 0) for cards in self._by_side(self._piles())])

    @property
    def takers(self) -> tuple[int, ...]:
        """The seat that took each trick, in the order played."""
        seats: list[int] = []
        trick = self._outcome.last
        while trick is not None:
            seats.append(trick.taker)
            trick = trick.earlier
        return tuple(seats[::-1])

    @property
    def last_taker(self) -> int | Any:
        """The seat that took the last trick. None during the bids."""
        last = self._outcome.last
        return None if last is None else int(last.taker)

    @property
    def bids(self) -> tuple[int | Any, ...]:
        """Each seat's bid, or None if it has made none."""
        if self._bids is None:
            self._bids = tuple([None if bid == NO_BID else bid for bid in self._facts.bids])
        return self._bids

    @property
    def side_bids(self) -> tuple[int, ...]:
        """The sum of the bids that each seat's side has made."""
        return self._by_side([max(bid, 0) for bid in self._facts.bids])

    @property
    def trump(self) -> Suit | Any:
        """The suit of trumps. None if there is none, or none yet."""
        trump = self._facts.order.trump
        return None if trump == NO_SUIT else SUITS[trump]

    @property
    def caller(self) -> int | Any:
        """The seat that called or chose trumps. None if none has."""
        return None if self._facts.caller == NO_SEAT else int(self._facts.caller)

    @property
    def alone(self) -> bool:
        """Whether that seat played without its partner."""
        return self._facts.resting != NO_SEAT

    @property
    def dealer(self) -> i64:
        """The seat that dealt, which bids last."""
        return self._facts.dealer

    @property
    def hand_size(self) -> i64:
        """How many cards each seat was dealt, and so how many tricks there are."""
        return self._facts.hand_size

    @property
    def number(self) -> i64:
        """How many deals of the match came before this one."""
        return self._facts.number

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score from those deals."""
        return tuple(self._facts.scores)

    @property
    def bags(self) -> tuple[int, ...]:
        """What the game's `bags` gave each seat after the previous deal. At first they are 0."""
        return tuple(self._facts.bags)

    def side(self, seat: SupportsIndex) -> tuple[int, ...]:
        """A seat and its partners, in order."""
        players = self._facts.players
        sides = players // self._facts.rules.team
        return tuple(range(between("seat", seat, 0, players - 1) % sides, players, sides))

    def _by_side(self, numbers: list[int]) -> tuple[int, ...]:
        return tuple(side_totals(numbers, self._facts.rules.team))

    def _piles(self) -> list[int]:
        piles, trick = [0] * int(self._facts.players), self._outcome.last
        while trick is not None:
            piles[trick.taker] = i64(piles[trick.taker]) | trick.cards
            trick = trick.earlier
        return piles

    def __repr__(self) -> str:
        return f"<deal with tricks {self.tricks}, points {self.points} and bids {self.bids}>"
