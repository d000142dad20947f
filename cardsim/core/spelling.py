"""How to write in Python the card, suit, rank or move that a piece of text names."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import Action
from cardsim.core.notation import read_rank, read_suit
from cardsim.core.suits import Rank, Suit

_WRITERS: dict[str, Callable[[str], str]] = {
    "card": lambda text: repr(Card(text)),
    "suit": lambda text: repr(read_suit(text)),
    "rank": lambda text: str(int(text) if text.isdecimal() else read_rank(text)),
    "move": lambda text: Action(text.strip().lower()).name,
    "hand": lambda text: repr(Cards(text)),
}
_KINDS: dict[type, str] = {Card: "card", Suit: "suit", Rank: "rank", Action: "move", Cards: "hand"}


def _spelling(kind: str, text: str) -> str | None:
    """The Python for text such as `H`, if it names a card, suit, rank, move or hand as asked."""
    with suppress(ValueError):
        return _WRITERS[kind](text)
    return None


def refusal(value: object, text: str) -> str | None:
    """Why the value must not be compared with the text, if the text seems meant to match it.

    Other text is merely unequal, as libraries test their arguments against words such as "auto".
    """
    return _refusal(_KINDS[type(value)], text)


@lru_cache(maxsize=1024)  # A user's game may compare every move with "pass".
def _refusal(kind: str, text: str) -> str | None:
    start = f"A {kind} is not text, so it never equals {text!r}."
    if written := _spelling(kind, text):
        return f"{start} Write {written}{_imported(written)}."
    for part in ("rank", "suit") if kind == "card" else ():
        if written := _spelling(part, text):
            return f"{start} Compare its .{part} with {written}{_imported(written)}."
    return None


def _imported(written: str) -> str:
    """The words that say where the name in a spelling comes from, if it has one."""
    name = written.partition("(")[0].partition(".")[0]
    return "" if name.isdigit() else f", after `from cardsim import {name}`"
