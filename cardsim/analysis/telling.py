"""Picks the few games of a run that are most worth watching."""

from typing import Any, NamedTuple

import numpy as np

from cardsim.analysis.results import Results, by_side, flagged
from cardsim.runs.play.rows import FORFEITED
from cardsim.runs.store.record import Record

MOST = 4
DEALS = 250  # They come from the first so many, which are as good as any,
SEATS = 200_000  # or from fewer where a deal has very many games.
GAMES_A_PICK = 8  # A short run has fewer, lest playing them again should add much to its time.


class Pick(NamedTuple):
    """A game and why, or the two games in which a comparison's bots held the same cards."""

    title: str
    games: tuple[int, ...]
    entrant: int | None = None  # Whom it is about.


def opening_games(record: Record) -> int:
    """How many of a run's first games to pick from."""
    return min(DEALS * record.job.schedule().games_per_deal, SEATS // record.settings.players)


def telling_games(record: Record, opening: Results, ranked: list[int]) -> list[Pick]:
    """A few, which follow from the first games and the entrants' order alone."""
    job, picks = record.job, []
    if fault := record.stopped_by:
        picks.append(Pick("The game that stopped the run", (fault.game,), fault.entrant))
    if record.comparison:
        return picks + [
            Pick(f"Deal {each['deal']}", (each["game"], each["game"] + 1))
            for each in record.comparison["examples"]
        ]
    if len(opening):
        picks += _picks(record, by_side(opening, job.settings.size.sides), ranked)
    return picks[: min(max(record.games_played // GAMES_A_PICK, 1), MOST)]


def _picks(record: Record, sides: Results, ranked: list[int]) -> list[Pick]:
    """The first fault, the leader at its best and worst, and the user's next bot or the last."""
    job, picks = record.job, []
    forfeited = flagged(sides, FORFEITED)
    for game, side in np.argwhere(forfeited)[:1].tolist():
        picks.append(Pick("The first fault", (game,), int(sides["entrant"][game, side])))
    merits = sides["score"].astype(np.int64) * (-1 if job.settings.size.lowest_wins else 1)
    second, first = np.sort(merits)[:, -2:].T[:, :, None]
    leads = merits - np.where(merits == first, second, first)  # Over the best of the others.
    others = [n for n in ranked[1:] if not job.entrants[n].ours][:1] or ranked[1:][-1:]
    wanted = [(ranked[0], 1), (ranked[0], -1), *((n, -1) for n in others)] if ranked else []
    for entrant, sign in wanted:
        fair: Any = (sides["entrant"] == entrant) & ~forfeited.any(axis=1, keepdims=True)
        widths = np.where(fair, leads * sign, 0).max(axis=1)
        widths[[pick.games[0] for pick in picks]] = 0
        if widths.max() > 0:
            title = f"{'A wide win' if sign > 0 else 'A heavy loss'} for {job.labels[entrant]}"
            picks.append(Pick(title, (int(widths.argmax()),), entrant))
    return picks
