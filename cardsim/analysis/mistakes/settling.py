"""What it would take to prove a weakness that a sample only hints at."""

from math import ceil

from cardsim.analysis.mistakes.findings import Findings, Unproved
from cardsim.analysis.mistakes.regrets import SMALLEST_LOSS
from cardsim.analysis.mistakes.sample import games_wanted, sittings
from cardsim.runs.store.record import Record

_SECONDS = (1, 2, 5, 10, 20, 30, 60, 100, 200, 300, 600, 1000, 2000, 3600)
_MARGINS = 1.6  # A cost of this many 95% margins is found clear about four times in five.
_MUCH = 0.1  # Of the span. A sample that could hide so much has shown nothing.


def unproved(findings: Findings, record: Record, entrant: int) -> Unproved | None:
    """The likeliest weakness, if none is clear and the sample is too small to rule one out."""
    if not findings.situations or findings.blind == findings.judged:
        return None
    worst, least = findings.situations[0], SMALLEST_LOSS * findings.span
    cost, low, high, is_clear = worst.cost
    if is_clear or low is None or high is None:
        return None
    if cost < least and (findings.total.high or 0) <= _MUCH * findings.span:
        return None
    growth = max((_MARGINS * (high - low) / 2 / max(cost, least)) ** 2, 2)
    deals = ceil(growth * findings.deals)
    for seconds in _SECONDS:
        if seconds >= growth * findings.seconds and games_wanted(record, entrant, seconds) >= deals:
            at_hand = len({each.deal for each in sittings(record, entrant, deals, findings.seed)})
            games = 100 * ceil(record.games_played * deals / at_hand / 100)
            return Unproved(worst.name, seconds, games if at_hand < deals else None)
    return Unproved(worst.name, None, None)
