"""A view as a row of numbers, and a move as one number, for environments, data sets and bots.

Rows lie in bytearrays, which compiled code can write directly and NumPy can use without a copy. An
observation is little-endian float32, and a mask has one byte for each action.
"""

from importlib import import_module
from typing import Any, Final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.arguments import Given, expect, shown, whole
from cardsim.core.card import CARDS
from cardsim.core.moves import Answer
from cardsim.core.view import View
from cardsim.core.words import some_of
from cardsim.errors import UsageError

VERSION: Final = 1  # Goes up whenever a view would give other numbers.
CARD_NAMES: Final = [str(card) for card in CARDS]
_ONE: Final = 1 << 23  # A float32 has that many steps from each power of two to the next.
_SHORT: Final = (1 << 48) - 1  # Masking an index with this spares it the checks for a long int.


@mypyc_attr(allow_interpreted_subclasses=True)
class Encoding:
    """How one game at one table looks to a model. It is made from the view alone.

    An observation is `size` numbers from -1 to 1, and `fields` has the slice of each part. Those
    that go by seat start with the viewer's own. An action is a number below `actions`, and
    `action_names` says what each does. A pass of three cards is three actions.
    """

    def __init__(self, players: i64, action_names: list[str]) -> None:
        self.version: Final[int] = VERSION
        self.players: Final = players
        self.action_names: Final[tuple[str, ...]] = tuple(action_names)
        self.actions: Final[i64] = len(action_names)
        self.fields: Final[dict[str, slice]] = {}
        self.size: i64 = 0

    def _field(self, name: str, width: i64) -> i64:
        """Adds a field, unless it has no width, and returns where it starts."""
        start = self.size
        if width:
            self.size += width
            self.fields[name] = slice(int(start), int(self.size))
        return start

    # What a game provides. The numbers of moves are those of `Position._record`.

    def _for(self, view: View) -> Encoding | None:
        """The encoding of a view's own table, if it is of this class."""
        raise NotImplementedError

    def _observe(self, view: View, row: bytearray, at: i64) -> None:
        """Writes the observation over zeros, from the cell `at` on."""
        raise NotImplementedError

    def _action(self, view: View, number: i64) -> i64:
        """The action for the number of a legal move."""
        return number

    def _number(self, view: View, action: i64) -> i64:
        """The number of an action's move, or -1 unless that is legal. It takes any whole number."""
        return action if 0 <= action < self.actions and view._moves >> action & 1 else i64(-1)

    def _mask(self, view: View, masks: bytearray, at: i64) -> None:
        """Writes the mask over zeros, from the byte `at` on."""
        put_flags(masks, at, view._moves)

    # What every game gets from those.

    @property
    def signature(self) -> str:
        """A digest of the version, fields and actions. A model fits wherever it is the same."""
        fields = [(name, part.start, part.stop) for name, part in self.fields.items()]
        text = repr((self.version, fields, self.action_names)).encode()
        return str(import_module("hashlib").blake2b(text, digest_size=6).hexdigest())

    def buffers(self, rows: int) -> tuple[bytearray, bytearray]:
        """Blank room for that many observations and masks."""
        return bytearray(4 * self.size * rows), bytearray(self.actions * rows)

    def arrays(self, observations: bytearray, masks: bytearray) -> tuple[Any, Any]:
        """NumPy's view of the same memory: float32 and bool, with a row for each decision."""
        import numpy as np

        return (
            np.frombuffer(observations, "<f4").reshape(-1, self.size),
            np.frombuffer(masks, bool).reshape(-1, self.actions),
        )

    def write(self, view: Given[View], observations: bytearray, masks: bytearray, row: i64) -> None:
        """Replaces one row of some `buffers`."""
        if not 0 <= row < min(len(masks) // self.actions, len(observations) // (4 * self.size)):
            raise IndexError(f"These buffers have no row {row}.")
        observation, mask = self.buffers(1)
        observations[4 * self.size * row : 4 * self.size * (row + 1)] = observation
        masks[self.actions * row : self.actions * (row + 1)] = mask
        self._fill(self._checked(view), observations, masks, row)

    def _fill(self, view: View, observations: bytearray, masks: bytearray, row: i64) -> None:
        """The same for a row that is still blank, and a view that is known to fit."""
        self._observe(view, observations, self.size * row)
        self._mask(view, masks, self.actions * row)

    def encode(self, view: Given[View]) -> tuple[Any, Any]:
        """One view's observation and mask, as NumPy arrays."""
        observations, masks = self.buffers(1)
        self._fill(self._checked(view), observations, masks, 0)
        rows = self.arrays(observations, masks)
        return rows[0][0], rows[1][0]

    def move(self, view: Given[View], action: object) -> Answer:
        """What a bot returns to take an action. Raises UsageError if it is not legal."""
        seen = self._checked(view)
        return seen._answer(self._legal_number(seen, action))

    def _legal_number(self, view: View, action: object) -> i64:
        """`_number` for an action from a user."""
        given = whole(action)
        known = given is not None and 0 <= given < int(self.actions)
        number = self._number(view, given) if given is not None and known else i64(-1)
        if number < 0:
            raise UsageError(self.refusal(view, action))
        return number

    def action(self, view: Given[View], move: Answer) -> int:
        """The action for one of `view.moves`. Raises UsageError for anything else."""
        seen = self._checked(view)
        reply = seen._reply(move)
        if not seen.allows(move) or reply & (reply - 1):
            raise UsageError(f"{shown(move)} has no action here, as it is not one of view.moves.")
        return self._action(seen, reply.bit_length() - 1)

    def refusal(self, view: View, action: object) -> str:
        """Why an action cannot be taken, and which can."""
        names, given = self.action_names, whole(action)
        legal = sorted([int(self._action(view, number)) for number in view._numbers()])
        if given is None or not 0 <= given < len(names):
            problem = f"An action is a whole number below {len(names)}, not {shown(action)}."
        else:
            problem = f"Action {given} ({names[given]}) is not legal here."
        allowed = some_of([f"{each} ({names[each]})" for each in legal])
        return f"{problem} Choose one that the mask allows: {allowed}."

    def _checked(self, view: object) -> View:
        seen = expect(view, View)
        own = self._for(seen)
        if own is not self and (own is None or own.signature != self.signature):
            raise UsageError(
                f"This encoding is for another game or table than {seen.game} with "
                f"{seen.players} players. Give cardsim.encoding the same options as the game."
            )
        return seen

    def __repr__(self) -> str:
        return f"<encoding {self.signature}: {self.size} numbers, {self.actions} actions>"


def put_one(row: bytearray, cell: i64) -> None:
    """Sets a blank cell to 1."""
    at = 4 * cell & _SHORT
    row[at + 2] = 0x80
    row[at + 3] = 0x3F


def put_set(row: bytearray, at: i64, members: i64) -> None:
    """Sets a cell to 1 for each bit of a mask, such as one of cards."""
    while members:
        put_one(row, at + bits.lowest(members))
        members &= members - 1


def put_flags(masks: bytearray, at: i64, members: i64) -> None:
    """Sets a byte to 1 for each bit of a mask."""
    while members:
        masks[at + bits.lowest(members) & _SHORT] = 1
        members &= members - 1


def put_fraction(row: bytearray, cell: i64, value: float) -> None:
    """Sets a blank cell to a number from -1 to 1, cut to 23 binary places."""
    _put_steps(row, cell, int(min(abs(value), 1.0) * _ONE), value < 0.0)


def put_ratio(row: bytearray, cell: i64, part: i64, most: i64) -> None:
    """The same for a count, as its share of the most that it can be."""
    if part:
        _put_steps(row, cell, min(max(part, -part), most) * _ONE // most, part < 0)


def _put_steps(row: bytearray, cell: i64, steps: i64, is_negative: bool) -> None:
    """Spells out the float32 for `steps / _ONE`, as `struct` would take ten times as long."""
    if steps:
        power = bits.highest(steps)
        word = (104 + power) << 23 | (steps << 23 - power) - _ONE
        at = 4 * cell & _SHORT
        row[at] = word & 255
        row[at + 1] = word >> 8 & 255
        row[at + 2] = word >> 16 & 255
        row[at + 3] = word >> 24 & 127 | i64(is_negative) << 7 & 128


def squashed(value: float, typical: float) -> float:
    """A number with no known limit as one between -1 and 1. `typical` becomes a half."""
    return value / (abs(value) + typical)


def relative(seat: i64, viewer: i64, players: i64) -> i64:
    """How many places after the viewer a seat is."""
    return seat - viewer + (players & (seat - viewer) >> 63)  # A branch would often be misjudged.
