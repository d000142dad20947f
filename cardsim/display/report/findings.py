"""What a run found, in plain words."""

from typing import Any

import pandas as pd

from cardsim.analysis.claims import Claims
from cardsim.display.verdict import sentence
from cardsim.runs.store.record import Record


def headline(record: Record, claims: Claims) -> str:
    """Who won, and whether that is clear."""
    if record.comparison:
        return sentence(record)
    played: list[Any] = list(claims.summary[claims.summary["games"] > 0].itertuples())
    if not played:
        return "No games have been played."
    best, *others = played
    lead = f"{best.strategy} wins {best.win_rate:.1%} of its games"
    if not others:
        return f"{lead}."
    second = others[0].strategy
    if best.strategy in claims.close:
        lead += f", but this run does not show that it wins more often than {second}."
    elif claims.clear_winner and len(others) > 1:
        lead += ", clearly more than every other strategy."
    else:
        lead += f", clearly more than {second}."
    stronger = claims.upsets["strategy"][claims.upsets["opponent"] == best.strategy]
    return lead if stronger.empty else f"{lead} Head to head, {stronger.iloc[0]} clearly beats it."


def seat_advantage(seats: pd.DataFrame) -> str:
    """What it is worth to go first."""
    first, even = seats.iloc[0], 1 / len(seats)
    side = "more than" if first["ci_low"] > even else "less than"
    if first["ci_low"] <= even <= first["ci_high"]:
        side = "which this run cannot tell from"
    return f"The first player wins {first['win_rate']:.1%}, {side} an even share of {even:.1%}."
