"""Cuts short a method that never returns, on any system and in any thread, and finds its loop."""

import ast
import ctypes
import linecache
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from cardsim.games.custom.guard import GUARD
from cardsim.runs.conformance.author import Author
from cardsim.runs.conformance.flaws import Flaw, Line

_LOOKS = 20  # At the stack, before the time is up.
_Stack = list[tuple[FrameType, int]]


class Pulse:
    """Shows that the checks are getting on."""

    def __init__(self) -> None:
        self.beats = 0

    def beat(self) -> None:
        """Gives the game the whole of its time again."""
        self.beats += 1


PULSE = Pulse()


class Endless(Flaw):
    """A call did not return. Nothing more can be checked."""


class _Stuck(BaseException):
    """Not an Exception, which the game might catch."""


@contextmanager
def loops_cut_short(author: Author, seconds: float) -> Iterator[None]:
    """Raises Endless if the pulse stops for that long."""
    thread, over = threading.get_ident(), threading.Event()
    stacks: list[_Stack] = []

    def watch() -> None:
        beats = PULSE.beats
        while not over.wait(seconds / _LOOKS):
            if beats != (beats := PULSE.beats):
                stacks.clear()
            stack = list(traceback.walk_stack(sys._current_frames()[thread]))
            if own := [each for each in stack if each[0].f_code.co_filename in author.files]:
                stacks.append(own[::-1])
            if own and len(stacks) >= _LOOKS:
                _raise_in(thread, ctypes.py_object(_Stuck))

    # A notebook's or a test's own frames may be in the game's file.
    callers = {frame for frame, _ in traceback.walk_stack(sys._getframe())}
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        try:
            yield
        finally:
            over.set()
            watcher.join()
            _raise_in(thread, None)
    except _Stuck:
        GUARD.leave()
        inner = [[each for each in stack if each[0] not in callers] for stack in stacks]
        raise _endless([stack for stack in inner if stack], seconds) from None


def _raise_in(thread: int, error: object) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)


def _endless(stacks: list[_Stack], seconds: float) -> Endless:
    """The loop is in the deepest call that was there at every look."""
    name, line = "The game", None
    for level in zip(*stacks[len(stacks) // 4 :], strict=False):
        if len({frame for frame, _ in level}) == 1:
            code = level[0][0].f_code
            name = f"{code.co_qualname}()"
            line = _loop_around(code.co_filename, [number for _, number in level if number])
    problem = f"{name} had not returned after {seconds:g} s"
    return Endless(problem, "See that this loop always ends.", line)


def _loop_around(file: str, numbers: list[int]) -> Line:
    loops = []
    with suppress(SyntaxError):
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
        loops = [node for node in nodes if isinstance(node, ast.While | ast.For)]
    first, last = min(numbers, default=0), max(numbers, default=0)
    around = [loop for loop in loops if loop.lineno <= first and last <= (loop.end_lineno or 0)]
    around.sort(key=lambda loop: (isinstance(loop, ast.While), loop.lineno))
    return Line(file, around[-1].lineno if around else first)
