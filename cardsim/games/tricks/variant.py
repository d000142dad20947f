"""The description of a trick game. One engine plays whatever this describes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.card import CARDS
from cardsim.games.tricks.order import ACE_HIGH, NO_SUIT, orders

if TYPE_CHECKING:
    from cardsim.games.tricks.facts import Facts
    from cardsim.games.tricks.outcome import Outcome

NO_CARD: Final = -1
NO_SEAT: Final = -1
NO_BID: Final = -1
PASSED_CARDS: Final = 3
MOST_DEALS: Final = 200  # A match that reaches this ends as it stands.

# What is turned up after the deal.
LEFTOVERS: Final = 0  # All the cards that are left.
DEALERS_LAST: Final = 1  # It names trumps, and stays in the dealer's hand.
NEXT_CARD: Final = 2  # It names trumps. The rest stay face down.
OFFERED_CARD: Final = 3  # Its suit may be called as trumps. The rest stay face down.
NOTHING: Final = 4

# How far a duty goes: to follow suit, to trump when you cannot, or to beat the trick so far.
NEVER: Final = 0
ALWAYS: Final = 1
OR_TRUMP: Final = 2  # Of following: a trump will always do instead.
UNLESS_PARTNER: Final = 3  # Of trumping: not while your own side is taking the trick.
IN_TRUMPS: Final = 4  # Of beating: a trump that would lose is a last resort.


def all_of(suits: str, lowest: int = 2) -> int:
    """The mask of the cards of some suits, such as `"HS"`, from a rank up."""
    cards = sum([int(bits.suit_mask("CDHS".index(suit))) for suit in suits])
    return cards & -(1 << 4 * (lowest - 2))


def up_to(bid: int) -> int:
    """The mask of the bids from 0 to this one."""
    return (2 << bid) - 1


def any_bid(deal: Facts, seat: int) -> int:
    """The mask of the bids from none of the tricks to all."""
    return up_to(deal.hand_size)


@final
class Variant:
    """A trick game's rules. Sets of cards are bit masks.

    - `score` gives each seat's score for a deal. Without it, that is the tricks taken.
      With `keeps_tricks` it is told who took every card.
    - `spread` is a large lead in one deal. With it search plays for the lead, and not the win.
    - `ranks`, `trump_ranks`, `top_trumps` and `bowers` say how the cards rank: see order.py.
    - `points` has the points for each of the cards in a mask. `trump_points` replaces it in trumps.
    - `passing` lists how many seats on three cards go, in the order of a match's deals.
    - `bidding` gives the mask of a seat's legal bids, and `bid_rule` tells people why.
    - `calling` has trumps called before any bids: an offered card's suit, or else any suit by the
      first seat. With `stick` the dealer must call, and with `alone` the caller may play alone.
    - With `auction` the highest bidder calls any suit instead, and leads.
    - `no_lead` may not be led until one of `breakers` is played, nor `no_first` led or discarded to
      the first trick, by a seat that has anything else. `no_trump_lead` adds trumps to both
      `no_lead` and `breakers`.
    - `remark` says what is notable about a seat's finished deal, such as "is euchred."
    - A match ends when a side has `target`, or is down to `floor`. With `shrinks`, each deal has
      one card fewer, and the last has one.
    - `skill` names the champion's weights. Without it, those that play the game best are found.
    """

    def __init__(
        self,
        *,
        score: Callable[[Outcome], list[int]] | None = None,
        keeps_tricks: bool = False,
        lowest_wins: bool = False,
        spread: i64 = 0,
        team: i64 = 1,
        deck: i64 = bits.ALL_CARDS,
        turn_up: i64 = LEFTOVERS,
        trump: i64 = NO_SUIT,
        ranks: tuple[int, ...] = ACE_HIGH,
        trump_ranks: tuple[int, ...] = ACE_HIGH,
        top_trumps: tuple[int, ...] = (),
        bowers: bool = False,
        passing: tuple[int, ...] = (0,),
        bidding: Callable[[Facts, int], int] | None = None,
        bid_rule: str = "",
        auction: bool = False,
        calling: bool = False,
        stick: bool = False,
        alone: bool = False,
        must_follow: i64 = ALWAYS,
        must_trump: i64 = NEVER,
        must_beat: i64 = NEVER,
        opening_card: i64 = NO_CARD,
        no_lead: i64 = 0,
        breakers: i64 = 0,
        no_trump_lead: bool = False,
        no_first: i64 = 0,
        points: dict[int, int] | None = None,
        trump_points: dict[int, int] | None = None,
        target: int | None = None,
        floor: int | None = None,
        shrinks: bool = False,
        remark: Callable[[Facts, int], str] | None = None,
        skill: str = "",
    ) -> None:
        self.score: Final = score
        self.keeps_tricks: Final = keeps_tricks
        self.lowest_wins: Final = lowest_wins
        self.spread: Final = spread
        self.team: Final = team
        self.deck: Final = deck
        self.pack: Final = [CARDS[card] for card in bits.members(deck)]
        self.turn_up: Final = turn_up
        self.trump: Final = trump
        self.orders: Final = orders(ranks, trump_ranks, top_trumps, bowers)  # By trumps.
        self.has_own_order: Final = not ranks == trump_ranks == ACE_HIGH or bool(top_trumps)
        self.passing: Final = passing
        self.bidding: Final = bidding
        self.bid_rule: Final = bid_rule
        self.auction: Final = auction
        self.calling: Final = calling
        self.stick: Final = stick
        self.alone: Final = alone
        self.must_follow: Final = must_follow
        self.must_trump: Final = must_trump
        self.must_beat: Final = must_beat
        self.opening_card: Final = opening_card  # Its holder leads it to the first trick.
        self.no_lead: Final = no_lead
        self.breakers: Final = breakers
        self.no_trump_lead: Final = no_trump_lead
        self.no_first: Final = no_first
        self.points: Final = _by_card(points or {})
        self.trump_points: Final = _by_card(trump_points or points or {})
        self.point_cards: Final[i64] = sum(
            [1 << card for card in range(52) if self.points[card] or self.trump_points[card]]
        )
        self.target: Final = target
        self.floor: Final = floor
        self.shrinks: Final = shrinks
        self.remark: Final = remark
        self.skill: Final = skill
        self.is_match: Final = target is not None or shrinks
        self.has_bans: Final = bool(no_lead or no_first) or no_trump_lead or opening_card != NO_CARD
        self.has_duties: Final = must_follow != ALWAYS or must_trump != NEVER or must_beat != NEVER
        self.has_secrets: Final = turn_up == OFFERED_CARD or any(passing)
        # The Game fills in the rest.
        self.name = ""
        self.key: Any = None  # The game's key, players, hand size and options, which give this.
        self.methods: list[int] = []  # By kind of decision, its place in the Player class.

    def points_in(self, cards: i64, trumps: i64) -> i64:
        """What some cards count."""
        total: i64 = 0
        while cards:
            card = bits.lowest(cards)
            total += (self.trump_points if trumps >> card & 1 else self.points)[card]
            cards &= cards - 1
        return total


def _by_card(points: dict[int, int]) -> list[int]:
    counted = list(points.items())
    return [sum([n for cards, n in counted if cards >> card & 1]) for card in range(52)]
