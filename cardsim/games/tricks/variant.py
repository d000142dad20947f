"""The description of a trick game. One engine plays whatever this describes."""

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS

NO_CARD: Final = -1
NO_SUIT: Final = -1
NO_SEAT: Final = -1
NO_BID: Final = -1
PASSED_CARDS: Final = 3
MOST_DEALS: Final = 200  # A match that reaches this ends as it stands.

# What is turned up after the deal.
LEFTOVERS: Final = 0  # All the cards that are left.
DEALERS_LAST: Final = 1  # It names trumps, and stays in the dealer's hand.
NEXT_CARD: Final = 2  # It names trumps. The rest stay face down.
OFFERED_CARD: Final = 3  # Its suit may be called as trumps. The rest stay face down.


def all_of(suits: str, lowest: int = 2) -> int:
    """The mask of the cards of some suits, such as `"HS"`, from a rank up."""
    cards = sum([int(bits.suit_mask("CDHS".index(suit))) for suit in suits])
    return cards & -(1 << 4 * (lowest - 2))


def up_to(bid: int) -> int:
    """The mask of the bids from 0 to this one."""
    return (2 << bid) - 1


@final
class Order:
    """How the cards rank once trumps are known."""

    def __init__(self, trump: i64, bowers: bool) -> None:
        self.trump: Final = trump
        self.suits: Final = [card & 3 for card in range(52)]  # The suit that each counts as.
        self.ranks: Final = [(card >> 2) + 2 for card in range(52)]
        if bowers and trump != NO_SUIT:
            right, left = 36 + trump, 36 + (3 - trump)  # The jacks of one colour.
            self.suits[left], self.ranks[left], self.ranks[right] = trump, 15, 16
        self.cards: Final = [self._mask(suit, 0) for suit in range(4)]  # By suit.
        self.trumps: Final[i64] = 0 if trump == NO_SUIT else self.cards[trump]
        self.beaten_by: Final = [  # For each card that is winning a trick.
            self._mask(self.suits[card], self.ranks[card])
            | (0 if self.suits[card] == trump else self.trumps)
            for card in range(52)
        ]

    def _mask(self, suit: int, above: int) -> int:
        cards = [n for n in range(52) if self.suits[n] == suit and self.ranks[n] > above]
        return sum([1 << card for card in cards])


_orders: Final[dict[int, Order]] = {}


def order_of(trump: i64, bowers: bool) -> Order:
    """The one Order for those trumps."""
    key = 2 * int(trump) + bowers
    if key not in _orders:
        _orders[key] = Order(trump, bowers)
    return _orders[key]


@final
@mypyc_attr(acyclic=True)
class Outcome:
    """A finished deal, as a game's scoring function sees it. The lists are by seat."""

    def __init__(
        self,
        tricks: list[int],
        bids: list[int],
        points: list[int],
        taken: list[int],
        bags: list[int],
        caller: i64,
        alone: bool,
    ) -> None:
        self.tricks: Final = tricks
        self.bids: Final = bids
        self.points: Final = points
        self.taken: Final = taken  # Masks of the cards that count points.
        self.bags: Final = bags  # What the function leaves here is carried to the next deal.
        self.caller: Final = caller
        self.alone: Final = alone


@final
class Variant:
    """A trick game's rules. Sets of cards are bit masks.

    - `score` gives each seat's score for a deal. Without it, that is the tricks taken.
    - `spread` is a large lead in one deal. With it search plays for the lead, and not the win.
    - `passing` lists how many seats on three cards go, in the order of a match's deals.
    - `bidding` gives the mask of a seat's legal bids, from the bids, the seat and the hand size.
    - `calling` has trumps called, and the caller may play alone. With `stick` the dealer must call.
    - `no_lead` may not be led until one of `breakers` is played, nor `no_first` played to the first
      trick, by a seat that has anything else.
    - A match ends when a side has `target`, or is down to `floor`. With `shrinks`, each deal has
      one card fewer, and the last has one.
    """

    def __init__(
        self,
        *,
        score: Callable[[Outcome], list[int]] | None = None,
        lowest_wins: bool = False,
        spread: i64 = 0,
        team: i64 = 1,
        deck: i64 = bits.ALL_CARDS,
        turn_up: i64 = LEFTOVERS,
        trump: i64 = NO_SUIT,
        bowers: bool = False,
        passing: tuple[int, ...] = (0,),
        bidding: Callable[[list[int], int, int], int] | None = None,
        calling: bool = False,
        stick: bool = False,
        opening_card: i64 = NO_CARD,
        no_lead: i64 = 0,
        breakers: i64 = 0,
        no_first: i64 = 0,
        points: dict[int, int] | None = None,
        target: int | None = None,
        floor: int | None = None,
        shrinks: bool = False,
    ) -> None:
        self.score: Final = score
        self.lowest_wins: Final = lowest_wins
        self.spread: Final = spread
        self.team: Final = team
        self.deck: Final = deck
        self.pack: Final = [CARDS[card] for card in bits.members(deck)]
        self.turn_up: Final = turn_up
        self.trump: Final = trump
        self.bowers: Final = bowers
        self.passing: Final = passing
        self.bidding: Final = bidding
        self.calling: Final = calling
        self.stick: Final = stick
        self.opening_card: Final = opening_card  # Its holder leads it to the first trick.
        self.no_lead: Final = no_lead
        self.breakers: Final = breakers
        self.no_first: Final = no_first
        self.points: Final = list((points or {}).items())  # For each of the cards in a mask.
        self.point_cards: Final[i64] = sum([cards for cards, _ in self.points])
        self.target: Final = target
        self.floor: Final = floor
        self.shrinks: Final = shrinks
        self.is_match: Final = target is not None or shrinks
        self.has_bans: Final = bool(no_lead or no_first) or opening_card != NO_CARD
        self.has_secrets: Final = calling or any(passing)
        self.key: Any = None  # The game's name, players, hand size and options, which give this.

    def points_in(self, cards: i64) -> i64:
        """What some cards count."""
        total: i64 = 0
        for mask, each in self.points:
            total += bits.count(cards & i64(mask)) * i64(each)
        return total
