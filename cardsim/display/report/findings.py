"""What a run found, in plain words."""

from typing import Any

import pandas as pd

from cardsim.analysis.claims import Claims
from cardsim.display.verdict import sentence
from cardsim.display.wording import Wording, wording
from cardsim.runs.store.record import Record


def headline(record: Record, claims: Claims) -> str:
    """Who won, and whether that is clear."""
    if record.comparison:
        return sentence(record)
    played: list[Any] = list(claims.summary[claims.summary["games"] > 0].itertuples())
    if not played:
        return "No games have been played."
    best, *others = played
    words = wording(record.settings)
    lead = f"{best.strategy} {words.achievement(words.figures(best)[0])}"
    lead += " of its games" * words.is_rate
    more, outdoes = ("more", "wins more often") if words.is_rate else ("better", "does better")
    if not others:
        return f"{lead}."
    second = others[0].strategy
    if best.strategy in claims.close:
        lead += f", but this run does not show that it {outdoes} than {second}."
    elif claims.clear_winner and len(others) > 1:
        lead += f", clearly {more} than every other strategy."
    else:
        lead += f", clearly {more} than {second}."
    stronger = claims.upsets["strategy"][claims.upsets["opponent"] == best.strategy]
    return lead if stronger.empty else f"{lead} Head to head, {stronger.iloc[0]} clearly beats it."


def seat_advantage(seats: pd.DataFrame, words: Wording) -> str:
    """What it is worth to go first."""
    (mean, low, high), even = words.figures(seats.iloc[0]), words.even(seats)
    side = "more than" if low > even else "less than"
    if low <= even <= high:
        side = "which this run cannot tell from"
    who = "The first player's side" if words.partners else "The first player"
    usual = "an even share of" if words.is_rate else "the average of"
    return f"{who} {words.achievement(mean)}, {side} {usual} {words.figure(even)}."
