"""The plain values that may leave a user's game: its moves, and what it shows."""

import re
from collections import Counter, deque
from collections.abc import Set, ValuesView
from typing import Any, Final

from cardsim.core.card import Card, as_card
from cardsim.core.cards import Cards
from cardsim.core.moves import Action
from cardsim.core.piles import Deck, Hand
from cardsim.core.suits import Rank, Suit
from cardsim.core.words import some_of

CARD_IN_TEXT: Final = re.compile(r"\b[2-9TJQKA][CDHS]\b")
_ATOMS: Final = {type(None), bool, int, float, str, Card, Cards, Suit, Rank, Action}
_RANK: Final[type] = Rank


class NotPlain(Exception):
    """A value holds an object that could lead a bot to the game. Its argument is that object."""


def is_frozen(value: object) -> bool:
    """Whether a value is plain, and can never change."""
    if not isinstance(value, tuple):
        return _is_atom(value)
    for part in value:
        if not (_is_atom(part) or is_frozen(part)):
            return False
    return type(value) is tuple


def _is_atom(value: object) -> bool:
    kind = type(value)  # The usual ones come first, as a look into a set takes longer.
    return isinstance(value, Card) or kind is int or kind is str or kind is _RANK or kind in _ATOMS


def frozen(value: Any) -> Any:
    """A copy that shares nothing with the game. Lists and sets become tuples, and a Hand Cards."""
    if is_frozen(value):
        return value
    if isinstance(value, list):
        row = tuple(value)
        return row if is_frozen(row) else tuple([frozen(each) for each in value])
    if isinstance(value, tuple):
        return tuple([frozen(each) for each in value])
    if isinstance(value, Hand):
        return value.cards
    if isinstance(value, dict):
        return {frozen(key): frozen(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):  # The order of a set of words differs between processes.
        return tuple(sorted([frozen(each) for each in value], key=_place))
    if isinstance(value, deque | range | Deck | ValuesView | Set):
        return frozen(list(value))
    raise NotPlain(value)


def _place(value: object) -> tuple[int, str]:
    if isinstance(value, Card):
        return value.number, ""
    return (int(value), "") if isinstance(value, int) else (0, repr(value))


def same(one: Any, other: Any) -> bool:
    """Whether two values are equal. `==` raises for a card and a word such as "hearts"."""
    if one is other:
        return True
    if isinstance(one, dict):
        return isinstance(other, dict) and one.keys() == other.keys() and _same_values(one, other)
    if _is_row(one):
        if not (_is_row(other) and len(one) == len(other)):
            return False
        for place in range(len(one)):  # noqa: SIM110 - This way it is compiled to a plain loop.
            if not same(one[place], other[place]):
                return False
        return True
    return isinstance(one, str) == isinstance(other, str) and bool(one == other)


def _is_row(value: object) -> bool:
    return isinstance(value, (tuple, list))  # Compiled, `tuple | list` would be built each time.


def _same_values(one: dict[Any, Any], other: dict[Any, Any]) -> bool:
    return all(same(value, other[key]) for key, value in one.items())


def place_of(move: object, moves: list[Any]) -> int:
    """Where a move is among some, or -1."""
    for place in range(len(moves)):
        if moves[place] is move:
            return place
    for place in range(len(moves)):
        if same(moves[place], move):
            return place
    return -1


def place_meant(answer: object, moves: list[Any]) -> int:
    """The same for a bot's answer, which may have a move's cards in another order."""
    place = place_of(answer, moves)
    if place >= 0 or not (cards := _just_cards(answer)):
        return place
    places = [n for n, move in enumerate(moves) if _just_cards(move) == cards]
    return places[0] if len(places) == 1 else -1


def place_played(move: object, moves: list[Any]) -> int:
    """The same for `Position.play`, which takes text too. Raises ValueError if it is not there."""
    place = place_meant(move, moves)
    if place < 0 and isinstance(move, str):
        place = place_of(move, texts_of(moves))
    if place < 0:
        legal = some_of(texts_of(moves)) or "none, the game is over"
        raise ValueError(f"{text_of(move)} is not legal here. Legal moves: {legal}.")
    return place


def _just_cards(value: Any) -> list[Card]:
    parts = list(value) if isinstance(value, (tuple, list, set, Cards)) else []
    return sorted(parts) if all(isinstance(part, Card) for part in parts) else []


def cards_in(value: Any) -> list[Card]:
    """Every card in a frozen value, also those that its text names."""
    if isinstance(value, Card):
        return [value]
    if isinstance(value, Cards):
        return value.to_list()
    if isinstance(value, str):
        return [as_card(word) for word in CARD_IN_TEXT.findall(value)]
    if isinstance(value, dict):
        return cards_in(list(value.items()))
    return [c for each in value for c in cards_in(each)] if _is_row(value) else []


def pieces_of(move: object) -> list[Any]:
    """A move's cards, words and numbers, with spaces between. Several groups are in brackets."""
    if not isinstance(move, tuple | Cards):
        return [" ".join(move.split()) if isinstance(move, str) else move]
    parts: list[Any] = list(move)
    several = len([part for part in parts if isinstance(part, tuple | Cards)]) > 1
    pieces: list[Any] = []
    for part in parts:
        inner = pieces_of(part)
        pieces += (
            [" ", "(", *inner, ")"]
            if several and isinstance(part, tuple | Cards)
            else [" ", *inner]
        )
    return pieces[1:] or ["nothing"]


def text_of(move: object) -> str:
    """A move as it is typed and written: `QH`, `draw`, `ask 2 7` or `swap (2C 3C) (AS)`."""
    return "".join([str(piece) for piece in pieces_of(move)]).strip() or repr(move)


def texts_of(moves: list[Any]) -> list[str]:
    """A different text for each move of a decision. Those that would be alike are in Python."""
    texts = [text_of(move) for move in moves]
    while len(set(texts)) < len(texts):  # Python for one move may be the plain text of a third.
        uses = Counter(texts)
        exact = [repr(moves[n]) if uses[text] > 1 else text for n, text in enumerate(texts)]
        if exact == texts:  # Only NaN is different from what it is written like.
            break
        texts = exact
    return texts
