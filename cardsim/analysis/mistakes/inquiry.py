"""Finds where one bot's points go: it audits a sample of games, and then checks the worst moves."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from cardsim.analysis.mistakes.audit import (
    Allowance,
    Audit,
    Loss,
    audit,
    run_yardstick,
    second_look,
)
from cardsim.analysis.mistakes.costs import FEWEST_DEALS, Costs
from cardsim.analysis.mistakes.crew import Crew, Solo
from cardsim.analysis.mistakes.findings import Example, Faults, Findings, Situation
from cardsim.analysis.mistakes.sample import Sitting, replaying_share
from cardsim.analysis.mistakes.settling import unproved
from cardsim.analysis.mistakes.yardstick import SECOND, STEP
from cardsim.commands import command
from cardsim.errors import BotFault
from cardsim.runs.batches import Transcript
from cardsim.runs.checks.determinism import played_again
from cardsim.runs.checks.recorded import is_as_recorded
from cardsim.runs.faults import STRIKES, Fault, Ledger
from cardsim.runs.store.record import Record
from cardsim.runs.workers.process import Worker

EXAMPLES = 3
_SUSPECTS = 8  # The most moves that get a second look, or half as many where rollouts are dear.
_AUDITING = 0.9  # Of the time, with playing the games again. The rest is for the examples.
_BLUNDER = 0.1  # Of the yardstick's span. Such a move is shown even if it fits no pattern.


class _Case(NamedTuple):
    sitting: Sitting
    transcript: Transcript
    audit: Audit
    is_as_recorded: bool


class Inquiry:
    """`record` has the game loaded, and the crew has the bots of the sample."""

    def __init__(
        self, folder: Path, record: Record, crew: Crew | Solo, seconds: float, seed: int
    ) -> None:
        self._folder, self._record, self._crew = folder, record, crew
        self._seconds, self._seed = seconds, seed
        self._ledger = Ledger(record.incidents)
        (self._yardstick,) = crew.each(lambda worker, task: worker.call(task), [run_yardstick])

    def findings(
        self, entrant: int, sample: list[Sitting], reach: Callable[[float], None]
    ) -> Findings:
        """Does the work. `reach` is told what share of it is done."""
        replaying = replaying_share(self._record, entrant, len(sample), self._seconds)
        cases, lost = self._audited(sample, _AUDITING - replaying, reach)
        audits, span = defaultdict(list), self._yardstick.span
        for case in cases:
            if case.audit.situations or not _own_faults(case):
                audits[case.sitting.deal].append(case.audit)
        costs, label = Costs(audits, span), self._record.job.labels[entrant]
        found, stop = costs.situations(), self._record.stopped_by
        findings = Findings(
            strategy=label,
            seed=self._seed,
            seconds=self._seconds,
            stake=self._yardstick.stake,
            span=span,
            score_name=self._record.settings.score_name,
            skilled=any(case.audit.skilled for case in cases),
            games=len(cases),
            deals=len({case.sitting.deal for case in cases}),
            judged=sum(case.audit.judged for case in cases),
            blind=sum(case.audit.blind for case in cases),
            total=costs.total(),
            situations=found,
            examples=self._examples(cases, found, len(audits) < FEWEST_DEALS),
            forfeits=self._faults([faults[0] for faults in map(_own_faults, cases) if faults]),
            stopped=self._faults([stop] if stop and stop.entrant == entrant else []),
            retired_at=self._record.retired.get(label),
            differing=lost + sum(not case.is_as_recorded for case in cases),
        )
        return findings._replace(unproved=unproved(findings, self._record, entrant))

    def _audited(
        self, sample: list[Sitting], share: float, reach: Callable[[float], None]
    ) -> tuple[list[_Case], int]:
        """The games up to the one that uses up the work, and how many could not be played."""
        budget = share * self._seconds * SECOND
        # Where games are dear to play again, each decision gets fewer deals, so none is wasted.
        depth = max(sqrt(self._seconds / 10) * share / _AUDITING, 0.5)
        deals = self._yardstick.prices.fewest_deals * depth
        allowance = Allowance(2 * budget / len(sample), int(deals))

        def audited(worker: Worker, sitting: Sitting) -> _Case | None:
            transcript = played_again(worker, sitting.game, self._ledger, must_load=True)
            if transcript is None:
                return None
            terms = self._yardstick, allowance, self._seed
            found = worker.call(audit, transcript, sitting.seats, *terms)
            is_same = is_as_recorded(transcript, self._folder, self._record)
            return _Case(sitting, transcript, found, is_same)

        cases, lost, work = [], [], 0.0
        with closing(self._crew.each(audited, sample)) as results:
            for number, (sitting, case) in enumerate(zip(sample, results, strict=True), 1):
                if case is None:
                    lost.append(sitting.game)
                    if len(lost) == min(STRIKES, len(sample)):
                        raise BotFault(
                            "A bot now hangs or crashes in games that it finished in the run. "
                            f"To see one: {command('replay', self._folder, lost[0])}"
                        )
                    continue
                cases.append(case)
                work += case.audit.work
                reach(min(max(work / budget, number / len(sample)), 1))
                if work > budget and len(cases) >= FEWEST_DEALS:
                    break
        return cases, len(lost)

    def _examples(self, cases: list[_Case], found: list[Situation], few: bool) -> list[Example]:
        """Those of the worst-looking moves that are still clear mistakes on fresh deals."""
        weak = {each.name for each in found if each.cost.clear or few}
        blunder = _BLUNDER * self._yardstick.span

        def looked_at(worker: Worker, suspect: tuple[Transcript, Loss]) -> Example | None:
            transcript, loss = suspect
            regret = worker.call(second_look, transcript, loss, self._yardstick)
            if not regret or (loss.situation not in weak and regret.loss - regret.margin < blunder):
                return None
            game = self._folder, transcript.game
            replay = command("replay", *game, "--review", loss.seat)
            analysis = command("analyse", *game, "--move", loss.place + 1)
            return Example(transcript.game, regret, replay, analysis)

        suspects = [
            (case.transcript, loss)
            for case in cases
            for loss in case.audit.losses
            if case.is_as_recorded and loss.gain > (0 if loss.situation in weak else blunder)
        ]
        suspects.sort(key=lambda suspect: -suspect[1].gain)
        # Whatever else is shown, the bot's author should see the worst weakness at work.
        typical = next((each for each in suspects if each[1].situation == found[0].name), None)
        suspects.sort(key=lambda suspect: suspect is not typical)
        most = _SUSPECTS // 2 if self._yardstick.prices.rollout > 10 * STEP else _SUSPECTS
        with closing(self._crew.each(looked_at, suspects[:most])) as results:
            examples = list(islice(filter(None, results), EXAMPLES))
        return sorted(examples, key=lambda example: -example.regret.loss)

    def _faults(self, faults: list[Fault]) -> Faults | None:
        if not faults:
            return None
        first = min(faults, key=lambda fault: fault.game)
        return Faults(len(faults), first.cause, command("replay", self._folder, first.game))


def _own_faults(case: _Case) -> list[Fault]:
    return [fault for fault in case.transcript.faults if fault.seat in case.sitting.seats]
