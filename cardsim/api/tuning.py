"""The Tuning that `cardsim.tune` returns."""

import html
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from cardsim.api.load import Run
from cardsim.bots.python.classes import Entry
from cardsim.display.tuning import Gain, gain_in, sentence
from cardsim.tuning.journal import Journal, table_of
from cardsim.tuning.search import Trial
from cardsim.tuning.space import Space

if TYPE_CHECKING:
    from cardsim.display.report.chart import Chart


class Tuning:
    """A finished search.

    `strategy` is the winner, ready to enter: text, or an Entry if a class was tuned. `parameters`
    are its values for what was searched. `run` is its games on fresh deals, where it is `tuned`.
    """

    def __init__(
        self,
        strategy: str | Entry,
        best: Trial,
        space: Space,
        journal: Journal,
        run: Run,
        command: str | None,
    ) -> None:
        self.strategy, self.parameters = strategy, best.setting
        self.run, self.command = run, command
        self.seed, self.folder = journal.notes.seed, journal.shown
        self.space, self.history = space, journal.notes.trials

    @property
    def summary(self) -> pd.DataFrame:
        """The winner's row and that of the bot's defaults, from the fresh deals."""
        return self.run.summary

    @property
    def gain(self) -> Gain | None:
        """The winner's figure less that of the defaults. None if they are one, or cannot play."""
        return gain_in(self.run.head_to_head)

    @property
    def verdict(self) -> str:
        """A sentence on whether tuning has helped."""
        return sentence(self.run.record.settings, self.gain, self.space, self.parameters)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial, as in trials.csv. The best of its figures are flattered by luck."""
        return pd.DataFrame(table_of(self.history, self.space, self.run.record.settings))

    @cached_property
    def chart(self) -> Chart:
        """The trials in order and by each parameter, and the winner on fresh deals."""
        from cardsim.display.report.search_chart import search_chart

        return search_chart(self.history, self.space, self.summary, self.run.record.settings)

    def __repr__(self) -> str:
        return f"<Tuning {self.strategy}. {self.verdict}>"

    def _repr_html_(self) -> str:
        strategy, finding = html.escape(str(self.strategy)), html.escape(self.verdict)
        return f"<p><code>{strategy}</code></p><p>{finding}</p>"
