"""`cardsim.grade`, and the Grades that it returns."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, SupportsFloat

from msgspec.structs import replace

from cardsim.api.explain import LEAST_SECONDS, MOST_SECONDS
from cardsim.api.launch import listed
from cardsim.api.notices import warn_of_gaps
from cardsim.bots.entrant import Entrant
from cardsim.bots.remote.janitor import Janitor
from cardsim.bots.remote.sandbox import gaps
from cardsim.bots.select.targets import Strategy, kind_in, locate
from cardsim.commands import typed_path
from cardsim.core.options import Rule
from cardsim.display.console import out_console
from cardsim.display.grades.advice import advise
from cardsim.display.grades.pages import in_full, pages
from cardsim.display.grades.summary import show_summary
from cardsim.display.output import log
from cardsim.display.progress import Progress
from cardsim.errors import CardsimError, GameError, UsageError
from cardsim.games import DEFAULT_GAME, GameLike
from cardsim.grading import folder as files
from cardsim.grading.gradebooks import Mark, write_gradebooks
from cardsim.grading.grades import Item, Marking, goal_of, items_of
from cardsim.grading.judging.exam import Exam
from cardsim.grading.marking import Marker
from cardsim.grading.scale import Scale, default_scale, read_scale
from cardsim.grading.submissions import collect
from cardsim.runs.conformance.preflight import check_before_a_run
from cardsim.runs.entering import open_lineup
from cardsim.runs.faults import blamed_on_the_game
from cardsim.runs.opening import open_game, with_extremes
from cardsim.runs.settings import (
    DEFAULT_LOAD_TIME,
    DEFAULT_MEMORY,
    DEFAULT_MOVE_TIME,
    GRADED_GAMES,
    GRADED_SECONDS,
    MOST_WORKERS,
    Settings,
    bounded,
    checked_settings,
    fresh_seed,
)
from cardsim.runs.store.folder import locked
from cardsim.runs.workers.pool import cores

if TYPE_CHECKING:
    import pandas as pd

MOST_GAMES = 1_000_000  # For one student.
_PLAYING_ON = 16  # The default cap, in multiples of `games`.
_KEPT = "The students who were finished are kept. To go on, run the same command again."


class Grades:
    """A graded class. `played` names the students whose submissions were new to the folder."""

    def __init__(
        self,
        folder: Path,
        marking: Marking,
        played: list[str],
        gradebooks: list[Path],
        earlier: Path | None,
    ) -> None:
        self.folder, self.played = folder, played
        self.seed = marking.exam.settings.seed
        self._marking, self._gradebooks, self._earlier = marking, gradebooks, earlier

    @property
    def table(self) -> pd.DataFrame:
        """A row for each student, as in grades.csv."""
        import pandas as pd

        header, *rows = files.grade_rows(self._marking.grades, self._marking.exam.settings.measure)
        figures = set(header) - {"student", "id", "status", "late", "note"}
        return pd.DataFrame(rows, columns=header).astype(dict.fromkeys(figures, float))

    @property
    def same_moves(self) -> pd.DataFrame:
        """A row for each group of `students` and `shipped` bots that played alike."""
        import pandas as pd

        names = {each.student.key: each.student.name for each in self._marking.grades}
        rows = [([names[key] for key in keys], shipped) for keys, shipped in self._marking.groups]
        return pd.DataFrame(rows, columns=["students", "shipped"])

    def show(self) -> None:
        """Prints what the command does."""
        places = self.folder, self._gradebooks, self._earlier
        show_summary(self._marking, len(self.played), *places, out_console())

    def __repr__(self) -> str:
        return f"<Grades {self.folder}: {len(self._marking.grades):,} students>"

    def _repr_html_(self) -> str:
        return self.table.to_html(index=False)


def grade(
    submissions: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str],
    roster: str | os.PathLike[str] | None = None,
    scale: str | os.PathLike[str] | None = None,
    against: Iterable[Strategy] | Strategy = (),
    game: GameLike = DEFAULT_GAME,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    games: int = GRADED_GAMES,
    max_games: int | None = None,
    seed: int | None = None,
    explain: float = GRADED_SECONDS,
    title: str = "cardsim",
    workers: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    load_time: float = DEFAULT_LOAD_TIME,
    time_budget: float | None = None,
    memory: int = DEFAULT_MEMORY,
    progress: bool | None = None,
) -> Grades:
    """Grades an export of submissions, and writes the grades, gradebook files and pages to `out`.

    `scale` is a file or its text. The other arguments are the options of `cardsim grade`. Into a
    folder that it has written before, it plays only what has changed. Raises UsageError before
    anything is written, and GameError if a user's game fails.
    """
    export, folder = typed_path(submissions), typed_path(out)
    _check_places(export, folder)
    if not (isinstance(explain, SupportsFloat) and _is_fair_time(seconds := float(explain))):
        raise UsageError(
            f"--explain must be 0, or from {LEAST_SECONDS} to {MOST_SECONDS:,}, not {explain!r}."
        )
    workers = cores() if workers is None else bounded("workers", workers, 1, MOST_WORKERS)
    known = files.read_memory(folder)
    if seed is None:
        seed = known.seed if known else fresh_seed(secret=True)
    games = bounded("games", games, 1, MOST_GAMES)
    table = open_game(game, load_time), players, games, seed, hand_size, decks
    limits = "forfeit", move_time, load_time, time_budget, memory
    settings = checked_settings(*table, *limits, rule=rule, by=by)
    cap = min(_PLAYING_ON * games, MOST_GAMES) if max_games is None else max_games
    cap = bounded("max-games", cap, games, MOST_GAMES)
    criteria = default_scale(settings.rules) if scale is None else read_scale(scale)
    with ExitStack() as stack:
        staging = stack.enter_context(closing(Janitor())).new_folder()
        found = collect(export, None if roster is None else typed_path(roster), staging)
        beside = typed_path(scale).parent if scale and os.path.isfile(typed_path(scale)) else None  # noqa: PTH113
        exam, items = stack.enter_context(
            _exam(settings, cap, listed(against), criteria, beside, folder.resolve())
        )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(folder))
        except OSError as error:
            raise UsageError(
                f"Cannot write to {folder}: {error.strerror}. Choose another --out."
            ) from None
        unenforced = [
            f"On this system a bot can still {gap}." for gap in warn_of_gaps((), (), gaps())
        ]
        notices = found.notes + unenforced
        marker = Marker(folder.resolve(), found.submissions, exam, seconds, notices)
        with _nothing_lost(exam.settings):
            with Progress(0, len(marker.waiting), progress, counts_games=False) as bar:
                marking = marker.mark(criteria, items, workers, advise, bar.reach)
            written = _write(marking, folder, title, found.single)
            marker.remember(marking)
    return Grades(folder, marking, marker.played, *written)


def _write(
    marking: Marking, folder: Path, title: str, single: bool
) -> tuple[list[Path], Path | None]:
    """Writes the pages and tables. Returns the gradebook files, and where earlier grades went."""
    tables = files.tables(marking.grades, marking.exam.settings.measure)
    earlier = files.publish(folder, pages(marking, title, folder) | tables)
    marks = [
        Mark(g.student, g.points, in_full(g, marking) if single else g.note) for g in marking.grades
    ]
    most = marking.scale.full_marks
    return write_gradebooks(folder, marks, most, single=single, title=title), earlier


def _is_fair_time(seconds: float) -> bool:
    return not seconds or LEAST_SECONDS <= seconds <= MOST_SECONDS


def _check_places(export: Path, folder: Path) -> None:
    if not os.path.exists(export):  # noqa: PTH110
        raise UsageError(f"There is no file or folder {export}. Check the path.")
    if folder.resolve().is_relative_to(export.resolve()):
        raise UsageError(
            f"{folder} is among the submissions, where it would be taken for one. "
            f"Choose an --out outside {export}."
        )


@contextmanager
def _exam(
    settings: Settings,
    cap: int,
    against: list[Strategy],
    scale: Scale,
    beside: Path | None,
    folder: Path,
) -> Iterator[tuple[Exam, list[Item]]]:
    """The exam, and the scale's items. A file in the scale is looked for `beside` it first."""
    goals = list(filter(None, (goal_of(each, settings) for each in scale.criteria)))
    named: dict[str, str] = {}
    for text in filter(None, (each.strategy for each in scale.criteria)):
        is_beside = beside and os.path.isfile(beside / text.partition(":")[0])  # noqa: PTH113
        named[text] = str(beside / text) if beside and is_beside else text
        try:
            locate(settings.rules, named[text])
        except UsageError as error:
            raise UsageError(f"The scale names {text}. {error}") from None
    shown = ["default", *named.values()]
    # Files that the instructor names are their own, wherever they lie. A folder may be others'.
    kinds = {kind_in(settings.rules, each) for each in (*shown, *against)}
    trusting = replace(settings, trust=kinds.isdisjoint({"folder", "archive"}))
    with open_lineup(trusting, [shown], against or ["default"], forgive=False) as lineup:

        def bots_in(strategy: Strategy) -> list[Entrant]:
            return [each.entrant for each in lineup.find(strategy)]

        check_before_a_run(settings)
        sides = settings.size.sides  # Everybody plays whole deals.
        games, cap = (-(-each // sides) * sides for each in (settings.games, cap))
        exam = Exam(
            with_extremes(replace(settings, games=games)),
            cap,
            opponents=[each for each in lineup.entrants() if each.opponent],
            landmarks=bots_in("default"),
            decisive=[bot for each in named.values() for bot in bots_in(each)],
            goals=goals,
            folder=folder / files.LANDMARKS,
        )
        yield exam, items_of(scale, exam, lambda text: bots_in(named[text]))


@contextmanager
def _nothing_lost(settings: Settings) -> Iterator[None]:
    """Says how to go on, whatever stops the work."""
    try:
        yield
    except KeyboardInterrupt:
        log.warning(f"Interrupted. {_KEPT}")
        raise
    except GameError as error:
        raise blamed_on_the_game(error, settings, "Grading stopped") from None
    except CardsimError as error:
        raise CardsimError(f"{error}\n{_KEPT}") from None
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise CardsimError(f"{where}{error.strerror or error}. Put that right. {_KEPT}") from None
