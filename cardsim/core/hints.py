"""What cards say to someone who takes them for a list or a set."""

from typing import NoReturn

_AS_LIST = "For a list of your own, write list(cards)."
NO_ASSIGNING = f"Cards never change, so they cannot be assigned to or shuffled. {_AS_LIST}"

_INSTEAD = {
    "remove discard difference": "they never change, but cards - card gives the others",
    "append add insert extend update union": "they never change, but cards + more gives both",
    "intersection": "cards & others gives those in both",
    "isdisjoint": "`not cards & others` says whether they have none in common",
    "issubset issuperset": "cards <= others says whether they are all among the others",
    "pop": "cards.highest(), cards.lowest() and cards[0] each give one card",
    "sort": "they are in order from low to high, and sorted(cards, key=...) gives another order",
    "reverse": "reversed(cards) goes from high to low",
    "shuffle": "view.rng.choice(cards) gives one at random",
    "copy": "they never change, so they need no copy",
    "clear": "Cards() is empty",
}


_FOR_PILES = {
    "Hand": {
        "append extend insert": "hand.add(card) puts one in",
        "pop discard": "hand.remove(card) takes one out",
        "sort": "it is in order from low to high",
    },
    "Deck": {
        "pop": "deck.draw() takes the next card",
        "append extend insert remove": "Deck(cards) makes a new one",
    },
}


def add_pile_hints(*piles: type) -> None:
    """`add_hints` for a Hand and a Deck."""
    for pile in piles:
        kind = pile.__name__
        for names, instead in _FOR_PILES[pile.__name__].items():
            for name in names.split():
                hint = f"A {kind} has no {name}(): {instead}. list({kind.lower()}) gives a list."
                setattr(pile, name, _Hint(hint))


def add_hints(cards: type) -> None:
    """Makes each method that the class lacks raise an AttributeError that says what to write.

    A `__getattr__` would do too, but CPython looks up every method of such a class the slow way.
    """
    for names, instead in _INSTEAD.items():
        for name in names.split():
            setattr(cards, name, _Hint(f"Cards have no {name}(): {instead}. {_AS_LIST}"))


class _Hint:
    def __init__(self, hint: str) -> None:
        self.__doc__ = hint  # For `help`.

    def __get__(self, cards: object, kind: object = None) -> NoReturn:
        raise AttributeError(self.__doc__)
