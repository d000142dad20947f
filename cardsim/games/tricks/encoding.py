"""A trick game's views as numbers. docs/learning.md describes each field."""

from functools import lru_cache
from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.encoding import (
    CARD_NAMES,
    Encoding,
    put_flags,
    put_fraction,
    put_one,
    put_ratio,
    put_set,
    relative,
    squashed,
)
from cardsim.core.history import BLANK
from cardsim.core.moves import ALONE, BID, CALL, NO_MOVE, PASSING
from cardsim.core.view import View
from cardsim.games.tricks.facts import tricks_of
from cardsim.games.tricks.order import NO_SUIT
from cardsim.games.tricks.variant import (
    LEFTOVERS,
    NO_BID,
    NO_CARD,
    NO_SEAT,
    NOTHING,
    OFFERED_CARD,
    Variant,
)
from cardsim.games.tricks.view import TrickView

_CALLS: Final = ["pass", "call:C", "call:D", "call:H", "call:S"]  # As numbered from PASSING.


@final
class TrickEncoding(Encoding):
    """The first 52 actions play, give or bury a card. Bids, calls and going alone follow.

    A field is left out where the rules give it nothing to say. But a match has the same fields as a
    single deal, so that one model can play both.
    """

    def __init__(self, rules: Variant) -> None:
        key, players, hand_size, _ = rules.key
        is_shipped = key == rules.name  # A user's game may have bids of any size.
        bids = 0 if rules.bidding is None else hand_size + 1 if is_shipped else NO_MOVE
        calls = _CALLS if rules.calling or rules.auction else []
        alone = ["together", "alone"] if rules.alone else []
        super().__init__(players, CARD_NAMES + [f"bid:{n}" for n in range(bids)] + calls + alone)
        self._first_call: Final[i64] = 52 + bids
        self._first_alone: Final[i64] = 52 + bids + len(calls)
        self._most_tricks: Final[i64] = hand_size
        self._most_points: Final[i64] = sum(
            [max(abs(rules.points[card]), abs(rules.trump_points[card])) for card in range(52)]
        )
        self._target: Final = float(rules.target or 100)

        passes, turns_up = any(rules.passing), rules.turn_up not in (LEFTOVERS, NOTHING)
        offers = rules.turn_up == OFFERED_CARD
        is_dealt_out = players * hand_size == len(rules.pack)
        self._hand: Final = self._field("hand", 52)
        self._unseen: Final = self._field("unseen", 52)
        self._played: Final = self._field("played", 52 * players)
        self._trick: Final = self._field("trick", 52)
        self._winning: Final = self._field("winning", 52)
        self._winners: Final = self._field("winners", 52)
        self._put_away: Final = self._field("put_away", 52 * rules.has_secrets)
        self._received: Final = self._field("received", 52 * passes)
        self._has_table: Final[bool] = rules.turn_up == LEFTOVERS and not is_dealt_out
        self._table: Final = self._field("table", 52 * self._has_table)
        self._turned: Final = self._field("turned", 52 * turns_up)
        self._decision: Final = self._field("decision", 8)
        self._lead_suit: Final = self._field("lead_suit", 4)
        self._trump: Final = self._field("trump", 4)
        self._voids: Final = self._field("voids", 4 * players)
        self._dealer: Final = self._field("dealer", players)
        self._to_play: Final = self._field("to_play", players)
        self._taker: Final = self._field("taker", players)
        self._passing: Final = self._field("passing", players * passes)
        self._caller: Final = self._field("caller", players * bool(calls))
        self._resting: Final = self._field("resting", players * rules.alone)
        self._declined: Final = self._field("declined", 2 * players * offers)
        self._bids: Final = self._field("bids", players * bids)
        self._tricks_won: Final = self._field("tricks_won", players)
        self._points: Final = self._field("points", players * bool(rules.point_cards))
        self._scores: Final = self._field("scores", players)
        self._bags: Final = self._field("bags", players * bool(bids))
        self._cards_left: Final = self._field("cards_left", 1)

    def _for(self, view: View) -> Encoding | None:
        return encoding(view) if isinstance(view, TrickView) else None

    def _observe(self, view: View, row: bytearray, at: i64) -> None:
        assert isinstance(view, TrickView)
        self._observe_cards(view, row, at)
        self._observe_history(view, row, at + self._played)
        self._observe_deal(view, row, at)
        for seat in range(self.players):
            self._observe_seat(view, row, at, seat)

    def _observe_cards(self, view: TrickView, row: bytearray, at: i64) -> None:
        facts = view._facts
        put_set(row, at + self._hand, view._mask)
        put_set(row, at + self._unseen, view._unplayed & ~view._mask & ~view._buried())
        put_set(row, at + self._put_away, view._mine)
        put_set(row, at + self._received, view._received)
        if view._pile:
            put_set(row, at + self._trick, view._pile)
            put_one(row, at + self._winning + view._winning)
            put_set(row, at + self._winners, view._moves & facts.order.beating(view._winning))
        if self._has_table:
            put_set(row, at + self._table, facts.table)
        if facts.turned != NO_CARD:
            put_one(row, at + self._turned + facts.turned)

    def _observe_history(self, view: TrickView, row: bytearray, at: i64) -> None:
        """Who played each card. Going backwards through the pages needs no Reader."""
        page, pages = view._page, view._pages
        cards = view._facts.rules.deck & ~view._unplayed & ~view._facts.table
        while cards:
            if page == BLANK:
                if pages is None:
                    return
                page, pages = pages.page, pages.earlier
            if (move := page & 511) < 52:
                put_one(row, at + 52 * relative(page >> 9 & 63, view._seat, self.players) + move)
                cards &= ~bits.bit(move)
            page >>= 15

    def _observe_deal(self, view: TrickView, row: bytearray, at: i64) -> None:
        facts, viewer, players = view._facts, view._seat, self.players
        decision = view._kind + 2 if view._kind else view.decision_number()
        put_one(row, at + self._decision + decision)
        put_one(row, at + self._dealer + relative(facts.dealer, viewer, players))
        put_ratio(row, at + self._cards_left, bits.count(view._mask), self._most_tricks + 1)
        if not view._kind:
            put_one(row, at + self._to_play + view.to_play)
        if view._pile:
            put_one(row, at + self._lead_suit + facts.order.suit_of(bits.lowest(view._lead)))
            put_one(row, at + self._taker + relative(view._taker, viewer, players))
        if facts.order.trump != NO_SUIT:
            put_one(row, at + self._trump + facts.order.trump)
        if facts.passing:
            put_one(row, at + self._passing + facts.passing % players)
        if facts.caller != NO_SEAT:
            put_one(row, at + self._caller + relative(facts.caller, viewer, players))
        if facts.resting != NO_SEAT:
            put_one(row, at + self._resting + relative(facts.resting, viewer, players))
        for call in range(facts.calls):
            place = relative((facts.dealer + 1 + call) % players, viewer, players)
            put_one(row, at + self._declined + 2 * place + call // players)

    def _observe_seat(self, view: TrickView, row: bytearray, at: i64, seat: i64) -> None:
        facts, place = view._facts, relative(seat, view._seat, self.players)
        put_set(row, at + self._voids + 4 * place, view._void_suits(seat))
        tricks = tricks_of(view._won, seat, self.players)
        put_ratio(row, at + self._tricks_won + place, tricks, self._most_tricks)
        points = facts.rules.points_in(facts.taken[seat], facts.order.trumps)
        put_ratio(row, at + self._points + place, points, self._most_points)
        if facts.number:
            score = squashed(float(facts.scores[seat]), self._target)
            put_fraction(row, at + self._scores + place, score)
        if bids := self._first_call - 52:
            put_fraction(row, at + self._bags + place, squashed(float(facts.bags[seat]), 10.0))
            if (bid := i64(facts.bids[seat])) != NO_BID:
                put_one(row, at + self._bids + bids * place + bid)

    def _offset(self, kind: i64) -> i64:
        """What turns the number of a move of that kind into its action."""
        if kind == BID:
            return 52
        if kind == CALL:
            return self._first_call - PASSING
        return self._first_alone if kind == ALONE else i64(0)

    def _action(self, view: View, number: i64) -> i64:
        return number + self._offset(view._kind)

    def _mask(self, view: View, masks: bytearray, at: i64) -> None:
        put_flags(masks, at + self._offset(view._kind), view._moves)

    def _number(self, view: View, action: i64) -> i64:
        number = action - self._offset(view._kind)
        return number if 0 <= number < NO_MOVE and view._moves >> number & 1 else i64(-1)


@lru_cache(maxsize=64)
def _encoding(rules: Variant) -> TrickEncoding:
    return TrickEncoding(rules)


def encoding(table: Any) -> Encoding:
    """The encoding for a Size, or for a view."""
    return _encoding(table._facts.rules if isinstance(table, TrickView) else table.plan)
