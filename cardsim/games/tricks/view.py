"""What a seat can see in tricks."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards, masked
from cardsim.core.history import Pages, chained
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.suits import SUITS, Suit
from cardsim.core.view import View

NO_CARD: Final = -1
_DECISIONS: Final = ["lead", "follow", "discard"]
_SUIT_SETS: Final = [frozenset(SUITS[suit] for suit in bits.members(mask)) for mask in range(16)]


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class TrickView(View):
    """What you know when it is your turn in tricks."""

    __slots__ = ("_table", "_unplayed", "_winning")

    def __init__(
        self,
        seat: i64,
        players: i64,
        hand: Hand,
        moves: i64,
        pages: Pages | None,
        page: i64,
        rng: Rng,
        table: i64,
        unplayed: i64,
        winning: i64,
    ) -> None:
        super().__init__(seat, players, hand, moves, pages, page, rng)
        self._table: Final = table
        self._unplayed: Final = unplayed
        self._winning: Final = winning

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards of this trick, in the order played. Empty when you lead."""
        cards: list[Card] = []
        turns, earlier = self._reader(), self._played() - self._played() % self._players
        while turns.step():
            earlier -= 1
            if earlier < 0:
                cards.append(CARDS[turns.move])
        return tuple(cards)

    @property
    def leader(self) -> i64:
        """The seat that leads this trick."""
        return (self._seat - self._played()) % self._players

    # These two are None only in `lead`. Typing them as Any spares every `follow` an assertion.

    @property
    def lead_suit(self) -> Suit | Any:
        """The suit to follow. None when you lead."""
        return None if self._winning == NO_CARD else SUITS[self._winning & 3]

    @property
    def winning(self) -> Card | Any:
        """The card that takes the trick so far. None when you lead."""
        return None if self._winning == NO_CARD else CARDS[self._winning]

    @property
    def table(self) -> Cards:
        """The leftovers, which lie face up and are never played."""
        return masked(self._table, 0)

    @property
    def unseen(self) -> Cards:
        """The cards in the other hands."""
        return masked(self._unplayed & ~self._mask, 0)

    @property
    def tricks_won(self) -> tuple[int, ...]:
        """How many tricks each seat has taken."""
        won = [0] * self._players
        # Every lead but the first is made by the taker of the trick before.
        turns = self._reader().turns()
        for lead in range(self._players, len(turns) + 1, self._players):
            won[turns[lead].seat if lead < len(turns) else self._seat] += 1
        return tuple(won)

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """For each seat, the suits that it has failed to follow."""
        masks = [0] * self._players
        lead: i64 = 0
        to_follow: i64 = 0
        turns = self._reader()
        while turns.step():
            suit = turns.move & 3
            if not to_follow:
                lead, to_follow = suit, self._players
            elif suit != lead:
                masks[turns.seat] |= bits.bit(lead)
            to_follow -= 1
        return tuple([_SUIT_SETS[mask] for mask in masks])

    @property
    def decision(self) -> str:
        return _DECISIONS[self.decision_number()]

    def decision_number(self) -> i64:
        must_discard = self._moves & bits.suit_mask(self._winning & 3) == 0
        return i64(self._winning != NO_CARD) << i64(must_discard)

    def _call(self, player: Any) -> object:
        if self._winning == NO_CARD:
            return player.lead(self)
        return player.follow(self) if self.decision_number() == 1 else player.discard(self)

    def numbers(self) -> list[Any]:
        known = super().numbers()
        known.append(self._table)
        known.append(self._unplayed)
        known.append(self._winning)
        return known

    def _played(self) -> i64:
        return 52 - bits.count(self._table | self._unplayed)

    def __reduce__(self) -> tuple[object, ...]:
        return restore, (self.numbers(), self._rng)


def restore(numbers: list[Any], rng: Rng) -> TrickView:
    """The view that gave these `numbers`."""
    seat, players, mask, doubles, moves, pages, page, table, unplayed, winning = numbers
    hand = Hand(masked(mask, doubles))
    return TrickView(
        seat, players, hand, moves, chained(pages), page, rng, table, unplayed, winning
    )
