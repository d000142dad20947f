"""`cardsim.watch`, which is `replay --html`."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from cardsim.api.load import Run, load
from cardsim.api.replay import Games, ranges_of, reviewed, transcripts
from cardsim.display.watch import Film, Page, Pair, costly
from cardsim.display.watch.of_runs import film_of_run, side_by_side, title_of
from cardsim.display.watch.page import free_path
from cardsim.errors import GameError, UsageError

MOST_GAMES = 100  # On one page.


def watch(
    run: Run | str | os.PathLike[str],
    games: Games,
    *,
    review: int | None = None,
    retry: bool = False,
    current: bool = False,
    trust: bool = False,
) -> Page:
    """Games of a run on a card table. A notebook shows it inline, and `save(FILE)` writes a page.

    The arguments are those of `replay`. With a seat to `review`, its costly moves are marked.
    """
    opened = load(run)
    return _page(opened, dict(_films(opened, games, review, retry, current, trust)))


def write_page(
    file: str, run: str, games: Games, review: int | None, retry: bool, current: bool, trust: bool
) -> tuple[Path, bool]:
    """Saves such a page, and says whether a fault stopped any of its games.

    If a user's game breaks one off, the page has it as far as it got, and the error is raised.
    """
    path, opened = free_path(file), load(run)
    place, films = path.absolute(), dict[int, Film]()  # A bot may change directory.
    try:
        films.update(_films(opened, games, review, retry, current, trust))
    except GameError:
        if films:
            _page(opened, films).save(place)
        raise
    _page(opened, films).save(place)
    faulted = any(note.kind == "fault" for film in films.values() for note in film.notes)
    return path, faulted and opened.record.settings.on_fault == "stop"


def _films(
    run: Run, games: Games, review: int | None, retry: bool, current: bool, trust: bool
) -> Iterator[tuple[int, Film]]:
    wanted = list(islice(chain.from_iterable(ranges_of(games, run)), MOST_GAMES + 1))
    if not wanted:
        raise UsageError("There is no game to show. Name one, such as 17, or a range: 0-9.")
    if len(wanted) > MOST_GAMES:
        raise UsageError(f"A page holds up to {MOST_GAMES} games. Name fewer, or make several.")
    once = dict.fromkeys(wanted)
    for each in transcripts(run, once, review, retry=retry, current=current, trust=trust):
        job = run.record.job
        if review is None:
            yield each.game, film_of_run(job, each)
        else:
            found, stake = reviewed(run, each, review)
            yield each.game, film_of_run(job, each, review, [costly(r, stake) for r in found])


def _page(run: Run, films: dict[int, Film]) -> Page:
    """A comparison's two games on the same cards go side by side."""
    title, shown = title_of(run.record.settings), list[Film | Pair]()
    for game, film in films.items():
        if not (run.record.comparison and game ^ 1 in films):
            shown.append(film)
        elif game % 2 == 0:
            shown.append(side_by_side(game, films, title))
    return Page(title, shown)
