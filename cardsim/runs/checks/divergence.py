"""Finds the first decision at which two bots, given the same cards and luck, played apart."""

from contextlib import suppress
from threading import Event
from typing import Any

from cardsim.core.said import made_together
from cardsim.core.words import by_suit
from cardsim.runs.batches import Transcript
from cardsim.runs.checks.determinism import each_alone, played_again
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.workers.pool import lone_worker
from cardsim.runs.workers.process import Cancelled
from cardsim.usercode.silence import silenced


def first_differences(
    job: Job, ledger: Ledger, gaps: list[dict[str, Any]], cancelled: Event
) -> list[dict[str, Any]]:
    """Each gap, with where its game and the next parted if that can be told."""
    found: list[dict[str, Any]] = []
    with lone_worker(each_alone(job), cancelled) as worker, suppress(Cancelled):
        for gap in gaps:
            game = gap["game"]
            a, b = (played_again(worker, each, ledger) for each in (game, game + 1))
            with silenced():  # This plays a user's game here.
                parting = a and b and _first_difference(job, a, b)
            found.append(gap | (parting or {}))
    return found + gaps[len(found) :]


def _first_difference(job: Job, a: Transcript, b: Transcript) -> dict[str, Any]:
    words, position = job.settings.rules.words, a.start
    # By their numbers, since a card refuses to be compared with a move such as "hearts".
    turns = zip(a.end.history, a.end._turn_numbers(), b.end._turn_numbers(), strict=False)

    def chosen(game: Transcript, place: int) -> str:
        moves = made_together(game.end.history, place)
        return " ".join(words.move_text(move, position) for move in moves)

    for place, (turn, ours, theirs) in enumerate(turns):
        if ours != theirs:
            return {
                "move": place + 1,
                "moment": words.moment(position),
                "seat": turn.seat,
                "hand": " ".join(map(str, by_suit(position.hands[turn.seat]))),
                "a": chosen(a, place),
                "b": chosen(b, place),
            }
        position.play(turn.move)
    return {}
