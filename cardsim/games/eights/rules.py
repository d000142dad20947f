"""The rules of Crazy Eights."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.moves import DRAWING, NAMING, PASSING
from cardsim.core.piles import Deck, Hand, stacked
from cardsim.core.position import OVER, Position
from cardsim.core.rng import Rng
from cardsim.games.eights.view import UNNAMED, EightsView, Opening

EIGHTS: Final = 0b1111 << 24
ANY_SUIT: Final = 0b1111 << NAMING


def fitting(top: i64, suit: i64) -> i64:
    """Every card that may be played on the card `top` when `suit` is the suit to match."""
    return bits.suit_mask(suit) | bits.rank_mask((top >> 2) + 2) | EIGHTS


@final
@mypyc_attr(acyclic=True)
class EightsPosition(Position):
    """A game of Crazy Eights in progress. Naming a suit is a move of its own, after the eight."""

    __slots__ = ("opening", "passes", "stock", "suit", "top")

    def __init__(self, hands: list[Hand], stock: Deck, opening: Opening) -> None:
        super().__init__(hands, 0)
        self.stock = stock
        self.opening = opening
        self.top: i64 = opening.starter.number
        self.suit: i64 = self.top & 3  # The suit to match, or UNNAMED just after an eight.
        self.passes: i64 = 0  # How many players in a row have passed.

    def playable(self) -> i64:
        """Every card that would fit on the pile."""
        return fitting(self.top, self.suit)

    def _legal(self) -> i64:
        if self.suit == UNNAMED:
            return ANY_SUIT
        cards = self.hands[self.turn].mask & self.playable()
        if self.stock.left:
            return cards | bits.bit(DRAWING)
        return cards or bits.bit(PASSING)

    def _advance(self, move: i64) -> None:
        if move < DRAWING:
            self._play_card(move)
        elif move == DRAWING:
            self.hands[self.turn]._add(self.stock.draw())
        elif move == PASSING:
            self.passes += 1
            self.turn = self._next_seat() if self.passes < self.players else i64(OVER)
        else:
            self.suit = move - NAMING
            self.turn = self._next_seat()

    def _play_card(self, card: i64) -> None:
        hand = self.hands[self.turn]
        hand._drop(bits.bit(card))
        self.top = card
        self.suit = card & 3
        self.passes = 0
        if not hand.mask:
            self.turn = OVER
        elif bits.bit(card) & EIGHTS:
            self.suit = UNNAMED
        else:
            self.turn = self._next_seat()

    def _score(self, seat: i64) -> i64:
        return self.hands[seat].size()

    def _merit(self, seat: i64) -> i64:
        return -self._score(seat)

    def face_up(self) -> Cards:
        return Cards(self.opening.starter)

    def face_down(self) -> list[Card]:
        return self.stock.to_list()

    def _restock(self, cards: list[Card]) -> None:
        self.stock = stacked(cards)

    def _view(self, rng: Rng, legal: i64) -> EightsView:
        return EightsView(
            self.turn,
            self.players,
            self.hands[self.turn],
            legal,
            self.pages,
            self.page,
            rng,
            self.opening,
            self.top,
            self.suit,
            self.stock.left,
        )

    def copy(self) -> "EightsPosition":
        twin = EightsPosition(self.copy_hands(), self.stock.copy(), self.opening)
        twin.pages, twin.page = self.pages, self.page
        twin.turn = self.turn
        twin.top = self.top
        twin.suit = self.suit
        twin.passes = self.passes
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return self._pickled((self.hands, self.stock, self.opening), ("passes", "suit", "top"))


def deal(size: Size, rng: Rng) -> EightsPosition:
    """Shuffles, deals and turns up the starter."""
    deck = Deck(None, size.decks)
    deck.shuffle(rng)
    hands = deck.deal(size.players, size.hand_size)
    opening = Opening(deck.draw(), (size.hand_size,) * size.players, size.decks)
    return EightsPosition(hands, deck, opening)
