"""Runs a game's code a line at a time, to find the one that does the harm."""

import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from types import FrameType
from typing import Any

from cardsim.errors import GameError
from cardsim.runs.conformance.author import Author
from cardsim.runs.conformance.flaws import Line

_MOST_LINES = 20_000


def traced[T](
    author: Author, call: Callable[[], object], look: Callable[[Any, FrameType], T]
) -> list[tuple[Line, T | None]]:
    """Each line of the author's that a call runs, with what `look` then makes of the state.

    Half way through a move the state may make no sense to `look`, and that counts as None.
    """
    seen: list[tuple[Line, T | None]] = []
    state: Any = None
    running: Line | None = None

    def line_of(frame: FrameType | None) -> Line | None:
        if frame is None or frame.f_code.co_filename not in author.files:
            return None
        return Line(frame.f_code.co_filename, frame.f_lineno)

    def on_event(frame: FrameType, event: str, _: object) -> Any:
        nonlocal state, running
        if not line_of(frame) or len(seen) >= _MOST_LINES:
            return None
        if event == "call":
            first = frame.f_locals.get(next(iter(frame.f_code.co_varnames), ""))
            state = first if type(first) is author.game else state
            return on_event
        if running:
            seen.append((running, None))
            with suppress(Exception):
                seen[-1] = running, look(state, frame)
        running = line_of(frame.f_back if event == "return" else frame)
        return on_event

    before = sys.gettrace()
    sys.settrace(on_event)
    try:
        with suppress(GameError):
            call()
    finally:
        sys.settrace(before)
    return seen


def culprit(
    author: Author, call: Callable[[], object], is_wrong: Callable[[Any], object]
) -> Line | None:
    """The last line to make the state wrong. An earlier one may have had its work put right."""
    lines = traced(author, call, lambda state, _: bool(is_wrong(state)))
    pairs = pairwise([(None, False), *lines])
    return next((line for (_, was), (line, now) in reversed(list(pairs)) if now and not was), None)


def first_to_change[T](
    author: Author, call: Callable[[], object], look: Callable[[], T]
) -> tuple[Line, T] | None:
    """The first line to change what `look` gives, and what it then gave."""
    before = look()
    lines = traced(author, call, lambda *_: look())
    return next(((line, now) for line, now in lines if now is not None and now != before), None)
