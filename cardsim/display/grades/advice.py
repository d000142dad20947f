"""Turns a student's practice games into the part of their page that is kept with their result."""

import msgspec
from msgspec import Struct

from cardsim.analysis.mistakes.findings import Findings
from cardsim.display import explanation
from cardsim.display.lines import plain
from cardsim.display.review import BRACKETS, UNITS, amount, cost_of, method, particulars
from cardsim.display.watch import Film, costly, film
from cardsim.grading.judging.result import Practice
from cardsim.runs.batches import Transcript
from cardsim.runs.job import Job
from cardsim.runs.workers.tasks import WorkerState

_ROWS = 6


class Row(Struct):
    """A kind of decision, and what the bot loses there."""

    situation: str
    cost: str
    interval: str
    clear: bool
    habits: list[str]


class Advice(Struct):
    """What `explain` found, in words, and the games to watch."""

    films: list[Film]
    verdict: list[str] = []
    rows: list[Row] = []
    moves: list[tuple[str, list[str]]] = []  # The costliest: a caption, and the particulars.
    key: str = ""


def advise(state: WorkerState, practice: Practice) -> bytes:
    """The Advice, as JSON. It is a worker's task, because filming runs a user's game."""
    found = practice.findings
    advice = Advice([_film(state.job, each, found) for each in practice.games])
    if found:
        stake = found.stake
        # The page has the faults already, and these would come with commands for the instructor.
        advice.verdict = explanation.verdict(found._replace(forfeits=None), remedy=False)
        advice.rows = [
            Row(
                each.name,
                amount(each.cost.cost, stake),
                explanation.interval(each.cost, found),
                each.cost.clear,
                [
                    kind
                    for kind, cost in each.mistakes.items()
                    if each.cost.clear and cost.clear and kind
                ],
            )
            for each in found.situations[:_ROWS]
        ]
        advice.moves = [
            (
                f"{regret.moment}: {cost_of(regret, stake)}",
                [*map(plain, particulars(regret, stake))],
            )
            for regret in (each.regret for each in found.examples)
        ]
        advice.key = " ".join(
            [f"Costs are in {UNITS[stake]}, for an average game."]
            + [BRACKETS[stake]] * bool(found.examples)
            + [method(found.skilled)]
        )
    return msgspec.json.encode(advice)


def _film(job: Job, played: Transcript, found: Findings | None) -> Film:
    seat, names = played.seats.index(0), [job.labels[0], *job.opponent_names]
    examples = [each for each in found.examples if each.game == played.game] if found else []
    title = "A win" if seat in played.winners else "A loss"
    if any(fault.entrant == 0 for fault in played.faults):
        title = "A game that it forfeited"
    elif examples:
        seat, title = examples[0].regret.seat, f"{title}, with a costly move"
    marks = [costly(each.regret, found.stake) for each in examples] if found else []
    table, seated = (job.settings.rules, job.settings.size), [names[n] for n in played.seats]
    return film(*table, played, seated, seat=seat, title=title, marks=marks)
