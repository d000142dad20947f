"""Finds the first decision at which two bots, given the same cards and luck, played apart."""

from threading import Event
from typing import Any

from cardsim.core.rng import Streams
from cardsim.core.words import by_suit
from cardsim.runs.faults import Ledger
from cardsim.runs.job import Job
from cardsim.runs.workers import tasks
from cardsim.runs.workers.pool import lone_worker
from cardsim.runs.workers.process import WorkerLost


def first_differences(
    job: Job, ledger: Ledger, gaps: list[dict[str, Any]], cancelled: Event
) -> list[dict[str, Any]]:
    """Each gap, with where its game and the next parted if that can be told."""
    found = []
    with lone_worker(job, cancelled) as worker:
        for gap in gaps:
            game = gap["game"]
            rulings = ledger.rulings(game, game + 2)
            try:
                a, b = (worker.call(tasks.play_again, each, rulings) for each in (game, game + 1))
            except WorkerLost:
                a = b = []
            found.append(gap | _first_difference(job, game, a, b))
    return found


def _first_difference(job: Job, game: int, a: list[Any], b: list[Any]) -> dict[str, Any]:
    settings = job.settings
    deal = job.schedule().deal_of(game)
    position = settings.rules.deal(settings.size, Streams(settings.seed, "deal").stream(deal))
    for number, (ours, theirs) in enumerate(zip(a, b, strict=False), 1):
        if ours != theirs:
            hand = " ".join(map(str, by_suit(position.hands[ours.seat])))
            return {
                "move": number,
                "moment": settings.rules.words.moment(position),
                "seat": ours.seat,
                "hand": hand,
                "a": str(ours.move),
                "b": str(theirs.move),
            }
        position.play(ours.move)
    return {}
