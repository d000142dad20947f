"""`cardsim.explain`, and the Explanation that it returns."""

import html
import os
import re
from contextlib import closing
from math import ceil
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, SupportsFloat

from cardsim.analysis.mistakes.crew import Crew
from cardsim.analysis.mistakes.findings import Cost, Findings
from cardsim.analysis.mistakes.inquiry import Inquiry
from cardsim.analysis.mistakes.sample import games_wanted, sittings
from cardsim.api.load import Run, load
from cardsim.api.notices import warn_of_edits, warn_of_gaps
from cardsim.bots.entrant import Entrant, kebab
from cardsim.bots.python.classes import Entry
from cardsim.bots.select.labels import printable, typed_parameters
from cardsim.commands import command
from cardsim.core.words import some_of
from cardsim.display.console import out_console
from cardsim.display.explanation import notes, show_findings, verdict
from cardsim.display.lines import plain
from cardsim.display.progress import Progress
from cardsim.display.ranking import heading
from cardsim.errors import CardsimError, GameError, UsageError, suggest
from cardsim.runs.faults import blamed_on_the_game
from cardsim.runs.settings import MOST_WORKERS, bounded
from cardsim.runs.store.copies import restored_job
from cardsim.runs.workers.pool import cores
from cardsim.runs.workers.process import WorkerLost

if TYPE_CHECKING:
    import pandas as pd

LEAST_SECONDS, MOST_SECONDS = 0.1, 3600
_EXAMPLE = (
    *("game", "seat", "moment", "situation", "mistake"),
    *("played", "better", "loss", "margin", "seen", "command", "analysis"),
)


class Explanation:
    """Where one bot's points or wins go. `findings` has it all as plain data."""

    def __init__(self, findings: Findings, title: str) -> None:
        self.findings, self._title = findings, title

    @property
    def situations(self) -> pd.DataFrame:
        """A row for each kind of decision, worst first."""
        rows = self.to_dict()["situations"]
        return _frame(rows, ("situation", "decisions", *Cost._fields))

    @property
    def mistakes(self) -> pd.DataFrame:
        """A row for each kind of mistake in each situation, in the same order."""
        rows = [
            {"situation": situation["situation"], **mistake}
            for situation in self.to_dict()["situations"]
            for mistake in situation["mistakes"]
        ]
        return _frame(rows, ("situation", "mistake", *Cost._fields))

    @property
    def examples(self) -> pd.DataFrame:
        """A row for each of the costliest moves."""
        rows = [each | {"seen": " | ".join(each["seen"])} for each in self.to_dict()["examples"]]
        return _frame(rows, _EXAMPLE)

    def to_dict(self) -> dict[str, Any]:
        """What `explain --json` prints."""
        found = self.findings
        situations = [
            {"situation": each.name, "decisions": round(each.decisions, 2), **each.cost._asdict()}
            | {"mistakes": [{"mistake": k, **cost._asdict()} for k, cost in each.mistakes.items()]}
            for each in found.situations
        ]
        examples = [
            {"game": game, "seat": regret.seat, **regret.as_data()}
            | {"seen": [plain(line) for line in regret.seen], "command": replay}
            | {"analysis": analysis}
            for game, regret, replay, analysis in found.examples
        ]
        return found._asdict() | {
            "total": found.total._asdict(),
            "situations": situations,
            "examples": examples,
            "forfeits": found.forfeits and found.forfeits._asdict(),
            "stopped": found.stopped and found.stopped._asdict(),
            "unproved": found.unproved and found.unproved._asdict(),
            "verdict": verdict(found),
        }

    def show(self) -> None:
        """Prints what the command does."""
        show_findings(self.findings, self._title, out_console())

    def __repr__(self) -> str:
        return f"<{' '.join(verdict(self.findings))}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        def paragraph(sentences: list[str]) -> str:
            return f"<p>{'<br>'.join(map(html.escape, sentences))}</p>"

        mistakes = self.mistakes
        clear = mistakes[mistakes["clear"].astype(bool) & (mistakes["mistake"] != "")]
        with pd.option_context("display.max_colwidth", None):
            tables = [
                table.to_html(index=False, float_format="{:.3f}".format, na_rep="-")
                for table in (self.situations, clear.drop(columns="clear"), self.examples)
                if len(table)
            ]
        shares = ["Costs are shares of a win."] * (self.findings.stake == "wins")
        said = notes(self.findings._replace(examples=[]))
        return "".join([paragraph(verdict(self.findings)), *tables, paragraph(shares + said)])


