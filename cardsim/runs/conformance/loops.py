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
from cardsim.runs.conformance.tracing import traced

_LOOKS = 20  # At the stack, before the time is up.
_Stack = list[tuple[FrameType, int]]


class Endless(Flaw):
    """A call did not return. Nothing more can be checked."""


class _Stuck(BaseException):
    """Not an Exception, which the game might catch."""


@contextmanager
def loops_cut_short(author: Author, seconds: float) -> Iterator[None]:
    """Raises Endless if one call to the author's code lasts that long."""
    thread, over = threading.get_ident(), threading.Event()
    # A notebook's or a test's own frames may be in the game's file.
    callers = {frame for frame, _ in traceback.walk_stack(sys._getframe())}
    stacks: list[_Stack] = []  # The author's frames at each look during one call, outermost first.

    def is_playing(frame: FrameType) -> bool:
        return frame.f_code.co_filename in author.files and frame not in callers

    def watch() -> None:
        while not over.wait(seconds / _LOOKS):
            whole = list(traceback.walk_stack(sys._current_frames()[thread]))
            if any(frame.f_code is traced.__code__ for frame, _ in whole):
                continue  # That makes any call slow.
            stack = [(frame, number) for frame, number in whole if is_playing(frame)][::-1]
            if not (stack and stacks and stack[0][0] is stacks[0][0][0]):
                stacks.clear()
            stacks.extend([stack] * bool(stack))
            if len(stacks) >= _LOOKS:
                stuck[:] = stacks
                _raise_in(thread)

    stuck: list[_Stack] = []
    (watcher := threading.Thread(target=watch, daemon=True)).start()
    try:
        try:
            yield
        finally:
            over.set()
            watcher.join()
    except _Stuck:
        GUARD.leave()
        raise _endless(stuck, seconds) from None


def _raise_in(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stuck))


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
