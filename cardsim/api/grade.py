"""`cardsim.grade`, and the Grades that it returns."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat

from msgspec.structs import replace

from cardsim.api.explain import LEAST_SECONDS, MOST_SECONDS
from cardsim.api.launch import listed
from cardsim.api.notices import warn_of_gaps
from cardsim.api.tune import in_whole_deals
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
from cardsim.grading.intake.submissions import collect
from cardsim.grading.judging.exam import Exam, identity
from cardsim.grading.marking import Marker
from cardsim.grading.options import to_remember, with_earlier
from cardsim.grading.scale import Scale, default_scale, read_scale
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
_OF_THE_TABLE = ("rule", "by", "players", "hand_size", "decks")
_LIMITS = {
    "move_time": DEFAULT_MOVE_TIME,
    "load_time": DEFAULT_LOAD_TIME,
    "time_budget": None,
    "memory": DEFAULT_MEMORY,
}
# The options that a folder remembers, as they are until one is given.
_USUAL: dict[str, Any] = {
    **dict.fromkeys(("roster", "scale", "against", "max_games", *_OF_THE_TABLE)),
    "game": DEFAULT_GAME,
    "games": GRADED_GAMES,
    "explain": GRADED_SECONDS,
    "title": "cardsim",
    **_LIMITS,
}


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

        rows = [([s.student.name for s in g.students], g.shipped) for g in self._marking.groups]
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
    game: GameLike | None = None,
    rule: Rule = (),
    by: str | None = None,
    players: int | None = None,
    games: int | None = None,
    max_games: int | None = None,
    seed: int | None = None,
    explain: float | None = None,
    title: str | None = None,
    workers: int | None = None,
    hand_size: int | None = None,
    decks: int | None = None,
    move_time: float | None = None,
    load_time: float | None = None,
    time_budget: float | None = None,
    memory: int | None = None,
    progress: bool | None = None,
) -> Grades:
    """Grades an export of submissions, and writes the grades, gradebook files and pages to `out`.

    `scale` is a file or its text. The other arguments are the options of `cardsim grade`. Into a
    folder that it has written before, it plays only what has changed, and an argument that is left
    out is as it was then. Raises UsageError before anything is written, and GameError if a user's
    game fails.
    """
    given = {name: value for name, value in locals().items() if name in _USUAL}
    export, folder = typed_path(submissions), typed_path(out)
    _check_places(export, folder)
    workers = cores() if workers is None else bounded("workers", workers, 1, MOST_WORKERS)
    known = files.read_memory(folder)
    if seed is None:
        seed = known.seed if known else fresh_seed(secret=True)
    options, recalled = with_earlier(given, known.options if known else {})
    if recalled:
        log.warning(f"As in the last run into {folder}: {', '.join(recalled)}.")
    chosen = _USUAL | options
    roster, scale, seconds = chosen["roster"], chosen["scale"], _seconds(chosen["explain"])
    settings, cap = _settings(chosen, seed)
    criteria = default_scale(settings.rules) if scale is None else read_scale(scale)
    with ExitStack() as stack:
        staging = stack.enter_context(closing(Janitor())).new_folder()
        found = collect(export, None if roster is None else typed_path(roster), staging)
        beside = typed_path(scale).parent if scale and typed_path(scale).is_file() else None
        exam, items = stack.enter_context(
            _exam(settings, cap, listed(chosen["against"]), criteria, beside, folder.resolve())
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
        notices, remembered = found.notes + unenforced, to_remember(options)
        marker = Marker(folder.resolve(), found.submissions, exam, seconds, notices, remembered)
        with _nothing_lost(exam.settings):
            with Progress(0, len(marker.waiting), progress, counts_games=False) as bar:
                marking = marker.mark(criteria, items, workers, advise, bar.reach)
            written = _write(marking, folder, chosen["title"], found.single)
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


def _settings(chosen: dict[str, Any], seed: int) -> tuple[Settings, int]:
    """The settings, and the most games for one student."""
    games, cap = bounded("games", chosen["games"], 1, MOST_GAMES), chosen["max_games"]
    game = open_game(chosen["game"], chosen["load_time"])
    others = {name: chosen[name] for name in (*_OF_THE_TABLE, *_LIMITS)}
    settings = checked_settings(game, games=games, seed=seed, on_fault="forfeit", **others)
    cap = min(_PLAYING_ON * games, MOST_GAMES) if cap is None else cap
    cap = bounded("max-games", cap, games, MOST_GAMES)
    return replace(settings, games=in_whole_deals(games, settings)), in_whole_deals(cap, settings)


def _seconds(explain: object) -> float:
    seconds = float(explain) if isinstance(explain, SupportsFloat) else -1
    if seconds and not LEAST_SECONDS <= seconds <= MOST_SECONDS:
        raise UsageError(
            f"--explain must be 0, or from {LEAST_SECONDS} to {MOST_SECONDS:,}, not {explain!r}."
        )
    return seconds


def _check_places(export: Path, folder: Path) -> None:
    if not export.exists():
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
        is_beside = beside and (beside / text.partition(":")[0]).is_file()
        named[text] = str(beside / text) if beside and is_beside else text
        try:
            locate(settings.rules, named[text])
        except UsageError as error:
            raise UsageError(f"The scale names {text}. {error}") from None
    shown, against = ["default", *named.values()], against or ["default"]
    # Files that the instructor names are their own, wherever they lie. A folder may be others'.
    kinds = {kind_in(settings.rules, each) for each in (*shown, *against)}
    trusting = replace(settings, trust=kinds.isdisjoint({"folder", "archive"}))
    with open_lineup(trusting, [shown], against, forgive=False) as lineup:

        def bots_in(strategy: Strategy) -> list[Entrant]:
            return [each.entrant for each in lineup.find(strategy)]

        check_before_a_run(settings)
        # The line-up's labels would also tell the opponents from the landmarks.
        typed = {identity(bot): bot.label for each in against for bot in bots_in(each)}
        opponents = [each for each in lineup.entrants() if each.opponent]
        exam = Exam(
            with_extremes(settings),
            cap,
            opponents=[replace(each, label=typed[identity(each)]) for each in opponents],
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
