"""Turns parameters typed as text into a bot's constructor arguments."""

import ast
import inspect
from annotationlib import Format
from collections.abc import Mapping
from typing import Any

from cardsim.errors import UsageError, suggest

_WORDS = {"true": True, "false": False, "none": None}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def parameters_of(player: type) -> dict[str, inspect.Parameter]:
    """The constructor's parameters, by name."""
    # An annotation may name what is imported only for a type checker.
    return dict(inspect.signature(player, annotation_format=Format.FORWARDREF).parameters)


def read_parameters(player: type, given: Mapping[str, str]) -> dict[str, Any]:
    """Values of the types that the constructor's annotations or defaults ask for."""
    known = parameters_of(player) if given else {}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in known.values())
    for name in given:
        if name not in known and not takes_any:
            offer = f"It takes {', '.join(known)}." if known else "It takes none."
            raise UsageError(
                f"{player.__name__} has no parameter {name!r}.{suggest(name, known)} {offer}"
            )
    return {name: _read(player, name, text, known.get(name)) for name, text in given.items()}


def _read(player: type, name: str, text: str, parameter: inspect.Parameter | None) -> Any:
    wanted = _type_of(parameter) if parameter else None
    if wanted is str:
        return text
    try:
        value = _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError:
        value = text
    if not isinstance(value, int | float | str | None):
        value = text  # run.json must give back exactly what it was given.
    if wanted is bool and value in (0, 1):
        return bool(value)
    if wanted is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if wanted in _WANTED and type(value) is not wanted and (wanted, type(value)) != (float, int):
        raise UsageError(f"{name} of {player.__name__} must be {_WANTED[wanted]}, not {text!r}.")
    return value


def _type_of(parameter: inspect.Parameter) -> type | None:
    if parameter.annotation is parameter.empty:
        # Someone who writes `weight=1` may well mean to try 0.5.
        return float if type(parameter.default) is int else type(parameter.default)
    kinds = (bool, int, float, str)
    return next((kind for kind in kinds if parameter.annotation in (kind, kind.__name__)), None)
