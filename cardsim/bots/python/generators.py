"""Seeds the global generators of `random` and NumPy, so that bots that use them reproduce."""

import importlib
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.bots.entrant import Entrant

Seeder = Callable[[int], Any]


def seeders_for(entrant: Entrant) -> list[Seeder]:
    """The seed functions of the generators that a bot could be using.

    Seeding one takes as long as a whole game, so a bot that cannot reach it is spared that.
    """
    if entrant.kind in ("shipped", "program"):
        return []
    from cardsim.bots.python.sources import outside_imports

    libraries = outside_imports(entrant.code)
    unknown = entrant.kind == "class" or bool(libraries)
    if "numpy" in libraries or (unknown and "numpy" in sys.modules):
        return [random.seed, _numpy_random().seed]
    if unknown or any(b"random" in text or b"statistics" in text for text in entrant.code.values()):
        return [random.seed]
    return []


@contextmanager
def generators_restored() -> Iterator[None]:
    """Leaves the caller's own random numbers as they were."""
    numpy = _numpy_random() if "numpy.random" in sys.modules else None
    plain_state, numpy_state = random.getstate(), numpy and numpy.get_state()
    try:
        yield
    finally:
        random.setstate(plain_state)
        if numpy:
            numpy.set_state(numpy_state)


def _numpy_random() -> Any:
    # By way of numpy itself, which waits if another thread is still importing it.
    return importlib.import_module("numpy").random
