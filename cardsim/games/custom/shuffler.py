"""The `rng` of a user's game."""

from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from cardsim.core.card import Card
from cardsim.core.rng import Rng

NEW_DEAL: Final = "All the cards are shuffled."


@mypyc_attr(acyclic=True)
class Shuffler(Rng):
    """Announces a shuffle of the whole pack, after which no card's place is known any more."""

    __slots__ = ("game", "pack")

    def __init__(self, stream: int, pack: i64) -> None:
        super().__init__(stream)
        self.pack: Final = pack  # Its size.
        self.game: Any = None  # A weak reference to the state that this belongs to.

    def shuffle_list(self, items: list[Any]) -> None:
        if len(items) >= self.pack and isinstance(items[0], Card) and self.game is not None:
            reference = self.game
            if (game := reference()) is not None:
                game._news += (NEW_DEAL,)
        self.mix(items)

    def mix(self, items: list[Any]) -> None:
        """The shuffle itself."""
        super().shuffle_list(items)


def since_the_deal(move: object, news: Any) -> Any:
    """Of a move and its announcements, what still tells where cards are."""
    if NEW_DEAL not in news:
        return move, news
    return news[len(news) - news[::-1].index(NEW_DEAL) :]
