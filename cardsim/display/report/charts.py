"""The report's five charts."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter

from cardsim.analysis.survey import Survey
from cardsim.display.report.chart import (
    BLUE,
    FAINT,
    FONT_SIZE,
    GREY,
    INK,
    PALE_BLUE,
    Chart,
    blank,
    caption,
)
from cardsim.display.report.defaults import default_style
from cardsim.display.wording import Wording, wording
from cardsim.runs.store.record import Record

# How many of the best entrants a chart has room for.
MOST_BARS = 12
MOST_LINES = 8
MOST_NAMED = 8  # A larger heat map has no names or numbers.

_MOST_STEPS = 110  # In a histogram.
_ROW = 0.44  # Inches.
_LINE_COLOURS = [BLUE, "#e08214", "#1b9e77", "#c51b7d", "#56b4e9", "#7b5ea7", "#8c6d31", GREY]


def charts(record: Record, survey: Survey) -> dict[str, Chart]:
    """Each chart that has something to show, by name."""
    summary, head_to_head = survey.claims.summary, survey.claims.head_to_head
    played, settings = summary[summary["games"] > 0], record.job.settings
    if played.empty:
        return {}
    words = wording(settings)
    even = words.even(survey.claims.seats)
    with default_style():
        drawn = {"ranking": _ranking(played.head(MOST_BARS), even, words)}
        if not head_to_head.empty:
            drawn["head_to_head"] = _heat_map(played, head_to_head, words)
        drawn["scores"] = _scores(played.head(MOST_LINES), survey.scores, words.score_name)
        drawn["seats"] = _seats(survey.claims.seats, even, words)
        if len(survey.trend) > 1:
            drawn["trend"] = _trend(played.head(MOST_LINES), survey.trend, words)
    return drawn


def _ranking(best: pd.DataFrame, even: float, words: Wording) -> Chart:
    chart, axes = blank(0.6 + _ROW * len(best), f"{words.noun}, with its 95% interval")
    rows, (means, lows, highs) = np.arange(len(best)), words.figures(best)
    axes.barh(rows + 0.68, means, 0.36, color=PALE_BLUE)
    axes.hlines(rows + 0.68, lows, highs, color=INK, linewidth=1.8)
    axes.vlines(np.full(len(best), even), rows + 0.44, rows + 0.92, GREY, ":", linewidth=1.2)
    left = min(lows.min(), even, 0)
    width = max(highs.max(), even, 0) - left
    for row, mean, high in zip(rows, means, highs, strict=True):
        end = max(high, 0)
        # The figure steps over the line of the even share where it would cover it.
        start = even if 0 < even - end < 0.17 * width else end
        axes.annotate(
            words.figure(mean),
            (start, row + 0.7),
            (4, 0),
            textcoords="offset points",
            va="center",
            size=FONT_SIZE,
            color=INK,
            weight="bold",
        )
    axes.set_xlim(left, right := left + 1.2 * (width or 1))
    ticks = MaxNLocator(6, steps=[1, 2, 5]).tick_values(left, right)
    axes.set_xticks([x for x in ticks if left <= x <= (min(1, right) if words.is_rate else right)])
    if words.is_rate:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _name_rows(axes, best, 0.4)
    return chart


def _heat_map(played: pd.DataFrame, head_to_head: pd.DataFrame, words: Wording) -> Chart:
    size, order = len(played), pd.Index(played["strategy"])
    cells = tuple(order.get_indexer(pd.Index(head_to_head[n])) for n in ("strategy", "opponent"))
    lead, clear = np.full((size, size), np.nan), np.zeros((size, size), bool)
    lead[cells], clear[cells] = (
        words.factor * head_to_head["difference"],
        head_to_head["verdict"] != "unclear",
    )
    # A few wild differences from pairs that hardly met would wash out the rest.
    limit = max(float(np.nanquantile(abs(lead), 0.98)), words.factor / 100)
    named = size <= MOST_NAMED
    chart, axes = blank(1.3 + 0.4 * size if named else 4.8, "opponent, by rank")
    shade = words.sign * np.where(clear, lead, lead / 3)
    image = axes.imshow(shade, "RdBu", vmin=-1.2 * limit, vmax=1.2 * limit, aspect="auto")
    axes.spines["bottom"].set_visible(False)
    ranks = played["rank"].to_numpy()
    if named:
        axes.set_xticks(range(size), ranks)
        names = [caption(*each, longest=16) for each in zip(ranks, order, strict=True)]
        axes.set_yticks(range(size), names, color=INK)
        decimals = int(limit < 10 or size < 7) if words.is_rate else (limit < 3) + (limit < 30)
        for row, column in zip(*cells, strict=True):
            axes.text(
                column,
                row,
                f"{lead[row, column]:+.{decimals}f}{'~' * (not clear[row, column])}",
                ha="center",
                va="center",
                size=FONT_SIZE - (size > 4),
                color="white" if abs(shade[row, column]) > 0.7 * limit else INK,
            )
        return chart
    places = np.unique(np.linspace(0, size - 1, 6).round().astype(int))
    axes.set_xticks(places, ranks[places])
    axes.set_yticks(places, ranks[places])
    axes.set_ylabel("strategy, by rank", color=GREY, size=FONT_SIZE)
    key = chart.colorbar(image, location="top", aspect=35, format="{x:g}")
    key.set_label(
        f"a clear lead, in {'points of ' * words.is_rate}{words.noun}", color=GREY, size=FONT_SIZE
    )
    key.ax.tick_params(length=0, labelsize=FONT_SIZE, labelcolor=GREY)
    key.ax.set_frame_on(False)
    return chart


def _scores(best: pd.DataFrame, scores: pd.DataFrame, score_name: str) -> Chart:
    chart, axes = blank(0.6 + 1.4 * _ROW * len(best), score_name)
    edges, counts = _bins(scores[best["strategy"]])
    often = counts / scores[best["strategy"]].sum().to_numpy()[:, None]
    heights = 0.6 * often / often.max()
    for row, (height, mean) in enumerate(zip(heights, best["mean_score"], strict=True)):
        floor = row + 0.96
        axes.stairs(floor - height, edges, baseline=floor, fill=True, color=PALE_BLUE)
        axes.vlines(mean, floor - 0.6, floor, color=INK, linewidth=1.4)
    axes.set_xlim(edges[0], edges[-1])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5], min_n_ticks=1))
    _name_rows(axes, best, 0.28)
    return chart


def _bins(scores: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The edges of a histogram's steps, and each strategy's counts. Rare extremes are left out."""
    often = scores / scores.sum()
    common = (often.cumsum().max(axis=1) >= 0.001) & (often[::-1].cumsum().max(axis=1) >= 0.001)
    width = int(scores.index[1] - scores.index[0]) if len(scores) > 1 else 1
    first, last = scores.index[common][[0, -1]]
    # Many games score in tens, and steps of another width would make false peaks.
    widths = (width * step * 10**power for power in range(10) for step in (1, 2, 5))
    width = next(each for each in widths if (last - first) // each < _MOST_STEPS)
    steps = np.arange(first // width, last // width + 2)
    counts = scores.groupby(scores.index // width).sum().loc[steps[:-1]]
    return steps * width - 0.5, counts.to_numpy().T


def _seats(seats: pd.DataFrame, even: float, words: Wording) -> Chart:
    chart, axes = blank(2.7, f"{'sides' if words.partners else 'seats'} after the first player")
    means, lows, highs = words.figures(seats)
    axes.axhline(even, color=GREY, linestyle=":", linewidth=1.2)
    axes.vlines(seats["position"], lows, highs, color=INK, linewidth=1.8)
    axes.plot(seats["position"], means, "o", color=BLUE, markersize=7)
    axes.set_xlim(-0.5, len(seats) - 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _measure_scale(axes, words)
    return chart


def _trend(best: pd.DataFrame, trend: pd.DataFrame, words: Wording) -> Chart:
    chart, axes = blank(2.7 + 0.2 * len(best), "games played in the run")
    # The first few deals swing so far that they would flatten the rest.
    shown = trend.loc[min(20 * len(trend.columns), trend.index[-1] // 10) :]
    for rank, label, colour in zip(best["rank"], best["strategy"], _LINE_COLOURS, strict=False):
        line: dict[str, Any] = {"marker": "o", "markevery": [-1], "markersize": 4, "linewidth": 1.5}
        axes.plot(shown[label], color=colour, label=caption(rank, label, 48), **line)
    axes.set_xscale("log")
    wide = shown.index[-1] > 100 * shown.index[0]
    axes.xaxis.set_major_locator(
        LogLocator(subs=[1] if wide else [1, 3], numticks=6 if wide else 9)
    )
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _measure_scale(axes, words)
    chart.legend(
        loc="outside lower left",
        frameon=False,
        fontsize=FONT_SIZE,
        handlelength=1,
        labelspacing=0.3,
    )
    return chart


def _name_rows(axes: Axes, best: pd.DataFrame, depth: float) -> None:
    """Writes each name above its row, where a long one has the whole width."""
    axes.set_ylim(len(best) + 0.05, 0)
    axes.set_yticks([])
    for row, (rank, label) in enumerate(zip(best["rank"], best["strategy"], strict=True)):
        axes.text(
            0,
            row + depth,
            caption(rank, label),
            transform=axes.get_yaxis_transform(),
            size=FONT_SIZE,
            color=INK,
            in_layout=False,
        )


def _measure_scale(axes: Axes, words: Wording) -> None:
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
    unit = "%" * words.is_rate
    axes.yaxis.set_major_formatter(lambda y, _: f"{round(words.factor * y, 6):g}{unit}")
    axes.set_ylabel(words.noun, color=GREY, size=FONT_SIZE)
    axes.grid(axis="y", color=FAINT)
