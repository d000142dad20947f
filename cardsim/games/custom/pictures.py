"""Looks inside whatever a game keeps, without running any of its code."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.piles import Deck, Hand
from cardsim.core.rng import Rng

_ATOMS = (Card, int, str, float, type(None), Enum, bytes, range, type, ModuleType)
_PILES = (list, tuple, Hand, Deck, Cards, deque, set, frozenset)
_SPELT = (Card, Cards, Hand, Deck)
_ORDERED = (list, tuple, deque)
_DEEPEST = 20


def picture(value: Any, within: tuple[int, ...] = ()) -> str:
    """Text that is the same for equal contents, in any process."""
    if isinstance(value, _SPELT):
        return str(value)
    if isinstance(value, _ATOMS):
        return repr(value)
    if isinstance(value, Rng):
        return str(value.state)
    if id(value) in within or len(within) == _DEEPEST:
        return "..."
    within = (*within, id(value))
    if isinstance(value, _PILES):
        parts = [picture(each, within) for each in value]
    elif isinstance(value, Mapping):
        parts = [f"{picture(key, within)}:{picture(each, within)}" for key, each in value.items()]
    elif attributes := _attributes(value):
        parts = [f"{name}={picture(each, within)}" for name, each in attributes.items()]
    else:
        return re.sub(r" at 0x\w+", "", repr(value))
    return f"[{','.join(parts if isinstance(value, _ORDERED) else sorted(parts))}]"


def places(state: Any) -> Iterator[tuple[str, Any, list[Card]]]:
    """Each pile or lone card in a state: the code that reaches it, itself, and its cards."""
    waiting: list[tuple[str, Any]] = [("self", state)]
    met = set()
    for path, value in waiting:
        if isinstance(value, Card):
            yield path, value, [value]
        elif not isinstance(value, _ATOMS) and id(value) not in met:
            met.add(id(value))
            if isinstance(value, Mapping):
                yield path, value, [key for key in value if isinstance(key, Card)]
                waiting += [(f"{path}[{key!r}]", each) for key, each in value.items()]
            elif isinstance(value, _PILES):
                yield path, value, (cards := [each for each in value if isinstance(each, Card)])
                if len(cards) < len(value):
                    inner = ((n, e) for n, e in enumerate(value) if not isinstance(e, Card))
                    waiting += [(f"{path}[{n}]", each) for n, each in inner]
            else:
                waiting += [(f"{path}.{name}", each) for name, each in _attributes(value).items()]


def _attributes(value: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if isinstance(value, MethodType):
        return {value.__name__: None}
    if isinstance(value, FunctionType):
        for name, cell in zip(value.__code__.co_freevars, value.__closure__ or (), strict=True):
            with suppress(ValueError):  # It is not yet set.
                found[name] = cell.cell_contents
        return found | {"__defaults__": value.__defaults__}
    for base in type(value).__mro__:
        slots = vars(base).get("__slots__", ())
        found |= {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    return found | getattr(value, "__dict__", {})
