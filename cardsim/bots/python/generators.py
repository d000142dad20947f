"""Gives each seat its own `random` and `numpy.random`, although a process has only one of each."""

import importlib.util
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from cardsim.bots.python.current import CURRENT, SeatState
from cardsim.usercode.importing import finding_first

_SHARED: Any = random.random.__self__  # type: ignore[attr-defined]
# The module's other functions are written in terms of these.
_BASICS = {
    name: getattr(random, name)
    for name in ("random", "getrandbits", "seed", "getstate", "setstate")
}


@contextmanager
def generators_by_seat(namespaces: Sequence[dict[str, Any]]) -> Iterator[None]:
    """Leaves the caller's own random numbers as they were.

    `namespaces` are those that may have run `from random import ...` already.
    """
    with ExitStack() as undo:
        _SHARED.__class__ = _SeatRandom
        undo.callback(setattr, _SHARED, "__class__", random.Random)
        basics = {id(function): name for name, function in _BASICS.items()}
        for names in (vars(random), *namespaces):
            for key in [key for key, value in list(names.items()) if id(value) in basics]:
                undo.callback(names.__setitem__, key, names[key])
                names[key] = getattr(_SHARED, basics[id(names[key])])
        undo.callback(setattr, CURRENT, "change_numpy", None)
        if "numpy.random" in sys.modules:
            # By way of an import, which waits if another thread is still at it.
            _share_out_numpy(importlib.import_module("numpy").random, undo)
        else:
            undo.enter_context(finding_first(_NumpyFinder(undo)))
        yield


_generator = CURRENT.generator


class _SeatRandom(random.Random):
    """The class of the module's hidden generator while bots play."""

    def random(self) -> float:
        return _generator().random()  # type: ignore[no-any-return]

    def getrandbits(self, k: int, /) -> int:
        return _generator().getrandbits(k)  # type: ignore[no-any-return]

    def seed(self, a: Any = None, version: int = 2) -> None:
        _generator().seed(a, version)

    def getstate(self) -> Any:
        return _generator().getstate()

    def setstate(self, state: Any) -> None:
        _generator().setstate(state)

    @property
    def gauss_next(self) -> Any:
        return _generator().gauss_next

    @gauss_next.setter
    def gauss_next(self, value: Any) -> None:
        _generator().gauss_next = value


def _share_out_numpy(module: Any, undo: ExitStack) -> None:
    """Libraries hold NumPy's generator itself, so its source of bits changes with the seat."""
    set_bits, legacy, twister = module.set_bit_generator, module.RandomState, module.MT19937
    undo.callback(module.set_state, module.get_state(legacy=False))
    undo.callback(set_bits, module.get_bit_generator())

    def change(seat: SeatState) -> None:
        if seat.numpy is None:
            seat.numpy = legacy(bits := twister(0)), bits
        if not seat.numpy_is_seeded:
            seat.numpy[0].seed(seat.seed())
            seat.numpy_is_seeded = True
        set_bits(seat.numpy[1])

    CURRENT.change_numpy = change
    change(CURRENT.seat)


class _NumpyFinder:
    """Steps in as soon as `numpy.random` is imported, which may be in the middle of a move."""

    def __init__(self, undo: ExitStack) -> None:
        self._undo = undo
        self._waiting = True

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != "numpy.random" or not self._waiting:
            return None
        self._waiting = False
        spec: Any = importlib.util.find_spec(name)
        execute = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            execute(module)
            if self in sys.meta_path:
                _share_out_numpy(module, self._undo)

        spec.loader.exec_module = exec_module
        return spec  # type: ignore[no-any-return]
