"""A Rules game in the JSON of the line protocol."""

import json
from typing import Any

from cardsim.core.cards import Cards
from cardsim.core.suits import Suit
from cardsim.core.words import Slip, some_of
from cardsim.games.custom.values import text_of, texts_of
from cardsim.games.custom.view import RulesView


def view_fields(view: RulesView) -> dict[str, Any]:
    """What only this kind of view has."""
    return {"visible": as_json(view.visible), "announcements": list(view.announcements)}


def as_json(value: Any) -> Any:
    """A frozen value, with text for its cards, its suits and the keys of its dicts."""
    if isinstance(value, dict):
        keys = list(value) if all(isinstance(key, str) for key in value) else texts_of(list(value))
        return dict(zip(keys, map(as_json, value.values()), strict=True))
    if isinstance(value, tuple | Cards):
        return [as_json(each) for each in value]
    if value is None or isinstance(value, bool | float | str):
        return value
    return int(value) if isinstance(value, int) and not isinstance(value, Suit) else str(value)


def read_reply(reply: Any, moves: list[Any]) -> Any:
    """The move that has that text, or else the one that the JSON spells out. Raises Slip."""
    texts = texts_of(moves)
    if reply in texts:
        return moves[texts.index(reply)]
    if len(fitting := [move for move in moves if _spells(reply, move)]) == 1:
        return fitting[0]
    legal = some_of([_quoted(text) for text in texts])
    cause = f"answered {_quoted(reply)[:80]}, where the legal moves were {legal}"
    raise Slip([f'{cause}; answer with an entry of "legal"'])


def _spells(reply: Any, move: Any) -> bool:
    if isinstance(reply, str):
        return reply.casefold().split() == text_of(move).casefold().split()
    if isinstance(reply, list) and isinstance(move, Cards):
        return sorted(str(each).upper() for each in reply) == sorted(map(str, move))
    if isinstance(reply, list) and isinstance(move, tuple):
        return len(reply) == len(move) and all(map(_spells, reply, move, strict=True))
    return isinstance(reply, bool) == isinstance(move, bool) and bool(reply == as_json(move))


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
