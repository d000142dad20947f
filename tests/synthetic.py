"""Runs without cards, whose results are drawn from known strengths."""

import numpy as np

from cardsim.analysis.results import SEAT
from cardsim.bots.entrant import Entrant
from cardsim.runs.job import Job
from cardsim.runs.play.rows import FIRST, FORFEITED, WON
from cardsim.runs.settings import checked_settings
from cardsim.runs.store.record import Record


def job_of(size, players=4, opponents=0, **options):
    """A job whose entrants are labelled by number. The last `opponents` make it a gauntlet."""
    entrants = [
        Entrant("shipped", "", label=str(n), opponent=n >= size - opponents) for n in range(size)
    ]
    return Job(checked_settings("tricks", players, 1, 1, **options), entrants)


def record_of(job, **fields):
    return Record(rules_version=1, **job._asdict(), strategies=None, against=[], **fields)


def scored_games(job, means, games, seed=0, forfeits=0.0):
    """Games in which a side scores its entrant's mean, plus its cards' luck and its own."""
    schedule, size, rng = job.schedule(), job.settings.size, np.random.default_rng(seed)
    results = np.zeros((games, size.players), SEAT)
    results["entrant"] = [schedule.seats(game) for game in range(games)]
    cards = rng.normal(0, 60, (games, size.sides))[np.arange(games) // schedule.games_per_deal]
    luck = np.tile(cards + rng.uniform(-150, 150, cards.shape), size.team)
    scores = results["score"] = (np.array(means)[results["entrant"]] + luck).round()
    best = (np.min if size.lowest_wins else np.max)(scores, axis=1, keepdims=True)
    results["flags"] = WON * (scores == best) + FORFEITED * (rng.random(scores.shape) < forfeits)
    results["flags"][:, 0] |= FIRST
    return results


def luce_games(job, strengths, games, seed=0):
    """Games in which each seat wins in proportion to its entrant's strength."""
    schedule, rng = job.schedule(), np.random.default_rng(seed)
    results = np.zeros((games, job.settings.players), SEAT)
    results["entrant"] = [schedule.seats(game) for game in range(games)]
    race = np.array(strengths)[results["entrant"]] / rng.exponential(size=results.shape)
    results["flags"][np.arange(games), race.argmax(axis=1)] = WON
    results["flags"][:, 0] |= FIRST
    return results
