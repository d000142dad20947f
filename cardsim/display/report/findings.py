"""What a run found, in plain words."""

from typing import Any

import pandas as pd

from cardsim.display.verdict import sentence
from cardsim.runs.store.record import Record


def headline(record: Record, summary: pd.DataFrame, head_to_head: pd.DataFrame) -> str:
    """Who won, and whether that is clear."""
    if record.comparison:
        return sentence(record)
    played: list[Any] = list(summary[summary["games"] > 0].itertuples())
    if not played:
        return "No games have been played."
    best, *others = played
    lead = f"{best.strategy} wins {best.win_rate:.1%} of its games"
    if not others:
        return f"{lead}."
    own = head_to_head[head_to_head["strategy"] == best.strategy]
    beaten = set(own["opponent"][own["verdict"] == "better"])
    rivals = [each.strategy for each in others if each.strategy not in beaten]
    if not rivals:
        rest = others[0].strategy if len(others) == 1 else "every other strategy"
        return f"{lead}, and is clearly better than {rest}."
    return f"{lead}, but this run does not show that it is better than {rivals[0]}."


def seat_advantage(seats: pd.DataFrame) -> str:
    """What it is worth to go first."""
    first, even = seats.iloc[0], 1 / len(seats)
    side = "more than" if first["ci_low"] > even else "less than"
    if first["ci_low"] <= even <= first["ci_high"]:
        side = "which this run cannot tell from"
    return f"The first player wins {first['win_rate']:.1%}, {side} an even share of {even:.1%}."
