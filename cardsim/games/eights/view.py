"""What a seat can see in Crazy Eights."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, SUIT_LIST, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.history import Pages, Rewinder, chained
from cardsim.core.moves import DRAWING
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.suits import Suit
from cardsim.core.view import View
from cardsim.games.eights.house import HOUSES, House

UNNAMED: Final = -1
_NO_GAINS: Final = 0x80_8080_8080_8080  # A byte for each of seven seats, counting from 128.
_LACKS: Final[list[Suit | None]] = [None, None, None, None, *SUIT_LIST]


def table(top: i64, suit: i64, stock_size: i64, direction: i64, owed: i64, drew_on: i64) -> i64:
    """A view's small numbers in one word, since a larger view takes longer to make."""
    return top | suit + 1 << 6 | stock_size << 9 | direction + 1 << 16 | owed << 18 | drew_on << 20


@final
@mypyc_attr(acyclic=True)
class Opening:
    """What everyone saw of the deal, and the rules that they play by."""

    def __init__(
        self,
        starter: Card,
        suit: i64,
        hand_sizes: tuple[int, ...],
        stock_size: i64,
        decks: i64,
        house: House,
    ) -> None:
        self.starter: Final = starter
        self.suit: Final = suit
        self.hand_sizes: Final = hand_sizes
        self.stock_size: Final = stock_size
        self.decks: Final = decks
        self.house: Final = house

    def numbers(self) -> tuple[Any, ...]:
        """The arguments of `_opening`."""
        starter, house = self.starter.number, self.house.number
        return starter, self.suit, self.hand_sizes, self.stock_size, self.decks, house

    def __reduce__(self) -> tuple[object, ...]:
        return _opening, (self.numbers(),)


def _opening(numbers: Any) -> Opening:
    starter, suit, hand_sizes, stock_size, decks, house = numbers
    return Opening(CARDS[starter], suit, tuple(hand_sizes), stock_size, decks, HOUSES[house])


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class EightsView(View):
    """What you know when it is your turn in Crazy Eights."""

    __slots__ = ("_opening", "_pile", "_pile_doubles", "_table", "_taken")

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
        table: i64,
        pile: i64,
        pile_doubles: i64,
        taken: tuple[int, ...] | None,
    ) -> None:
        super().__init__(seat, players, hand, moves, pages, page, rng)
        self._opening: Final = opening
        self._table: Final = table
        self._pile: Final = pile
        self._pile_doubles: Final = pile_doubles
        self._taken: Final = taken  # The cards that this seat drew from reshuffled stocks.

    @property
    def rules(self) -> dict[str, Any]:
        """Each option's value, by name."""
        return self._opening.house.rules()

    @property
    def direction(self) -> i64:
        """1 while play passes to the next higher seat, and -1 while an ace has reversed it."""
        return (self._table >> 16 & 3) - 1

    @property
    def owed(self) -> i64:
        """How many cards you must still draw for a two. Those draws are made for a bot."""
        return self._table >> 18 & 3

    @property
    def top(self) -> Card:
        """The face-up card."""
        return CARDS[self._table & 63]

    @property
    def suit(self) -> Suit:
        """The suit to match: the one named for an eight, else the top card's own."""
        return self.top.suit if self._suit() == UNNAMED else SUIT_LIST[self._suit()]

    @property
    def stock_size(self) -> i64:
        """How many cards are left to draw."""
        return self._table >> 9 & 127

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
        even = odd = i64(_NO_GAINS)
        turns, dealt = Rewinder(self._pages, self._page), self._opening.hand_sizes
        while turns.step():
            gain = i64(turns.move == DRAWING) - i64(turns.move < DRAWING) << 8 * (turns.seat >> 1)
            even += gain * (~turns.seat & 1)
            odd += gain * (turns.seat & 1)
        return tuple(dealt[seat] + _gain(even, odd, seat) for seat in bits.SEATS[self._players])

    @property
    def unseen(self) -> Cards:
        """The cards in the other hands and the stock."""
        rest = Hand()
        rest.mask, rest.doubles = bits.ALL_CARDS, bits.ALL_CARDS * (self.decks - 1)
        rest._drop(self._mask)
        rest._drop(self._doubles)
        rest._drop(self._pile)
        rest._drop(self._pile_doubles)
        rest._drop(bits.bit(self._table & 63))
        return rest.cards

    @property
    def drew_on(self) -> tuple[Suit | None, ...]:
        """For each seat, the suit on which it last drew or passed, unless it has played it since.

        This hints at a void but proves none, because a player may draw by choice.
        """
        lacks = self._table >> 20
        return tuple(_LACKS[lacks >> 3 * i64(seat) & 7] for seat in bits.SEATS[self._players])

    @property
    def game(self) -> str:
        return "crazy-eights"

    @property
    def decision(self) -> str:
        return "name_suit" if self.decision_number() else "play"

    def _suit(self) -> i64:
        return (self._table >> 6 & 7) - 1

    def dealt_sizes(self) -> tuple[int, ...]:
        """How many cards each seat held before the first move of `history`."""
        return self._opening.hand_sizes

    def decision_number(self) -> i64:
        return i64(self._suit() == UNNAMED)

    def _call(self, player: Any) -> object:
        return player.name_suit(self) if self._suit() == UNNAMED else player.play(self)

    def numbers(self) -> list[Any]:
        known = super().numbers()
        known.append(self._opening.numbers())
        known.append(self._table)
        known.append(self._pile)
        known.append(self._pile_doubles)
        known.append(self._taken)
        return known

    def __reduce__(self) -> tuple[object, ...]:
        return restore, (self.numbers(), self._rng)


def _gain(even: i64, odd: i64, seat: i64) -> int:
    """The cards that a seat has drawn less those that it has played, from the bytes of all."""
    return ((odd if seat & 1 else even) >> 8 * (seat >> 1) & 255) - 128


def restore(numbers: list[Any], rng: Rng) -> EightsView:
    """The view that gave these `numbers`."""
    seat, players, mask, doubles, moves, pages, page, dealt, facts, pile, twice, drawn = numbers
    hand, opening = Hand(masked(mask, doubles)), _opening(dealt)
    taken = None if drawn is None else tuple(drawn)
    return EightsView(
        seat, players, hand, moves, chained(pages), page, rng, opening, facts, pile, twice, taken
    )
