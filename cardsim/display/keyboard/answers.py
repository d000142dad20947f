"""Turns what a player types into a legal move, or into the reason why it is not one."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from cardsim.core.card import Card
from cardsim.core.moves import Action, Move
from cardsim.core.notation import read_suit
from cardsim.core.suits import Suit
from cardsim.core.view import View
from cardsim.core.words import Line, Words, by_suit
from cardsim.errors import suggest

_ACTIONS = {word: action for action in Action for word in (action.value, action.value[0])}
_COMMANDS = ("hint", "help", "quit", *(action.value for action in Action))


class Slip(Exception):
    """An answer that is not a legal move."""

    def __init__(self, line: Line) -> None:
        self.line = line


def plain(typed: str) -> str:
    """An answer without its case, its punctuation or a leading `play the`."""
    text = unicodedata.normalize("NFKC", typed).casefold().strip(" .,!'\"()[]*#")
    return re.sub(r"^(play )?(the )?", "", text)


def read_answer(typed: str, view: View, words: Words[Any, Any]) -> Move:
    """The legal move that a player means. Raises Slip if there is none."""
    legal = view.moves
    meanings = _meanings(plain(typed), view)
    # `d` is both draw and diamonds, and never more than one of them is legal.
    for move in meanings:
        if move in legal:
            return move
    if isinstance(legal[0], Suit):
        raise Slip(["Name a suit: type c, d, h or s, or the whole word."])
    if not meanings:
        raise Slip([_puzzled(plain(typed), view)])
    move = meanings[0]
    if isinstance(move, Card) and move not in view.hand:
        raise Slip(["You do not hold ", move, "."])
    raise Slip(words.refusal(view, move))


def _meanings(text: str, view: View) -> list[Move]:
    numbered = {str(number): card for number, card in enumerate(by_suit(view.hand), 1)}
    found: list[Move] = []
    if meant := numbered.get(text.lstrip("0")) or _ACTIONS.get(text):
        found.append(meant)
    for read in (Card, read_suit):
        with suppress(ValueError):
            found.append(read(text))
    return found


def _puzzled(text: str, view: View) -> str:
    held = len(view.hand)
    numbers = "1" if held == 1 else f"a number from 1 to {held}"
    remedy = f"Type {numbers}, a card such as {view.hand.highest()}, help or quit."
    if not text:
        return remedy
    if text.lstrip("-").isdigit():
        return f"No card has that number. {remedy}"
    return f"That is not a move.{suggest(text[:20], _COMMANDS)} {remedy}"
