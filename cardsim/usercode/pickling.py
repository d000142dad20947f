"""Pickles a class from a script or a notebook with its code, for another process or another day."""

import io
import marshal
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from operator import methodcaller
from types import BuiltinFunctionType, CodeType, MethodType, ModuleType
from typing import Any

from cardsim.usercode.installed import users_modules

_registry = threading.Lock()  # cloudpickle's list of modules is shared by all threads.


def by_value(cls: type) -> bytes:
    """The pickle. It gives a new class, even in the process that has the original."""
    names = {base.__module__ for base in cls.__mro__} - sys.stdlib_module_names
    bases = [sys.modules[n] for n in names & set(sys.modules) if not n.startswith("cardsim.")]
    with suppress(Exception):  # A helper may hold what only an import can make, such as a lock.
        return _pickled(cls, {*bases, *users_modules()})
    return _pickled(cls, bases)


def is_global_function(function: object) -> ModuleType | None:
    """The module, if this is a function of `random` or `numpy.random`."""
    owner = getattr(function, "__self__", None)
    for module in filter(None, map(sys.modules.get, ("random", "numpy.random"))):
        if owner is module.shuffle.__self__:
            return module
    return None


def _code_recipe(code: CodeType) -> tuple[Any, ...]:
    """Version 2 of marshal gives the same bytes every time, but lacks the constant in `x[:3]`."""
    try:
        return marshal.loads, (marshal.dumps(code, 2),)
    except ValueError:
        blank = code.replace(co_consts=(None,) * len(code.co_consts))
        return methodcaller("replace", co_consts=code.co_consts), (blank,)


def _pickled(cls: type, modules: Iterable[ModuleType]) -> bytes:
    """Left alone, cloudpickle would store only the names of what these modules define."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, each: Any) -> Any:
            # By value, `from random import choice` would take a generator of its own along.
            is_method = isinstance(each, MethodType | BuiltinFunctionType)
            if is_method and (module := is_global_function(each)):
                return getattr, (module, each.__name__)
            if isinstance(each, CodeType):  # cloudpickle leaves out the file, which errors name.
                return _code_recipe(each)
            recipe = super().reducer_override(each)
            if isinstance(each, type) and recipe is not NotImplemented:
                make, arguments, *rest = recipe
                # With its identity, loading would set the original's attributes back to these.
                if make.__name__.startswith("_make_skeleton"):
                    return make, (*arguments[:-2], None, arguments[-1]), *rest
            return recipe

    with _registry, ExitStack() as stack:
        for module in modules:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        Pickler(pickled := io.BytesIO()).dump(cls)
        return pickled.getvalue()
