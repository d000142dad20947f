"""Finds the submissions that played just as each other did, or as a shipped bot."""

import math
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from cardsim.analysis.results import Results
from cardsim.bots.entrant import Entrant
from cardsim.grading.judging.exam import Exam
from cardsim.grading.judging.result import Likeness
from cardsim.grading.judging.traces import TRACE_BYTES, opening, trace
from cardsim.runs.faults import Breakdown, Rulings
from cardsim.runs.store.folder import replace_file
from cardsim.runs.workers.process import ProcessWorker, WorkerLost

_MOVES_FILE = "moves.bin"


class Group(NamedTuple):
    """Bots with one Likeness."""

    students: list[str]  # Their names.
    shipped: list[str]


def likeness_of(results: Results, moves: bytes) -> Likeness:
    """From the results of the games that everybody plays, and the trace of the first ones."""
    return Likeness(zlib.crc32(results.tobytes()), moves)


def shipped_likeness(
    bot: Entrant, exam: Exam, students: Collection[Likeness], worker: ProcessWorker
) -> Likeness | None:
    """A shipped bot's, unless it parts from every student's. For most, a few turns show that."""
    path = exam.folder_of(bot) / _MOVES_FILE
    moves = path.read_bytes() if path.exists() else b""
    with suppress(WorkerLost, Breakdown):  # A bot that searches may be too much for a user's game.
        while any(each.moves.startswith(moves) for each in students):
            if (games := len(moves) // TRACE_BYTES - 1) == exam.traced:
                return likeness_of(exam.series(bot).results(exam.settings.games, worker), moves)
            worker.take_on(exam.job(bot))
            if moves:
                games = min(max(16 * games, 1), exam.traced)
                moves = worker.call(trace, games, Rulings({}, {}), math.inf)[0]
            else:
                moves = worker.call(opening)
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, moves)
    return None


def alike(
    students: Iterable[tuple[str, Likeness]], shipped: Mapping[str, Likeness | None]
) -> list[Group]:
    """The groups, the largest first."""
    names = defaultdict(list)
    for name, likeness in students:
        names[likeness].append(name)
    groups = (
        Group(names[each], [n for n in sorted(shipped) if shipped[n] == each]) for each in names
    )
    found = (each for each in groups if each.shipped or len(each.students) > 1)
    return sorted(found, key=lambda each: -len(each.students))
