"""Reads what is to be searched: `risk=0..1,depth=2..10:2,rate=0.001..1:log,style=a|b`."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from cardsim.bots.select.parameters import Constructor, Parameter, Plain
from cardsim.errors import UsageError

type Setting = dict[str, Plain]  # A value for each parameter that is searched.

LARGEST = 10**15  # A float holds every whole number up to this.

_NUMBER = r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.(?!\.)\s*({_NUMBER})(?:\s*:\s*(log|{_NUMBER}))?")
_FORMS = "Write LOW..HIGH, LOW..HIGH:STEP or LOW..HIGH:log, or choices as a|b."
_DIGITS = 3  # A real range is searched to about a thousandth of its width.


class Range(NamedTuple):
    """Numbers from `low` to `high`, both included."""

    low: Decimal
    high: Decimal
    whole: bool
    step: Decimal | None = None
    log: bool = False

    @property
    def size(self) -> float:
        """How many values it has."""
        return int((self.high - self.low) / self.step) + 1 if self.step else math.inf

    def nth(self, place: int) -> float:
        """A value of a range that has a step."""
        assert self.step
        return self.number(self.low + place * self.step)

    def number(self, value: Decimal) -> float:
        """The value as the bot takes it."""
        return int(value) if self.whole else float(value)

    def rounded(self, value: float) -> float:
        """A value that is short enough to type, so that what is printed is what was played."""
        if self.step:
            return self.nth(round((Decimal(value) - self.low) / self.step))
        width = min(Decimal(value), self.high - self.low) if self.log else self.high - self.low
        short = round(value, _DIGITS - width.adjusted()) + 0.0
        return min(max(short, float(self.low)), float(self.high))

    def holds(self, value: Plain) -> bool:
        """Whether it is one of the values."""
        if not isinstance(value, int | float) or not float(self.low) <= value <= float(self.high):
            return False
        return not self.step or self.rounded(value) == value


class Choices(NamedTuple):
    """Values with no order."""

    values: tuple[Plain, ...]

    @property
    def size(self) -> float:
        """How many values it has."""
        return len(self.values)

    def nth(self, place: int) -> Plain:
        """One of them."""
        return self.values[place]

    def holds(self, value: Plain) -> bool:
        """Whether it is one of them."""
        return value in self.values


class Space(NamedTuple):
    """A bot's parameters in a search."""

    axes: dict[str, Range | Choices]
    fixed: Setting
    defaults: Setting  # Of those searched, as far as the constructor has plain ones.
    required: list[str]  # Those searched that have no default at all.

    @property
    def size(self) -> float:
        """How many settings there are."""
        return math.prod(float(axis.size) for axis in self.axes.values())

    def nth(self, place: int) -> Setting:
        """A setting of a space that has so many."""
        setting = {}
        for name, axis in self.axes.items():
            place, index = divmod(place, int(axis.size))
            setting[name] = axis.nth(index)
        return setting

    @property
    def least(self) -> Setting:
        """The first value of each parameter that must be given one."""
        axes = {name: self.axes[name] for name in self.required}
        return {n: a.number(a.low) if isinstance(a, Range) else a.nth(0) for n, a in axes.items()}

    @property
    def holds_defaults(self) -> bool:
        """Whether the bot's own setting is one of them."""
        known = self.defaults
        return all(name in known and axis.holds(known[name]) for name, axis in self.axes.items())


def read_space(takes: Constructor, typed: Mapping[str, Sequence[str]]) -> Space:
    """The space for the texts of each parameter. One with a single value is fixed."""
    takes.check(typed)
    axes = {name: _axis(takes, name, texts) for name, texts in typed.items()}
    fixed = {name: axis.nth(0) for name, axis in axes.items() if axis.size == 1}
    axes = {name: axis for name, axis in axes.items() if name not in fixed}
    if not axes:
        has = ", ".join(takes.parameters) or "no parameters; add some to its __init__"
        raise UsageError(
            f"There is nothing to search. Give a range or choices, as in "
            f'"bot.py:risk=0..1,style=a|b". {takes.name} takes {has}.'
        )
    known = {name: takes.parameters[name] for name in axes if name in takes.parameters}
    defaults = {name: each.default[0] for name, each in known.items() if each.default}
    return Space(axes, fixed, defaults, [name for name, each in known.items() if each.required])


def _axis(takes: Constructor, name: str, texts: Sequence[str]) -> Range | Choices:
    parameter = takes.parameters.get(name, Parameter())
    ranges = [text for text in texts if re.match(rf"{_NUMBER}\s*\.\.|\.\.\s*{_NUMBER}$", text)]
    if not ranges:
        return Choices(tuple(dict.fromkeys(takes.read(name, text) for text in texts)))
    if len(texts) > 1 or not (parts := _RANGE.fullmatch(texts[0].lower())):
        raise UsageError(f"Cannot read {name}={'|'.join(texts)}. {_FORMS}")
    if parameter.strict and parameter.kind in ("bool", "str"):
        example = "true|false" if parameter.kind == "bool" else "a|b"
        raise UsageError(f"{name} of {takes.name} is not a number. Write {name}={example}.")
    return _range(name, parameter, *parts.groups(""))


def _range(name: str, parameter: Parameter, first: str, last: str, manner: str) -> Range:
    shown, log = f"{name}={first}..{last}{f':{manner}' * bool(manner)}", manner == "log"
    texts = [first, last, *([manner] if manner and not log else [])]
    low, high, *steps = numbers = [Decimal(text) for text in texts]
    if any(abs(each) > LARGEST or 0 < abs(each) < Decimal("1e-300") for each in numbers):
        raise UsageError(f"{shown} has a number past the limits of 1e-300 and 1e15. Narrow it.")
    if low > high:
        raise UsageError(f"{shown} runs backwards. Write {name}={last}..{first}.")
    if log and low <= 0:
        raise UsageError(f"{shown} must start above 0. Raise its start, or leave out :log.")
    if steps and not (high - low) / LARGEST < steps[0] <= (high - low or steps[0]):
        raise UsageError(f"The step of {shown} must be above 0, and fit in the range.")
    integral = all(each == int(each) for each in numbers)
    if parameter.kind == "int" and parameter.strict:
        if not integral:
            raise UsageError(f"{name} takes whole numbers, so {shown} must have them too.")
        whole = True
    else:  # If the bot leaves it open, `1..6` is whole and `1.0..6` is not.
        whole = parameter.kind != "float" and integral and "." not in "".join(texts)
    step = steps[0] if steps else Decimal(1) if whole or low == high else None
    return Range(low, high - (high - low) % step if step else high, whole, step, log)
