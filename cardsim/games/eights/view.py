"""What a seat can see in Crazy Eights."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.history import Pages, Reader, chained
from cardsim.core.moves import DRAWING, NAMING
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.suits import SUITS, Suit
from cardsim.core.view import View

UNNAMED: Final = -1


@final
@mypyc_attr(acyclic=True)
class Opening:
    """What everyone saw of the deal."""

    def __init__(self, starter: Card, hand_sizes: tuple[int, ...], decks: i64) -> None:
        self.starter: Final = starter
        self.hand_sizes: Final = hand_sizes
        self.decks: Final = decks

    def __reduce__(self) -> tuple[object, ...]:
        return Opening, (self.starter, self.hand_sizes, self.decks)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class EightsView(View):
    """What you know when it is your turn in Crazy Eights."""

    __slots__ = ("_opening", "_stock_size", "_suit", "_top")

    def __init__(
        self,
        seat: i64,
        players: i64,
        hand: Hand,
        moves: i64,
        pages: Pages | None,
        page: i64,
        rng: Rng,
        opening: Opening,
        top: i64,
        suit: i64,
        stock_size: i64,
    ) -> None:
        super().__init__(seat, players, hand, moves, pages, page, rng)
        self._opening: Final = opening
        self._top: Final = top
        self._suit: Final = suit
        self._stock_size: Final = stock_size

    @property
    def top(self) -> Card:
        """The face-up card."""
        return CARDS[self._top]

    @property
    def suit(self) -> Suit:
        """The suit to match: the one named for an eight, else the top card's own."""
        return self.top.suit if self._suit == UNNAMED else SUITS[self._suit]

    @property
    def stock_size(self) -> i64:
        """How many cards are left to draw."""
        return self._stock_size

    @property
    def starter(self) -> Card:
        """The card that was turned up first."""
        return self._opening.starter

    @property
    def decks(self) -> i64:
        """How many decks are in play."""
        return self._opening.decks

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return sizes_after(self._opening.hand_sizes, self._reader(), 1)

    @property
    def unseen(self) -> Cards:
        """The cards in the other hands and the stock."""
        rest = Hand(masked(bits.ALL_CARDS, bits.ALL_CARDS * (self.decks - 1)))
        rest._drop(bits.bit(self.starter.number))
        turns = self._reader()
        while turns.step():
            rest._drop(bits.bit(turns.move))
        return rest.cards - self.hand

    @property
    def drew_on(self) -> tuple[Suit | None, ...]:
        """For each seat, the suit on which it last drew or passed, unless it has played it since.

        This hints at a void but proves none, because a player may draw by choice.
        """
        lacking = [UNNAMED] * self._players
        suit = self.starter.number & 3
        drawing = False
        turns = self._reader()
        while turns.step():
            if turns.move >= NAMING:
                suit = turns.move - NAMING
            elif turns.move >= DRAWING:
                lacking[turns.seat] = suit
            else:
                suit = turns.move & 3
                # A card that ends a run of draws came from the stock, so the void stands.
                if lacking[turns.seat] == suit and not drawing:
                    lacking[turns.seat] = UNNAMED
            drawing = turns.move == DRAWING
        return tuple([None if each == UNNAMED else SUITS[each] for each in lacking])

    @property
    def game(self) -> str:
        return "crazy-eights"

    @property
    def decision(self) -> str:
        return "name_suit" if self.decision_number() else "play"

    def dealt_sizes(self) -> tuple[int, ...]:
        """How many cards each seat held before the first move of `history`."""
        return self._opening.hand_sizes

    def decision_number(self) -> i64:
        return i64(self._suit == UNNAMED)

    def _call(self, player: Any) -> object:
        return player.name_suit(self) if self._suit == UNNAMED else player.play(self)

    def numbers(self) -> list[Any]:
        known = super().numbers()
        known.append((self.starter.number, self._opening.hand_sizes, self.decks))
        known.append(self._top)
        known.append(self._suit)
        known.append(self._stock_size)
        return known

    def __reduce__(self) -> tuple[object, ...]:
        return restore, (self.numbers(), self._rng)


def restore(numbers: list[Any], rng: Rng) -> EightsView:
    """The view that gave these `numbers`."""
    seat, players, mask, doubles, moves, pages, page, dealt, top, suit, stock = numbers
    hand = Hand(masked(mask, doubles))
    opening = Opening(CARDS[dealt[0]], tuple(dealt[1]), dealt[2])
    return EightsView(
        seat, players, hand, moves, chained(pages), page, rng, opening, top, suit, stock
    )


def sizes_after(sizes: tuple[int, ...], turns: Reader, direction: i64) -> tuple[int, ...]:
    """Hand sizes after some turns, or before them if `direction` is -1."""
    changed = list(sizes)
    while turns.step():
        gain = i64(turns.move == DRAWING) - i64(turns.move < DRAWING)
        changed[turns.seat] = i64(changed[turns.seat]) + direction * gain
    return tuple(changed)