def explain(
    run: Run | str | os.PathLike[str],
    strategy: str | type | Entry,
    *,
    seconds: float = 10,
    seed: int | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> Explanation:
    """Samples a bot's decisions across a run, and finds what they cost it.

    `strategy` is its label in the run. `seconds` sets the work, at about that long on one core.
    The same run and `seed`, which by default is the run's, give the same answer with any `workers`.
    """
    opened = load(run)
    record, entrant = opened.record, entrant_named(opened, strategy)
    if not (isinstance(seconds, SupportsFloat) and LEAST_SECONDS <= float(seconds) <= MOST_SECONDS):
        raise UsageError(
            f"--seconds must be from {LEAST_SECONDS} to {MOST_SECONDS:,}, not {seconds!r}."
        )
    seconds = float(seconds)
    seed = opened.seed if seed is None else bounded("seed", seed, 0, 2**128 - 1)
    if workers is None:
        workers = min(cores(), ceil(seconds / 2))
    workers = bounded("workers", workers, 1, MOST_WORKERS)
    sample = sittings(record, entrant, games_wanted(record, entrant, seconds), seed)
    if not sample:
        label = record.job.labels[entrant]
        raise UsageError(f"{label} never got a seat in {opened.folder}. Play more --games.")
    schedule = record.job.schedule()
    seated = {number for each in sample for number in schedule.seats(each.game)}
    with restored_job(opened.folder, record, seated) as restored:
        record.settings = restored.job.settings  # With the game loaded.
        warn_of_edits(restored)
        warn_of_gaps(restored.job.entrants)
        with (
            closing(Crew(restored.job, workers)) as crew,
            Progress(0, 100, progress, counts_games=False) as bar,
        ):
            try:
                inquiry = Inquiry(opened.folder, record, crew, seconds, seed)
                findings = inquiry.findings(entrant, sample, lambda done: bar.reach(int(95 * done)))
            except GameError as error:
                raise blamed_on_the_game(error, record.settings, "Search stopped") from None
            except WorkerLost as loss:
                raise CardsimError(
                    f"A worker {loss.fault.cause}. Is the machine out of memory? "
                    "Try fewer --workers."
                ) from None
    return Explanation(findings, heading(record))


def entrant_named(run: Run, strategy: object) -> int:
    """The number of the bot that is meant, which must have games to explain."""
    record, labels = run.record, run.record.job.labels
    if isinstance(strategy, type | Entry):
        name, meant = _namesakes(record.entrants, strategy)
    else:
        name, meant = printable(str(strategy)), []
    meant = meant or [number for number, label in enumerate(labels) if label == name]
    meant = meant or [n for n, each in enumerate(record.entrants) if _loosely(name) in _names(each)]
    if len(meant) != 1:
        problem = f"has {'several bots' if meant else 'no bot'} called {name!r}."
        known = some_of([labels[number] for number in meant] or labels)
        hint = "" if meant else suggest(name, [*labels, *(n.partition("/")[0] for n in labels)])
        where = "The run" if run.in_memory else run.folder
        raise UsageError(f"{where} {problem}{hint} Give one of these labels: {known}.")
    if failure := (entrant := record.entrants[meant[0]]).failure:
        raise UsageError(f"{entrant.label} played no games: it {failure.rstrip('.')}.")
    if not record.games_played:
        remedy = f"To play them: {command('resume', run.folder)}"
        if record.games_begun:
            remedy = f"To see what stopped it: {command('replay', run.folder, 0)}"
        raise UsageError(f"{run.folder} has no finished games. {remedy}")
    return meant[0]


def _namesakes(entrants: list[Entrant], given: type | Entry) -> tuple[str, list[int]]:
    """A class's label, and who may be meant. Two that differ only in an array are numbered."""
    entry = given if isinstance(given, Entry) else Entry(given)
    class_name = entry.player.__name__
    name = printable(entry.label or kebab(class_name) + typed_parameters(entry.plain))
    alike = [
        number
        for number, each in enumerate(entrants)
        if each.class_name == class_name and re.fullmatch(rf"{re.escape(name)}(-\d+)?", each.label)
    ]
    return name, [number for number in alike if entry.made(entrants[number])][:1] or alike


def _names(entrant: Entrant) -> set[str]:
    """What else a user may call a bot: its file, its class, or its label without the trimmings."""
    label = entrant.label
    names = [label, label.removesuffix(" (opponent)"), label.partition(":")[0]]
    names += [label.partition("/")[0], entrant.source]
    if entrant.kind == "file":
        path = entrant.path()
        names += [kebab(entrant.class_name), str(path), *_tails(path)]
    return set(map(_loosely, names)) - {""}


def _tails(path: PurePath) -> list[str]:
    return ["/".join(path.parts[first:]) for first in range(1, len(path.parts))]


def _loosely(name: str) -> str:
    name = printable(name).strip().replace("\\", "/").removeprefix("./").removesuffix(".py")
    return name.casefold().replace("_", "").replace("-", "")


def _frame(rows: list[dict[str, Any]], columns: tuple[str, ...]) -> pd.DataFrame:
    import pandas as pd

    figures = dict.fromkeys({"low", "high"}.intersection(columns), float)
    return pd.DataFrame(rows, columns=list(columns)).astype(figures)
