"""Turns parameters typed as text into a bot's constructor arguments."""

import ast
import inspect
from annotationlib import Format
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from cardsim.errors import UsageError, suggest

type Plain = bool | int | float | str | None  # What run.json gives back exactly.

_WORDS = {"true": True, "false": False, "none": None}
_KINDS = {kind.__name__: kind for kind in (bool, int, float, str)}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}
_LONGEST_DEFAULT = 200


class Parameter(NamedTuple):
    """What a constructor says of one of its parameters."""

    kind: str = ""  # bool, int, float or str, by its annotation or else its default.
    strict: bool = False  # Whether a value of another kind is refused.
    required: bool = False
    default: tuple[Plain, ...] = ()  # Empty unless it has a plain one.


class Constructor(NamedTuple):
    """What a bot takes. It is plain data, so that another process can report it."""

    name: str
    parameters: dict[str, Parameter]
    takes_any: bool

    def check(self, names: Iterable[str]) -> None:
        """Refuses a name that it does not have."""
        known = self.parameters
        for name in names:
            if name not in known and not self.takes_any:
                offer = f"It takes {', '.join(known)}." if known else "It takes none."
                raise UsageError(
                    f"{self.name} has no parameter {name!r}.{suggest(name, known)} {offer}"
                )

    def read(self, name: str, text: str) -> Plain:
        """A value of the type that the parameter's annotation or default asks for."""
        parameter = self.parameters.get(name, Parameter())
        # Someone who writes `weight=1` may well mean to try 0.5.
        loose = float if parameter.kind == "int" and parameter.default else None
        wanted = _KINDS.get(parameter.kind) if parameter.strict else loose
        if wanted is str:
            return text
        value = _literal(text)
        if wanted is bool and value in (0, 1):
            return bool(value)
        if wanted is int and isinstance(value, float) and value.is_integer():
            return int(value)
        if wanted in _WANTED and type(value) not in (wanted, int if wanted is float else wanted):
            hint = " To search a range, use `cardsim tune`." * (".." in text)
            raise UsageError(
                f"{name} of {self.name} must be {_WANTED[wanted]}, not {text!r}.{hint}"
            )
        return value


def parameters_of(player: type) -> dict[str, inspect.Parameter]:
    """The constructor's parameters, by name."""
    # An annotation may name what is imported only for a type checker.
    return dict(inspect.signature(player, annotation_format=Format.STRING).parameters)


@lru_cache(maxsize=64)
def constructor_of(player: type) -> Constructor:
    """What a class takes."""
    known = parameters_of(player).values()
    named = {
        p.name: _described(p) for p in known if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    }
    return Constructor(player.__name__, named, any(p.kind is p.VAR_KEYWORD for p in known))


def read_parameters(player: type, given: Mapping[str, str]) -> dict[str, Any]:
    """The arguments that the texts stand for."""
    if not given:
        return {}
    (constructor := constructor_of(player)).check(given)
    return {name: constructor.read(name, text) for name, text in given.items()}


def is_plain(value: object) -> bool:
    """Whether a value can be typed, and saved in run.json."""
    return value is None or type(value) in _KINDS.values()


def _literal(text: str) -> Plain:
    try:
        value = _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError:
        return text
    return value if is_plain(value) else text


def _described(parameter: inspect.Parameter) -> Parameter:
    default, required = parameter.default, parameter.default is parameter.empty
    known = (default,) if is_plain(default) and len(str(default)) <= _LONGEST_DEFAULT else ()
    if parameter.annotation is parameter.empty:
        kind = type(default).__name__ if type(default) in _KINDS.values() else ""
        return Parameter(kind, kind not in ("", "int"), required, known)
    if parameter.annotation in _KINDS:
        return Parameter(parameter.annotation, True, required, known)
    # Of a union such as `float | None`, only `tune` needs the kind.
    is_real = "float" in parameter.annotation or type(default) is float
    return Parameter("float" * is_real, False, required, known)
