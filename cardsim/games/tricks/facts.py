"""What everyone knows of a deal, apart from the cards played."""

import marshal
from functools import lru_cache
from importlib import import_module
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.games.tricks.order import Order
from cardsim.games.tricks.variant import NO_BID, NO_CARD, NO_SEAT, Variant

_NO_BIDS: Final = [[NO_BID] * seats for seats in range(53)]
_ZEROS: Final = [[0] * seats for seats in range(53)]
_FIELDS: Final = (
    *("number", "turned", "table", "shown", "passing", "calls", "caller", "resting"),
    *("bids", "taken", "barred", "scores", "gains", "bags"),
)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Facts:
    """Views share these, so a position changes its own copy, with new lists. Those are by seat."""

    def __init__(
        self, rules: Variant, order: Order, players: i64, hand_size: i64, dealer: i64
    ) -> None:
        self.rules: Final = rules
        self.order = order
        self.players: Final = players
        self.hand_size: Final = hand_size
        self.dealer: Final = dealer
        self.number: i64 = 0  # Of the deal in its match.
        self.turned: i64 = NO_CARD
        self.table: i64 = 0  # The cards that lie face up, out of play.
        self.shown: i64 = 0  # Those that are known to have gone into the dealer's hand.
        self.passing: i64 = 0
        self.calls: i64 = 0  # How many seats have declined to call trumps.
        self.caller: i64 = NO_SEAT
        self.resting: i64 = NO_SEAT  # The partner of a caller who plays alone.
        self.bids = _NO_BIDS[players]
        # `taken` has the cards that count points. `barred` has those that a seat has shown that it
        # lacks, by playing a card that it could not otherwise have played.
        self.taken = self.barred = self.scores = self.gains = self.bags = _ZEROS[players]
        self._packed: bytes | None = None

    def copy(self) -> Facts:
        """The same facts, to be changed."""
        twin = Facts(self.rules, self.order, self.players, self.hand_size, self.dealer)
        twin.number, twin.turned, twin.table = self.number, self.turned, self.table
        twin.shown, twin.passing, twin.calls = self.shown, self.passing, self.calls
        twin.caller, twin.resting, twin.bids = self.caller, self.resting, self.bids
        twin.taken, twin.barred, twin.bags = self.taken, self.barred, self.bags
        twin.scores, twin.gains = self.scores, self.gains
        return twin

    def points(self) -> list[int]:
        """What the cards that each seat has taken count."""
        if not self.rules.point_cards:
            return _ZEROS[self.players]
        return [self.rules.points_in(cards, self.order.trumps) for cards in self.taken]

    def packed(self) -> bytes:
        """All of them, for another process."""
        if self._packed is None:
            start = self.rules.key, int(self.order.trump), int(self.hand_size), int(self.dealer)
            self._packed = marshal.dumps((start, [getattr(self, name) for name in _FIELDS]), 2)
        return self._packed

    def __reduce__(self) -> tuple[object, ...]:
        return unpacked, (self.packed(),)


_last: Final[dict[bytes, Facts]] = {}  # A bot's next view mostly has the same facts.


def unpacked(packed: bytes) -> Facts:
    """The reverse of `Facts.packed`."""
    facts = _last.get(packed)
    if facts is None:
        _last.clear()
        facts = _last[packed] = _unpacked(packed)
    return facts


def _unpacked(packed: bytes) -> Facts:
    (key, trump, hand_size, dealer), values = marshal.loads(packed)
    rules: Variant = _variant(key)
    facts = Facts(rules, rules.orders[trump], key[1], hand_size, dealer)
    for name, value in zip(_FIELDS, values):  # noqa: B905 - With `strict` it is not compiled.
        setattr(facts, name, value)
    return facts


@lru_cache(maxsize=64)
def _variant(key: Any) -> Any:
    name, players, hand_size, options = key
    game = import_module("cardsim.games").KNOWN[name]
    return game.size(players, hand_size, rule=dict(options)).plan


def changed(values: list[int], seat: i64, value: i64) -> list[int]:
    """A list with one seat's entry replaced."""
    copy = values.copy()
    copy[seat] = value
    return copy


def tricks_of(won: i64, seat: i64, players: i64) -> i64:
    """One seat's count in `won`, which packs them all, each in an equal part of its bits."""
    return won >> seat * count_width(players) & (1 << count_width(players)) - 1


def count_width(players: i64) -> i64:
    """How many bits a seat's count of tricks has."""
    return 5 if players < 13 else 3 if players < 18 else 2 if players < 27 else 1
