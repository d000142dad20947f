"""Copies the state of a user's game, twenty times as fast as `copy.deepcopy`, and can swap cards.

A swap names two copies of cards. A card's number stands for its first copy in the state, and that
plus SECOND for the other, in a game that has two.
"""

from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Final, final
from weakref import ref

from mypy_extensions import i64

from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards
from cardsim.core.piles import Deck, Hand, stacked
from cardsim.core.rng import Rng
from cardsim.games.custom.shuffler import Shuffler

SECOND: Final = 52
_CONSTANT: Final = (float, bytes, range, type, Enum, FunctionType, BuiltinFunctionType, ModuleType)


class Copier:
    """Makes one copy. Two names for one list in the original are two for one list in the copy."""

    def __init__(self) -> None:
        self._made: dict[int, Any] = {}
        self._originals: list[object] = []  # Kept, so that no other object takes their ids.

    def state(self, state: Any, rng: Rng) -> Any:
        """A game's state, with `rng` in place of its own."""
        self._made[id(state.rng)] = rng
        twin = self._with_attributes(state)
        if isinstance(rng, Shuffler):
            rng.game = ref(twin)
        return twin

    def copy(self, value: Any) -> Any:
        """Anything that a state may hold."""
        if isinstance(value, Card):
            return self._card(value)
        if value is None or isinstance(value, int) or isinstance(value, str):  # noqa: SIM101
            return value
        kind = type(value)
        if kind is tuple:
            return tuple([self.copy(each) for each in tuple(value)])
        if isinstance(value, Cards):
            return self._cards(value)
        made = self._made.get(id(value))
        if made is not None:
            return made
        if kind is list:
            items: list[Any] = value
            twin: list[Any] = self._note(value, items.copy())
            for place in range(len(twin)):
                twin[place] = self.copy(twin[place])
            return twin
        if isinstance(value, Hand):
            return self._note(value, self._hand(value))
        if isinstance(value, Deck):
            return self._note(value, self._deck(value))
        if kind is dict:
            pairs: dict[Any, Any] = value
            table: dict[Any, Any] = self._note(value, {})
            for key, each in pairs.items():
                table[self.copy(key)] = self.copy(each)
            return table
        return value if isinstance(value, _CONSTANT) else self._rebuilt(value)

    def _note(self, value: object, twin: Any) -> Any:
        self._made[id(value)] = twin
        return twin

    def _with_attributes(self, value: Any) -> Any:
        twin = self._note(value, object.__new__(type(value)))
        attributes: dict[str, Any] = value.__dict__
        for name, each in attributes.items():
            setattr(twin, name, self.copy(each))
        return twin

    def _rebuilt(self, value: Any) -> Any:
        """Any other object, from the parts that it gives to `pickle`."""
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return value
        parts: list[Any] = [*recipe, None, None, None]
        make, arguments, state, items, pairs = parts[:5]
        self._originals.append(recipe)
        twin = self._note(value, make(*self.copy(arguments)))
        if state is not None and hasattr(twin, "__setstate__"):
            twin.__setstate__(self.copy(state))
        else:
            for attributes in state if isinstance(state, tuple) else [state]:
                for name, each in (attributes or {}).items():
                    object.__setattr__(twin, name, self.copy(each))
        for each in items or ():
            twin.append(self.copy(each))
        for key, each in pairs or ():
            twin[self.copy(key)] = self.copy(each)
        return twin

    def _card(self, card: Card) -> Card:
        return card

    def _cards(self, cards: Cards) -> Cards:
        return cards

    def _hand(self, hand: Hand) -> Hand:
        return hand.copy()

    def _deck(self, deck: Deck) -> Deck:
        return deck.copy()


@final
class Swapper(Copier):
    """Swaps cards as it copies, and lists the cards that it meets.

    `doubles` is the mask of the cards that the game has twice. Of those in `flipped`, the copy that
    is met first counts as the second.
    """

    def __init__(self, swaps: list[tuple[int, int]], doubles: i64 = 0, flipped: i64 = 0) -> None:
        super().__init__()
        self.met: list[Card] = []
        self._doubles = doubles
        self._flipped = flipped & doubles
        self._becomes: dict[int, int] = {}
        for one, other in reversed(swaps):
            becomes = self._becomes
            becomes[one], becomes[other] = becomes.get(other, other), becomes.get(one, one)

    def _card(self, card: Card) -> Card:
        self.met.append(card)
        number = card.number
        copy = int(number + SECOND * (self._flipped >> number & 1))
        self._flipped ^= self._doubles & i64(1) << number
        return CARDS[self._becomes.get(copy, copy) % SECOND]

    def _cards(self, cards: Cards) -> Cards:
        return Cards([self._card(card) for card in cards.to_list()])

    def _hand(self, hand: Hand) -> Hand:
        return Hand(self._cards(hand.cards))

    def _deck(self, deck: Deck) -> Deck:
        return stacked([self._card(card) for card in deck.to_list()])
