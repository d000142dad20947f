"""Which cards of a world to try swapping."""

from typing import Any, Final, final

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.games.custom.copying import SECOND
from cardsim.games.custom.guessing.clues import Gap, card_mask
from cardsim.games.custom.guessing.worlds import Replayer, Swap, World


@final
class SwapPicker:
    """Picks cards to swap at one step of a world. It prefers those that are never seen."""

    def __init__(self, replayer: Replayer, world: World, step: i64, last: i64) -> None:
        self._setup: Final = replayer.setup
        self._luck: Final = replayer.luck
        self._shuffles: Final = world.shuffles(step)
        cards = replayer.setup.cards
        known = world.shown(replayer.clues, step - 1) & ~world.shuffled(step)
        self._hidden: Final[i64] = cards.mask & ~known | cards.doubles
        self._revealed: Final[i64] = replayer.clues[step].shown
        self.unseen: Final[i64] = cards.mask & ~world.shown(replayer.clues, last)
        self.held: i64 = 0

    def look_at(self, state: Any) -> None:
        """Notes which cards are in hands, where they are likeliest to matter."""
        try:
            for seat in range(self._setup.players):
                self.held |= self._setup.hand(state, seat).mask
        except Exception:
            self.held = 0

    def any_swap(self) -> Swap:
        """Two hidden cards."""
        one = self._among(self.held if self._luck._below(4) else i64(0), -1)
        return self._copy(one), self._copy(self._among(0, one))

    def hinted_swap(self, gap: Gap) -> Swap:
        """A card that is out of place, and one to take its place."""
        wanted, surplus = gap.hints[self._luck._below(len(gap.hints))]
        one = self._among(card_mask(wanted or surplus), -1)
        others = card_mask(surplus) if wanted else i64(0)
        if wanted and not surplus and self._luck._below(2):
            others = self.held
        return self._copy(one), self._copy(self._among(others, one))

    def shuffled_with(self, card: i64) -> i64:
        """The cards whose last shuffle was that card's."""
        cards = self._setup.cards.mask
        for _, mask in self._shuffles:
            if i64(mask) >> card & 1:
                return cards & mask
            cards &= ~i64(mask)
        return cards

    def _among(self, cards: i64, partner: i64) -> i64:
        """One of some cards, or of all if that mask is 0, that had best change places."""
        cards = cards or self._setup.cards.mask
        if partner >= 0:
            cards = cards & ~bits.bit(partner) or cards
            cards = cards & self.shuffled_with(partner) or cards
        cards = cards & self._hidden or cards
        way = self._luck._below(8)
        if way < 5:
            cards = cards & (self.unseen | self._setup.cards.doubles) or cards
        elif way == 5:
            cards = cards & self._revealed or cards
        return self._luck._pick(cards)

    def _copy(self, card: i64) -> int:
        is_double = self._setup.cards.doubles >> card & 1
        return card + SECOND * self._luck._below(2) if is_double else card
