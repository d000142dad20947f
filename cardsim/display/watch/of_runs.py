"""Films of a run's games, under their numbers and their bots' labels."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cardsim.display.watch.films import Film, Mark, Pair, film
from cardsim.runs.batches import Transcript
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings

if TYPE_CHECKING:
    from cardsim.runs.workers.tasks import WorkerState


def title_of(settings: Settings) -> str:
    """The game's name for people. It runs no code of a user's game."""
    return settings.own_game.title if settings.own_game else settings.rules.words.title


def film_of_run(
    job: Job, transcript: Transcript, review: int | None = None, marks: Iterable[Mark] = ()
) -> Film:
    """One game. It opens with all hands, or with the view of a seat under review."""
    settings, bots = job.settings, [job.entrants[number] for number in transcript.seats]
    # The seat of most interest sits nearest: a ranked bot's in a gauntlet, or else a user's own.
    seat = min(range(len(bots)), key=lambda n: (bots[n].opponent, bots[n].ours))
    return film(
        settings.rules,
        settings.size,
        transcript,
        [bot.label for bot in bots],
        seat=seat if review is None else review,
        all_hands=review is None,
        title=f"{title_of(settings)}, game {transcript.game}",
        marks=marks,
        causes=True,
    )


def film_in_worker(state: WorkerState, transcript: Transcript, entrant: int | None) -> Film:
    """The same as a worker's task, so that a user's game is timed. That entrant sits nearest."""
    shot = film_of_run(state.job, transcript)
    return shot if entrant is None else replace(shot, seat=transcript.seats.index(entrant))


def side_by_side(game: int, films: Mapping[int, Film], title: str) -> Pair:
    """A's game of a comparison, beside B's with the same cards, which is the next."""
    a, b = films[game], films[game + 1]
    seat = next((n for n, name in enumerate(a.names) if name != b.names[n]), a.seat)
    a, b = (replace(each, title=each.names[seat]) for each in (a, b))
    return Pair(f"{title}, games {game} and {game + 1}", (a, b))
