"""What a search says when it ends."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from cardsim.bots.select.labels import typed_parameters
from cardsim.display.wording import wording
from cardsim.runs.settings import Settings
from cardsim.runs.store.record import Record
from cardsim.tuning.search import Trial
from cardsim.tuning.space import Range, Setting, Space

if TYPE_CHECKING:
    from rich.console import Console

TUNED, DEFAULTS = "tuned", "defaults"


class Gain(NamedTuple):
    """The winner's figure minus that of the defaults, with its 95% interval."""

    verdict: str  # better, worse or unclear
    difference: float
    ci_low: float
    ci_high: float


def gain_in(head_to_head: pd.DataFrame) -> Gain | None:
    """The gain in a final run, if the defaults played in it."""
    rows = head_to_head.loc[head_to_head["strategy"] == TUNED, list(Gain._fields)]
    return Gain(*rows.to_numpy(object)[0]) if len(rows) else None


def sentence(settings: Settings, gain: Gain | None, space: Space, best: Setting) -> str:
    """Whether tuning has helped."""
    if gain is None:
        if best == space.defaults:
            return "No setting beat the bot's defaults."
        cause = f"{space.required[0]} has none" if space.required else "they failed"
        return f"The defaults are not measured, since {cause}."
    words = wording(settings)
    claim = {
        "better": "The tuned bot is better than its defaults",
        "worse": "The tuned bot is worse than its defaults, so keep those",
        "unclear": "It is unclear whether the tuned bot is better than its defaults",
    }[gain.verdict]
    return f"{claim}: its {words.noun} differs by {words.difference(*gain[1:])}."


def show_search(
    record: Record,
    summary: pd.DataFrame,
    trials: list[Trial],
    space: Space,
    best: Setting,
    console: Console,
) -> None:
    """Prints what was tried, and the final run's figures."""
    settings, words = record.settings, wording(record.settings)
    counts = Counter(each.status for each in trials)
    fates = {"finished": "played in full", "dropped": "dropped early", "failed": "failed"}
    told = ", ".join(f"{counts[s]:,} {fate}" for s, fate in fates.items() if counts[s])  # type: ignore[index]
    whole = ", which is every setting" * (len(trials) >= space.size)
    console.print(
        f"{settings.table}, against {', '.join(record.against) or 'default'}", style="bold"
    )
    console.print(f"{len(trials):,} trial{'s' * (len(trials) != 1)}{whole}: {told}.")
    for first in [each for each in trials if each.status == "failed"][:1]:
        console.print(f"With {_values(first.setting)} it {first.cause}")
    order = " Lower is better." * words.lower_is_better
    console.print(f"\nThe {words.noun} in {settings.games:,} games on fresh deals:{order}\n")
    settings_of = {TUNED: best, DEFAULTS: space.defaults}
    for label in (label for label in settings_of if label in set(summary["strategy"])):
        row = summary[summary["strategy"] == label].iloc[0]
        mean, low, high = map(words.figure, words.figures(row))
        interval = f"(95% interval {low} to {high})"
        faults = f"  with {row['faults']:,} games forfeited" * bool(row["faults"])
        line = f"  {label:9}{mean:>8}  {interval}  {_values(settings_of[label])}{faults}"
        console.print(line.rstrip())
    console.print()


def edges(space: Space, best: Setting) -> list[str]:
    """The parameters whose best value is at an end of a range, where better may lie beyond."""

    def at_an_end(axis: Range, value: float) -> bool:
        low, high = float(axis.low), float(axis.high)
        slack = 0 if axis.step else 0.01 * (value if axis.log else high - low)
        return axis.size > 2 and min(value - low, high - value) <= slack

    return [
        name
        for name, axis in space.axes.items()
        if isinstance(axis, Range) and at_an_end(axis, float(best[name] or 0))
    ]


def _values(setting: Setting) -> str:
    return typed_parameters(setting)[1:]
