"""Turns what a player types into a legal move, or into the reason why it is not one."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cardsim.core.card import Card
from cardsim.core.moves import ALONE, BID, CALL, PASS, Action, Move
from cardsim.core.notation import RANK_WORDS, plain, read_suit, words_and_cards
from cardsim.core.said import Said
from cardsim.core.suits import Suit
from cardsim.core.view import View
from cardsim.core.words import Slip, as_held, counted
from cardsim.errors import suggest

if TYPE_CHECKING:
    from cardsim.games.standard.words import StandardWords

_ACTIONS = {word: action for action in Action for word in (action.value, action.value[0])}
_COMMANDS = ("hint", "help", "quit", *(action.value for action in Action))
_BIDS = {"nil": 0, "none": 0} | {
    word: number for number, word in enumerate(["zero", "one", *RANK_WORDS[:9]])
}
_YES, _NO = ("y", "yes"), ("n", "no")
_ORDERS = (*_YES, "call", "order up", "order it up", "pick up", "pick it up")
_FORMS = {BID: "a number of tricks", CALL: "c, d, h, s or pass", ALONE: "y or n"}
_VERB = re.compile(r"^(bid|give|pass|bury|call)[\s:]+(the )?")


def read_answer(typed: str, view: View, words: StandardWords[Any, Any]) -> list[Move]:
    """The legal move that a player means, or the cards to give. Raises Slip if there is none."""
    text = _VERB.sub("", plain(typed)) if view._kind else plain(typed)
    if view._kind in _SAYINGS:
        move = _SAYINGS[view._kind](text, view)
        if move is None:
            raise Slip([f"That is not an answer.{_hunch(text)} Type {_FORMS[view._kind]}."])
        if not view.allows(move):
            raise Slip(words.refusal(view, move))
        return [move]
    wanted = words.cards_wanted(view)
    parts = _cards_in(text) if view._kind else [text]
    moves = [_read_move(part, view, words) for part in parts]
    if len(moves) > wanted:
        raise Slip([f"Choose only {counted(wanted, 'card')}."])
    if len(set(moves)) < len(moves):
        raise Slip(["You have named a card twice. Choose different ones."])
    return moves


def _bid(text: str, view: View) -> Move | None:
    number = int(text) if text.isdecimal() and len(text) < 9 else _BIDS.get(text)
    return None if number is None else Said("bid", number)


def _call(text: str, view: View) -> Move | None:
    suits = [move for move in view.moves if move is not None]
    if text in ("p", "pass", *_NO):
        return PASS
    if text in _ORDERS and len(suits) == 1:
        return Said("call", suits[0])
    with suppress(ValueError):
        return Said("call", read_suit(text))
    return None


def _alone(text: str, view: View) -> Move | None:
    alone = text in (*_YES, "a", "alone")
    return Said("alone", alone) if alone or text in (*_NO, "t", "together") else None


_SAYINGS = {BID: _bid, CALL: _call, ALONE: _alone}  # The decisions that take no card.


def wants_cards(view: View) -> bool:
    """Whether a number that is typed now stands for a card of the hand."""
    return view._kind not in _SAYINGS


def _cards_in(text: str) -> list[str]:
    """The parts of a line that each name a card, which may take up to three words."""
    words = [word for word in re.split(r"[\s,;]+", text) if word not in ("and", "the")]
    return words_and_cards(words) or [""]


def _read_move(text: str, view: View, words: StandardWords[Any, Any]) -> Move:
    legal = [made for answer in view.moves for made in view._made(answer)]
    meanings = _meanings(text, view)
    # `d` is both draw and diamonds, and never more than one of them is legal.
    for meaning in meanings:
        for move in legal:
            if meaning == (move.value if isinstance(move, Said) else move):
                return move
    if isinstance(legal[0], Suit):
        raise Slip(["Name a suit: type c, d, h or s, or the whole word."])
    if not meanings:
        raise Slip([_puzzled(text, view)])
    move = meanings[0]
    if isinstance(move, Card) and move not in view.hand:
        raise Slip(["You do not hold ", move, "."])
    raise Slip(words.refusal(view, move))


def _meanings(text: str, view: View) -> list[Move]:
    numbered = {str(number): card for number, card in enumerate(as_held(view), 1)}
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
    return f"That is not a move.{_hunch(text)} {remedy}"


def _hunch(text: str) -> str:
    return suggest(text[:20], _COMMANDS) if text.isalpha() else ""
