"""The views of Crazy Eights as numbers. docs/learning.md describes each field."""

from functools import cache
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core.encoding import Encoding, put_one, put_ratio, put_set, relative
from cardsim.core.moves import DRAWING, MOVES
from cardsim.core.view import View
from cardsim.games.eights.view import UNNAMED, EightsView


@final
class EightsEncoding(Encoding):
    """An action is a move's own number. House rules change no field.

    With two decks a set of cards has 52 more cells, for those that it holds twice.
    """

    def __init__(self, players: i64, decks: i64) -> None:
        super().__init__(players, [str(move) for move in MOVES])
        self._decks: Final = decks
        self._hand: Final = self._field("hand", 52 * decks)
        self._unseen: Final = self._field("unseen", 52 * decks)
        self._pile: Final = self._field("pile", 52 * decks)
        self._played: Final = self._field("played", 52 * players)
        self._top: Final = self._field("top", 52)
        self._suit: Final = self._field("suit", 4)
        self._decision: Final = self._field("decision", 2)
        self._drew_on: Final = self._field("drew_on", 4 * players)
        self._hand_sizes: Final = self._field("hand_sizes", players)
        self._stock_size: Final = self._field("stock_size", 1)
        self._reversed: Final = self._field("reversed", 1)

    def _for(self, view: View) -> Encoding | None:
        return encoding(view) if isinstance(view, EightsView) else None

    def _observe(self, view: View, row: bytearray, at: i64) -> None:
        assert isinstance(view, EightsView)
        unseen, pack = view.unseen, 52 * self._decks
        _put_cards(row, at + self._hand, view._mask, view._doubles)
        _put_cards(row, at + self._unseen, unseen.mask, unseen.doubles)
        _put_cards(row, at + self._pile, view._pile, view._pile_doubles)
        put_one(row, at + self._top + view.top.number)
        if view._suit() != UNNAMED:
            put_one(row, at + self._suit + view._suit())
        put_one(row, at + self._decision + view.decision_number())
        put_ratio(row, at + self._stock_size, view.stock_size, pack)
        if view.direction < 0:
            put_one(row, at + self._reversed)
        sizes, lacks = view.hand_sizes, view.drew_on
        for seat in range(self.players):
            place, lack = relative(seat, view._seat, self.players), lacks[seat]
            put_ratio(row, at + self._hand_sizes + place, sizes[seat], pack)
            if lack is not None:
                put_one(row, at + self._drew_on + 4 * place + i64(int(lack)))
        turns = view._reader()
        while turns.step():
            if turns.move < DRAWING:
                place = relative(turns.seat, view._seat, self.players)
                put_one(row, at + self._played + 52 * place + turns.move)


def _put_cards(row: bytearray, at: i64, once: i64, twice: i64) -> None:
    put_set(row, at, once)
    put_set(row, at + 52, twice)


@cache
def _encoding(players: int, decks: int) -> EightsEncoding:
    return EightsEncoding(players, decks)


def encoding(table: Any) -> Encoding:
    """The encoding for a Size, or for a view."""
    return _encoding(table.players, table.decks)
