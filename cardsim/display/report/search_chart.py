"""The chart of a search."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardsim.display.report.chart import (
    BLUE,
    FAINT,
    FONT_SIZE,
    GREY,
    INK,
    PALE_BLUE,
    Chart,
    literal,
    quiet,
)
from cardsim.display.report.defaults import default_style
from cardsim.display.wording import Wording, wording
from cardsim.runs.settings import Settings
from cardsim.tuning.search import Trial, best_of
from cardsim.tuning.space import Choices, Range, Space

MOST_PARAMETERS = 16
_ABREAST = 3
_ORANGE, _RED = "#e08214", "#b2182b"


def search_chart(
    trials: list[Trial], space: Space, summary: pd.DataFrame, settings: Settings
) -> Chart:
    """A panel for the trials in order, one for each parameter, and one for the fresh deals."""
    words, shown = wording(settings), list(space.axes.items())[:MOST_PARAMETERS]
    count = len(shown) + 2
    columns = 2 if count == 4 else _ABREAST
    rows = -(-count // columns)
    with default_style():
        chart = Chart(figsize=(3.5 * columns, 2.9 * rows + 0.4), layout="constrained")
        first = chart.add_subplot(rows, columns, 1)
        panels = [
            first,
            *(chart.add_subplot(rows, columns, n, sharey=first) for n in range(2, count)),
        ]
        _scatter(quiet(first, "trial"), range(len(trials)), trials, words)
        first.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        for axes, (name, axis) in zip(panels[1:], shown, strict=True):
            values = [each.setting[name] for each in trials]
            _scatter(quiet(axes, literal(name)), _placed(axes, axis, values), trials, words)
        last = chart.add_subplot(rows, columns, count)
        _final(quiet(last, "on fresh deals, with 95% intervals"), summary, words)
        for number, axes in enumerate([*panels, last]):
            axes.grid(axis="y", color=FAINT)
            if words.is_rate:
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            if number % columns == 0:
                better = ", lower is better" * words.lower_is_better
                axes.set_ylabel(words.noun + better, color=GREY, size=FONT_SIZE)
        key = first.get_legend_handles_labels()
        chart.legend(*key, loc="outside upper center", ncols=4, frameon=False, fontsize=FONT_SIZE)
    return chart


def _placed(axes: Axes, axis: Range | Choices, values: list[Any]) -> list[float]:
    """Sets up a parameter's axis, and returns where its values lie on it."""
    if isinstance(axis, Choices):
        names = [literal(str(each)[:20]) for each in axis.values]
        crowded = sum(map(len, names)) > 30
        axes.set_xticks(
            range(len(names)), names, rotation=35 * crowded, ha=("center", "right")[crowded]
        )
        axes.set_xlim(-0.5, len(names) - 0.5)
        spread = np.arange(len(values)) * 0.618 % 1 * 0.4 - 0.2  # So that they do not overlap.
        return [axis.values.index(each) + n for each, n in zip(values, spread, strict=True)]
    if axis.log:
        axes.set_xscale("log")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=axis.whole, steps=[1, 2, 5]))
    return values


def _scatter(axes: Axes, places: Sequence[float], trials: list[Trial], words: Wording) -> None:
    best = best_of(trials, words.sign)
    kinds = ["winner" if each is best else each.status for each in trials]
    dot: dict[str, Any] = {"marker": "o", "ms": 4.5}
    styles: dict[str, dict[str, Any]] = {
        "dropped": {"label": "dropped early", "color": PALE_BLUE},
        "finished": {"label": "played in full", "color": BLUE},
        "winner": {"label": "winner", "color": _ORANGE, "marker": "*", "ms": 14, "mec": "white"},
        # These have no figure, and stand on the axis.
        "failed": {"label": "failed", "color": _RED, "marker": "x", "clip_on": False}
        | {"transform": axes.get_xaxis_transform()},
    }
    for kind, style in styles.items():
        if rows := [row for row, each in enumerate(kinds) if each == kind]:
            x, y = [places[row] for row in rows], [trials[row].value or 0.0 for row in rows]
            axes.plot(x, y, linestyle="", **(dot | style))


def _final(axes: Axes, summary: pd.DataFrame, words: Wording) -> None:
    rows = summary.sort_values("strategy")  # The defaults come first.
    for place, (mean, low, high) in enumerate(zip(*words.figures(rows), strict=True)):
        colour = _ORANGE if place == len(rows) - 1 else GREY
        axes.plot([place, place], [low, high], color=colour, linewidth=2)
        axes.plot(place, mean, "o", color=colour)
        text: dict[str, Any] = {"va": "center", "size": FONT_SIZE, "color": INK, "weight": "bold"}
        axes.annotate(words.figure(mean), (place, mean), (8, 0), textcoords="offset points", **text)
    axes.set_xticks(range(len(rows)), rows["strategy"])
    axes.set_xlim(-0.6, len(rows) - 0.2)
    axes.margins(y=0.2)
