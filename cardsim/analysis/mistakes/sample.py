"""Which of a run's games `explain` looks at."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from math import sqrt
from typing import NamedTuple

from cardsim.bots.remote.pool import KEPT_IDLE
from cardsim.core.rng import Rng, Streams
from cardsim.runs.store.record import Record

_GAMES = 80  # For one second. They grow as its root, and so does the work on each.
_FEWEST_GAMES = 8
_REPLAYING = 0.4  # The most of the time that goes to playing slow bots' games again.
_STARTING = 0.01  # Seconds for a bot's process, where they are too many to keep running.


class Sitting(NamedTuple):
    """One side in one game."""

    deal: int
    game: int
    seats: range


def games_wanted(record: Record, entrant: int, seconds: float) -> int:
    """How many games to sample. Where bots are slow, that goes by the times on record."""
    games = max(int(_GAMES * sqrt(seconds)), _FEWEST_GAMES)
    while games >= 2 * _FEWEST_GAMES and games * _game_time(record, entrant) > _REPLAYING * seconds:
        games //= 2
    return games


def replaying_share(record: Record, entrant: int, games: int, seconds: float) -> float:
    """The share of the time that goes to playing them again. Whole tenths ignore clock noise."""
    return min(int(10 * games * _game_time(record, entrant) / seconds) / 10, _REPLAYING)


def _game_time(record: Record, entrant: int) -> float:
    job, times, timings = record.job, record.think_time, record.timings
    if not times:  # Format 1 has only the whole run's time, which includes starting it.
        return max(timings.seconds - 1, 0) * timings.workers / record.games_played
    rivals = [each for each in job.entrants if each.opponent == job.is_gauntlet and each.entries]
    theirs = sum(times.get(each.label, 0) for each in rivals) / len(rivals)
    if (apart := sum(each.remote for each in rivals)) > KEPT_IDLE:
        theirs += _STARTING * apart / len(rivals)
    size = job.settings.size
    return times.get(job.labels[entrant], 0) * size.team + theirs * (size.players - size.team)


def sittings(record: Record, entrant: int, wanted: int, seed: int) -> list[Sitting]:
    """A random sample, in a random order. A deal comes twice only once every deal has come."""
    schedule, size = record.job.schedule(), record.settings.size
    retired_at = record.retired.get(record.job.labels[entrant], record.games_played)
    end, step = min(retired_at, record.games_played), schedule.games_per_deal
    rng = Streams(seed, "explain").stream(0)

    def in_deal(deal: int) -> list[Sitting]:
        found = [
            Sitting(deal, game, range(side, size.players, size.sides))
            for game in range(deal * step, min((deal + 1) * step, end))
            for side, seated in enumerate(schedule.seats(game)[: size.sides])
            if seated == entrant
        ]
        rng.shuffle(found)
        return found

    deals = islice(filter(None, map(in_deal, _shuffled(-(-end // step), rng))), wanted)
    return list(islice(filter(None, chain.from_iterable(zip_longest(*deals))), wanted))


def _shuffled(count: int, rng: Rng) -> Iterator[int]:
    """`range(count)` in a random order, in memory that grows only with what is taken."""
    moved: dict[int, int] = {}
    for place in range(count):
        other = rng.randrange(place, count)
        yield moved.get(other, other)
        moved[other] = moved.get(place, place)
