"""A shuffle that leaves some cards where they are wanted."""

from typing import Final, final

from mypy_extensions import i64

from cardsim.core.card import Card
from cardsim.core.rng import Rng


@final
class Stacking:
    """Every order of a pack that has the `fixed` cards at their places is equally likely."""

    def __init__(self, pack: list[Card], fixed: dict[int, Card]) -> None:
        self._rest: Final = pack.copy()
        self._row: Final = pack.copy()
        for place, card in fixed.items():
            self._rest.remove(card)
            self._row[place] = card
        self._free: Final = [place for place in range(len(pack)) if place not in fixed]

    def shuffled(self, rng: Rng) -> list[Card]:
        """A new list of the cards in one such order."""
        row, rest = self._row.copy(), self._rest.copy()
        rng.shuffle_list(rest)
        for number in range(i64(len(rest))):
            row[self._free[number]] = rest[number]
        return row
