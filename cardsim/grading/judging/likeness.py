"""Finds the submissions that played just as each other did, or as a shipped bot.

A Likeness tells most bots apart. Only those that it does not are traced through all their games.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from typing import NamedTuple

from cardsim.analysis.results import Results
from cardsim.bots.entrant import Entrant
from cardsim.grading.intake.submissions import Submission
from cardsim.grading.judging.exam import Exam
from cardsim.grading.judging.result import Likeness
from cardsim.grading.judging.traces import TRACE_BYTES, opening, trace
from cardsim.runs.faults import Breakdown, Rulings
from cardsim.runs.store.folder import replace_file
from cardsim.runs.workers.process import ProcessWorker, WorkerLost

MOVES_FILE = "moves.bin"


class Group(NamedTuple):
    """Bots that played alike."""

    students: list[Submission]
    shipped: list[str]


def likeness_of(results: Results, moves: bytes) -> Likeness:
    """From the results of the games that everybody plays, and the trace of the first ones."""
    return Likeness(zlib.crc32(results.tobytes()), moves)


def shipped_moves(
    bot: Entrant, exam: Exam, students: Collection[Likeness], worker: ProcessWorker
) -> bytes:
    """A shipped bot's trace, as far as it agrees with a student's. For most that is a few turns."""
    path = exam.folder_of(bot) / MOVES_FILE
    moves = path.read_bytes() if path.exists() else b""
    with suppress(WorkerLost, Breakdown):  # A bot that searches may be too much for a user's game.
        while any(moves.startswith(each.moves[: len(moves)]) for each in students):
            if (games := len(moves) // TRACE_BYTES - 1) == exam.settings.games:
                break
            worker.take_on(exam.job(bot))
            if moves:
                games = min(max(16 * games, 1), exam.settings.games)
                moves = worker.call(trace, games, Rulings({}, {}), math.inf)[0]
            else:
                moves = worker.call(opening)
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, moves)
    return moves


def alike[T: Hashable](
    students: Collection[tuple[Submission, T]], shipped: Mapping[str, T]
) -> list[Group]:
    """Those who have the same value, the largest group first. One team alone makes no group."""
    members = defaultdict(list)
    for submission, value in students:
        members[value].append(submission)
    groups = (
        Group(members[each], [n for n in sorted(shipped) if shipped[n] == each]) for each in members
    )
    found = (g for g in groups if g.shipped or len({each.origin for each in g.students}) > 1)
    return sorted(found, key=lambda each: -len(each.students))
