"""Finds the submissions that made the same moves as each other, or as a shipped bot."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from cardsim.bots.entrant import Entrant
from cardsim.grading.judging.course import Course
from cardsim.grading.judging.result import Result
from cardsim.grading.judging.traces import TRACE_BYTES, trace
from cardsim.runs.faults import Breakdown, Rulings
from cardsim.runs.store.folder import replace_file
from cardsim.runs.workers.process import ProcessWorker, WorkerLost

_MOVES_FILE = "moves.bin"


class Group(NamedTuple):
    """Bots that made the same move at every turn of so many games."""

    students: list[str]  # Their keys.
    shipped: list[str]
    games: int


def shipped_moves(
    bot: Entrant, course: Course, results: Sequence[Result], worker: ProcessWorker
) -> bytes:
    """The checksums of a shipped bot's moves, for as long as any student's are the same."""
    path = course.folder_of(bot) / _MOVES_FILE
    moves = path.read_bytes() if path.exists() else b""
    with suppress(WorkerLost, Breakdown):  # A bot that searches may be too much for a user's game.
        while (most := _longest(results, moves)) > len(moves):
            games = min(max(16 * len(moves), TRACE_BYTES), most) // TRACE_BYTES
            worker.take_on(course.job(bot))
            moves = worker.call(trace, games, Rulings({}, {}), math.inf)[0]
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, moves)
    return moves


def alike(results: Mapping[str, Result], shipped: Mapping[str, bytes]) -> list[Group]:
    """The groups, the largest first. A slow bot has the checksums of only its first games."""
    found: list[list[str]] = []
    for key in sorted(
        (k for k in results if results[k].moves), key=lambda k: -len(results[k].moves)
    ):
        result = results[key]
        for keys in found:
            first = results[keys[0]]
            if first.outcomes == result.outcomes and first.moves.startswith(result.moves):
                keys.append(key)
                break
        else:
            found.append([key])
    groups = []
    for keys in found:
        longest, shortest = results[keys[0]].moves, results[keys[-1]].moves
        names = [name for name, moves in shipped.items() if moves.startswith(longest)]
        groups.append(Group(sorted(keys), names, len(shortest) // TRACE_BYTES))
    groups = [each for each in groups if each.shipped or len(each.students) > 1]
    return sorted(groups, key=lambda each: (-len(each.students), each.students))


def _longest(results: Sequence[Result], start: bytes) -> int:
    return max((len(each.moves) for each in results if each.moves.startswith(start)), default=0)
