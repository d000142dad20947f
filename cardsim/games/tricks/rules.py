"""The rules of tricks."""

from typing import final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.cards import Cards, masked
from cardsim.core.game import Size
from cardsim.core.piles import Deck, Hand
from cardsim.core.position import OVER, Position
from cardsim.core.rng import Rng
from cardsim.games.tricks.view import NO_CARD, TrickView


@final
@mypyc_attr(acyclic=True)
class TrickPosition(Position):
    """A game of tricks in progress."""

    __slots__ = (
        "in_trick",
        "lead_suit",
        "table",
        "taker",
        "tricks_left",
        "tricks_won",
        "unplayed",
        "winning",
    )

    def __init__(self, hands: list[Hand], leader: i64, table: i64, tricks: i64) -> None:
        super().__init__(hands, leader)
        self.table = table  # The face-up leftovers.
        self.unplayed: i64 = bits.ALL_CARDS & ~table
        self.tricks_left = tricks
        self.tricks_won = [0] * len(hands)
        self.in_trick: i64 = 0  # How many cards the current trick has.
        self.lead_suit: i64 = 0  # All the cards of the lead suit, or none between tricks.
        self.winning: i64 = NO_CARD
        self.taker = leader  # The seat that played the winning card.

    def _legal(self) -> i64:
        hand = self.hands[self.turn].mask
        return hand & self.lead_suit or hand

    def _advance(self, move: i64) -> None:
        card = bits.bit(move)
        self.hands[self.turn]._drop(card)
        self.unplayed &= ~card
        if not self.in_trick:
            self.lead_suit = bits.suit_mask(move & 3)
        if card & self.lead_suit and move > self.winning:
            self.winning = move
            self.taker = self.turn
        self.in_trick += 1
        if self.in_trick < self.players:
            self.turn = self._next_seat()
        else:
            self._take_trick()

    def _take_trick(self) -> None:
        self.tricks_won[self.taker] = self._score(self.taker) + 1
        self.tricks_left -= 1
        self.in_trick = 0
        self.lead_suit = 0
        self.winning = NO_CARD
        self.turn = self.taker if self.tricks_left else i64(OVER)

    def _score(self, seat: i64) -> i64:
        return self.tricks_won[seat]

    def face_up(self) -> Cards:
        return masked(self.table, 0)

    def _view(self, rng: Rng, legal: i64) -> TrickView:
        return TrickView(
            self.turn,
            self.players,
            self.hands[self.turn],
            legal,
            self.pages,
            self.page,
            rng,
            self.table,
            self.unplayed,
            self.winning,
        )

    def copy(self) -> "TrickPosition":
        twin = TrickPosition(self.copy_hands(), self.turn, self.table, self.tricks_left)
        twin.pages, twin.page = self.pages, self.page
        twin.unplayed = self.unplayed
        twin.tricks_won = self.tricks_won.copy()
        twin.in_trick = self.in_trick
        twin.lead_suit = self.lead_suit
        twin.winning = self.winning
        twin.taker = self.taker
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        fields = ("in_trick", "lead_suit", "taker", "tricks_won", "unplayed", "winning")
        return self._pickled((self.hands, self.turn, self.table, self.tricks_left), fields)


def deal(size: Size, rng: Rng) -> TrickPosition:
    """Shuffles, deals, turns up the leftovers and picks the first leader."""
    deck = Deck()
    deck.shuffle(rng)
    hands = deck.deal(size.players, size.hand_size)
    return TrickPosition(
        hands, rng._below(size.players), Cards(deck.to_list()).mask, size.hand_size
    )
