"""The Words that are the same in every game that has only the standard moves."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cardsim.core import bits
from cardsim.core.moves import Answer, Move, Turn, read_move, said, write_history
from cardsim.core.position import Position
from cardsim.core.tracebacks import describe_answer
from cardsim.core.view import View
from cardsim.core.words import Entry, Line, Menu, Slip, Words, as_held
from cardsim.games.standard.answers import read_answer, wants_cards

if TYPE_CHECKING:
    from cardsim.core.account import Moves

_KEYS = {
    "give": ("1 5 qs", "pass those cards; or give them one at a time"),
    "bid": ("0, 1, 2...", "bid that many tricks, when a bid is wanted"),
    "call": ("h or pass", "call hearts, or pass; c, d and s are the other suits"),
    "go_alone": ("y or n", "play alone, or with your partner"),
}
_CHOOSING = ("h", "choose hearts as trumps; c, d and s are the other suits")


class StandardWords[P: Position, V: View](Words[P, V]):
    """A player's menu is their hand, with a number for each card."""

    other_moves: tuple[tuple[str, str], ...] = ()  # What to type besides a card, and what it does.

    def cards_wanted(self, view: V) -> int:
        """How many cards a player may name in one answer."""
        return 1

    def refusal(self, view: V, move: Move) -> Line:
        """Why a move is illegal. If it is a card, the player holds it."""
        raise NotImplementedError

    def keys(self, decisions: Sequence[str]) -> list[tuple[str, str]]:
        # A call can be declined only where a card is offered, and so one is buried.
        keys = _KEYS if "bury" in decisions else _KEYS | {"call": _CHOOSING}
        return [
            ("3", "play the third card in your hand"),
            ("qh or 10 h", "play a card by name; th and ten of hearts work too"),
            *self.other_moves,
            *(keys[decision] for decision in decisions if decision in keys),
        ]

    def menu(self, view: V, names: Sequence[str], whole: bool) -> Menu:
        if not wants_cards(view):
            return Menu([["Your hand: ", view.hand]])
        legal, verb = view.legal, "chosen" if view._kind else "played"
        entries = [
            Entry([f"{number:>2}) ", card, "*" * (card in legal)], card in legal)
            for number, card in enumerate(as_held(view), 1)
        ]
        return Menu([[f"Your hand (* can be {verb}):" if legal else "Your hand:"]], entries)

    def read_typed(self, typed: str, view: V, names: Sequence[str]) -> list[Move]:
        return read_answer(typed, view, self)

    def read_written(self, moves: Moves, view: V, names: Sequence[str]) -> Move:
        if not wants_cards(view):
            return read_answer(moves.word(), view, self)[0]
        if (text := moves.take()).rpartition(":")[2].isdecimal():
            raise Slip(["Name a card, such as QH or 10S."])
        return read_answer(text, view, self)[0]

    def legal_text(self, view: V) -> list[str]:
        return [str(said(view._kind, number)) for number in bits.members(view._moves)]

    def history_text(self, history: Sequence[Turn], start: P | None) -> list[tuple[int, str]]:
        return write_history(history)

    def read_reply(self, reply: Any, view: V) -> Answer:
        answer = reply
        with suppress(ValueError):
            if view.allows(answer := _answer(reply, view)):
                return answer
        raise Slip([describe_answer(view, answer)])


def _answer(move: Any, view: View) -> Any:
    """A move as text, several cards to give as a list, or a bid or a choice as JSON has them."""
    if isinstance(move, list):
        return [_answer(each, view) for each in move[:4]]
    if isinstance(move, str):
        return int(move) if move.strip().isdecimal() else read_move(move)
    return move if view._kind else str(move)
