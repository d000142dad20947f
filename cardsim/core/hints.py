"""What Cards say to someone who takes them for a list or a set."""

from typing import NoReturn

_AS_LIST = "For a list of your own, write list(cards)."
NO_ASSIGNING = f"Cards never change, so they cannot be assigned to or shuffled. {_AS_LIST}"

_INSTEAD = {
    "remove discard difference": "cards - card gives the others",
    "append add insert extend update union": "cards + more gives them together",
    "intersection": "cards & others gives those in both",
    "pop": "cards.highest(), cards.lowest() and cards[0] each give one card",
    "sort": "they are in order from low to high, and sorted(cards, key=...) gives another order",
    "reverse": "reversed(cards) goes from high to low",
    "shuffle": "view.rng.choice(cards) gives one at random",
    "copy": "they need no copy",
    "clear": "Cards() is empty",
}


def add_hints(cards: type) -> None:
    """Makes each method that the class lacks raise an AttributeError that says what to write.

    A `__getattr__` would do too, but CPython looks up every method of such a class the slow way.
    """
    for names, instead in _INSTEAD.items():
        for name in names.split():
            hint = f"Cards never change, so they have no {name}(): {instead}. {_AS_LIST}"
            setattr(cards, name, _Hint(hint))


class _Hint:
    def __init__(self, hint: str) -> None:
        self._hint = hint

    def __get__(self, cards: object, kind: object = None) -> NoReturn:
        raise AttributeError(self._hint)
