"""Films of a run's games."""

from collections.abc import Iterable

from cardsim.display.watch.films import Film, Mark, film
from cardsim.runs.batches import Transcript
from cardsim.runs.job import Job
from cardsim.runs.settings import Settings


def title_of(settings: Settings) -> str:
    """The game's name for people. It runs no code of a user's game."""
    return settings.own_game.title if settings.own_game else settings.rules.words.title


def film_of_run(
    job: Job, transcript: Transcript, review: int | None = None, marks: Iterable[Mark] = ()
) -> Film:
    """A game under its number and its bots' labels. A seat under review opens with its own view."""
    settings, bots = job.settings, [job.entrants[number] for number in transcript.seats]
    # The seat of most interest sits nearest: a ranked bot's in a gauntlet, or else a user's own.
    seat = min(range(len(bots)), key=lambda n: (bots[n].opponent, bots[n].ours))
    title = f"{title_of(settings)}, game {transcript.game}"
    return film(
        settings.rules,
        settings.size,
        transcript,
        [bot.label for bot in bots],
        seat=seat if review is None else review,
        all_hands=review is None,
        title=f"{bots[seat].label}: {title}" if job.is_gauntlet else title,
        marks=marks,
        causes=True,
    )
