"""What a game of Crazy Eights needs only when the discards return to the stock."""

from typing import final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.card import Card
from cardsim.core.cards import masked
from cardsim.core.piles import Deck, stacked
from cardsim.core.rng import Rng, resumed
from cardsim.games.eights.origins import Origins


@final
@mypyc_attr(acyclic=True)
class Shuffler:
    """Makes new stocks with a position's own luck, and remembers who drew what from them."""

    def __init__(self, luck: Rng, stocks: i64, taken: list[tuple[int, ...]]) -> None:
        self.luck = luck
        self.stocks = stocks  # How many it has made.
        self.taken = taken  # By seat, the cards drawn from them, in order.
        self.origins: Origins | None = None  # Only while the hidden cards are still to be sampled.

    def restock(self, mask: i64, doubles: i64) -> Deck:
        """A new stock of these cards."""
        cards = masked(mask, doubles).to_list()
        self.luck.shuffle_list(cards)
        self.stocks += 1
        return stacked(cards)

    def note(self, seat: i64, card: Card) -> None:
        """Remembers a draw."""
        if self.stocks:
            self.taken[seat] += (card.number,)

    def copy(self) -> Shuffler:
        """An independent shuffler with the same luck to come."""
        twin = Shuffler(resumed(self.luck.state), self.stocks, self.taken.copy())
        twin.origins = self.origins
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return Shuffler, (self.luck, self.stocks, self.taken)
