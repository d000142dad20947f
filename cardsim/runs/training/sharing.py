"""Finds the classes that cannot play at many tables at once, as they keep a game in globals."""

import logging
import pickle
from contextlib import closing, suppress

from msgspec.structs import replace

from cardsim.bots.entrant import Entrant
from cardsim.bots.python.classes import portable
from cardsim.errors import BotFault, UsageError
from cardsim.runs.job import Job
from cardsim.runs.training.room import Room

_TABLES = 16


def safely_shared(job: Job, tables: int) -> Job:
    """The job with such classes pickled, so that each table loads a copy of its own.

    The others stay as they are, and so follow any change that the caller makes to them.
    """
    entrants = list(job.entrants)
    for number, entrant in enumerate(entrants):
        if tables > 1 and entrant.live and not (entrant.batch_size or entrant.remote):
            with suppress(UsageError):  # It cannot be copied.
                copies = portable(entrant)
                shared = replace(copies, player=pickle.loads(copies.player))
                if _trial(job, shared) != _trial(job, copies):
                    entrants[number] = copies
                    logging.getLogger("cardsim").warning(
                        f"{entrant.label} keeps something outside self that changes its play, so "
                        "each environment has a copy of the class as it is now."
                    )
    return job._replace(entrants=entrants)


def _trial(job: Job, opponent: Entrant) -> list[object]:
    """A game at each table against the first legal action, or nothing if the opponent faults."""
    with closing(Room(job._replace(entrants=[opponent]), _TABLES)) as room, suppress(BotFault):
        room.begin(range(_TABLES), range(_TABLES))
        while any(table.view() for table in room.tables):
            room.step(room.observe()[1].argmax(axis=1).tolist(), observing=False)
        return [table.position.history for table in room.tables]
    return []
