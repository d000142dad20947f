"""What a seat can see in tricks."""

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards
from cardsim.core.moves import Turn, number_of
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.core.suits import SUITS, Suit
from cardsim.core.view import View

NO_CARD: Final = -1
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
        log: list[Turn],
        rng: Rng,
        table: i64,
        unplayed: i64,
        winning: i64,
    ) -> None:
        super().__init__(seat, players, hand, moves, log, rng)
        self._table: Final = table
        self._unplayed: Final = unplayed
        self._winning: Final = winning

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards of this trick, in the order played. Empty when you lead."""
        turns = range(self._turns - self._turns % self._players, self._turns)
        return tuple([CARDS[self._played(turn)] for turn in turns])

    @property
    def leader(self) -> i64:
        """The seat that leads this trick."""
        return (self._seat - self._turns) % self._players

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
        return Cards(None, self._table, 0)

    @property
    def unseen(self) -> Cards:
        """The cards in the other hands."""
        return Cards(None, self._unplayed & ~self._mask, 0)

    @property
    def tricks_won(self) -> tuple[int, ...]:
        """How many tricks each seat has taken."""
        won = [0] * self._players
        # Every lead but the first is made by the taker of the trick before.
        for turn in range(self._players, self._turns + 1, self._players):
            won[self._log[turn].seat if turn < self._turns else self._seat] += 1
        return tuple(won)

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """For each seat, the suits that it has failed to follow."""
        masks = [0] * self._players
        lead: i64 = 0
        for turn in range(self._turns):
            suit = self._played(turn) & 3
            if turn % self._players == 0:
                lead = suit
            elif suit != lead:
                masks[self._log[turn].seat] |= bits.bit(lead)
        return tuple([_SUIT_SETS[mask] for mask in masks])

    @property
    def decision(self) -> str:
        if self._winning == NO_CARD:
            return "lead"
        return "follow" if self._follows() else "discard"

    def ask(self, player: Any) -> object:
        if self._winning == NO_CARD:
            return player.lead(self)
        return player.follow(self) if self._follows() else player.discard(self)

    def _follows(self) -> bool:
        return self._moves & bits.suit_mask(self._winning & 3) != 0

    def _played(self, turn: i64) -> i64:
        return number_of(self._log[turn].move)
