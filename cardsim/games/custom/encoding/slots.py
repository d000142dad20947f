"""Gives free-form values a fixed place in an observation, from samples of them."""

from collections import Counter
from collections.abc import Callable
from math import isfinite
from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.encoding import squashed
from cardsim.core.suits import SUITS, Rank, Suit
from cardsim.games.custom.encoding.survey import identity, in_order, names_of

type Cells = dict[int, float]  # The values that are not 0, by cell.
type AddField = Callable[[str, int], int]

_MOST_LABELS = 64
_MOST_PLACES = 64  # Of a list or a dict.


class Slot:
    """The fields for one value, of whichever kinds its samples were.

    In a `bag`, the values of a list are added up. So a whole number there is a label, as a word is.
    """

    def __init__(
        self, name: str, samples: list[Any], add_field: AddField, copies: int, bag: int = 0
    ) -> None:
        kinds: dict[str, list[Any]] = {}
        self._bag, self._copies = bag, copies
        for sample in samples:
            kinds.setdefault(self._kind(sample), []).append(sample)
        self._cards = add_field(name, 52) if "cards" in kinds else None

        numbers = kinds.get("number", [])
        self._number = add_field(f"{name} number" if "cards" in kinds else name, bool(numbers))
        self._typical = (max(map(abs, numbers)) or 1) if numbers else 0

        labels = _labels(kinds.get("label", []))
        self._labels = {
            identity(label): add_field(f"{name}={text}", 1)
            for label, text in zip(labels, names_of(labels), strict=True)
        }

        def part(suffix: str, parts: list[Any], bag: int = bag) -> Slot:
            return Slot(f"{name}[{suffix}]", parts, add_field, copies, bag)

        rows = kinds.get("row", [])
        lengths = {len(row) for row in rows}
        self._places: list[Slot] = []
        self._varied: list[Slot] = []
        if len(lengths) == 1 and 0 < len(rows[0]) <= _MOST_PLACES:
            self._places = [part(str(n), [row[n] for row in rows]) for n in range(len(rows[0]))]
        elif rows:
            self._varied = [
                part("length", [len(row) for row in rows], 0),
                part("all", [each for row in rows for each in row], max(bag, 1) * max(1, *lengths)),
                part("first", [row[0] for row in rows if row]),
                part("last", [row[-1] for row in rows if row]),
            ]

        values: dict[Any, list[Any]] = {}
        for entries in kinds.get("dict", []):
            for key, value in entries.items():
                values.setdefault(identity(key), []).append(value)
        keys = _labels([key for entries in kinds.get("dict", []) for key in entries])
        self._keys = {
            identity(key): part(text, values.get(identity(key), []))
            for key, text in zip(keys, names_of(keys), strict=True)
        }

    def _kind(self, value: Any) -> str:
        if isinstance(value, Card | Cards):
            return "cards"
        if isinstance(value, tuple | dict):
            return "row" if isinstance(value, tuple) else "dict"
        if type(value) is float:
            return "number" if isfinite(value) else "label"
        return "number" if type(value) is int and not self._bag else "label"

    def put(self, value: Any, cells: Cells) -> bool:
        """Adds a value to the cells. Returns whether all of it had a place."""
        kind, weight = self._kind(value), 1 / max(self._bag, 1)
        if kind == "cards" and self._cards is not None:
            for card in [value] if isinstance(value, Card) else value:
                _add(cells, self._cards + card.number, 1 / self._copies)
        elif kind == "number" and self._typical:
            _add(cells, self._number, weight * squashed(float(value), float(self._typical)))
        elif kind == "label" and (cell := self._labels.get(identity(value))) is not None:
            _add(cells, cell, weight)
        elif kind == "row" and (self._varied or len(value) <= len(self._places)):
            parts = self._parts(value)
            return all([slot.put(part, cells) for slot, part in parts])  # noqa: C419 - Every one.
        elif kind == "dict":
            slots = [(self._keys.get(identity(key)), part) for key, part in value.items()]
            return all([bool(slot and slot.put(part, cells)) for slot, part in slots])  # noqa: C419
        else:
            return value is None
        return True

    def _parts(self, row: tuple[Any, ...]) -> list[tuple[Slot, Any]]:
        if not self._varied:
            return list(zip(self._places, row, strict=False))
        length, bag, first, last = self._varied
        ends = [(first, row[0]), (last, row[-1])] if row else []
        return [(length, len(row)), *((bag, each) for each in row), *ends]


def _add(cells: Cells, cell: int, amount: float) -> None:
    cells[cell] = cells.get(cell, 0) + amount


def _labels(samples: list[Any]) -> list[Any]:
    """The commonest, with the rest of the suits, ranks or truth values if any is among them."""
    labels = {identity(each): each for each in samples}
    common = [labels[key] for key, _ in Counter(map(identity, samples)).most_common(_MOST_LABELS)]
    families: dict[type, Any] = {Suit: SUITS, Rank: map(Rank, range(2, 15)), bool: (False, True)}
    kinds = set(map(type, common))
    return in_order([*common, *(each for kind in kinds for each in families.get(kind, ()))])
