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
_JACKS: Final = 36  # The number of the jack of clubs.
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
@mypyc_attr(acyclic=True)
class Order:
    """How the cards rank once trumps are known. The bowers are the two jacks of trumps' colour."""

    def __init__(self, trump: i64, bowers: bool) -> None:
        self.trump: Final = trump
        bowers = bowers and trump != NO_SUIT
        self._right: Final = bits.bit(_JACKS + trump) if bowers else i64(0)
        self._left: Final = bits.bit(_JACKS + 3 - trump) if bowers else i64(0)
        self.trumps: Final = i64(0) if trump == NO_SUIT else bits.suit_mask(trump) | self._left

    def suit_of(self, card: i64) -> i64:
        """The suit that a card counts as."""
        return self.trump if self._left >> card & 1 else card & 3

    def cards_of(self, suit: i64) -> i64:
        """The cards that count as a suit."""
        return self.trumps if suit == self.trump else bits.suit_mask(suit) & ~self._left

    def beating(self, card: i64) -> i64:
        """The cards that would take a trick which this one is winning."""
        bowers = self._left | self._right
        if bowers >> card & 1:
            return self._right & ~bits.bit(card)
        higher = bits.suit_mask(card & 3) & -bits.bit(card + 1)
        return higher | (bowers if card & 3 == self.trump else self.trumps)

    def rank_of(self, card: i64) -> i64:
        """A card's rank, with 15 and 16 for the bowers."""
        if (self._left | self._right) >> card & 1:
            return 15 + (self._right >> card & 1)
        return (card >> 2) + 2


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
    """A finished deal, as a scoring function sees it. It must not change these lists, by seat."""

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
        self.bags = bags  # The list that the function leaves here is carried to the next deal.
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
        counted = list((points or {}).items())  # The points for each of the cards in a mask.
        self.points: Final = [
            sum([n for cards, n in counted if cards >> card & 1]) for card in range(52)
        ]
        self.point_cards: Final[i64] = sum([cards for cards, _ in counted])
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
        while cards:
            total += self.points[bits.lowest(cards)]
            cards &= cards - 1
        return total
