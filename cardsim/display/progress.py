"""The progress bar."""

import sys
from functools import cache
from typing import Any, Self

from cardsim.about import COMPILED, WHY_SLOW
from cardsim.display.output import for_own_codes, log


@cache
def warn_if_slow() -> None:
    """Every long job has a Progress, and the first says so if the engine is not compiled."""
    if not COMPILED:
        log.warning(WHY_SLOW)


class Progress:
    """A tqdm bar on standard error. By default it is shown only on a terminal."""

    def __init__(self, done: int, total: int, show: bool | None, counts_games: bool = True) -> None:
        warn_if_slow()
        self._bar: Any = None
        if show or (show is None and sys.stderr is not None and sys.stderr.isatty()):
            from tqdm import tqdm

            self._bar = tqdm(
                file=for_own_codes(sys.stderr),
                total=total,
                initial=done,
                unit=" games",
                unit_scale=total >= 1000,
                leave=False,
                dynamic_ncols=True,
                miniters=1,
                bar_format=None if counts_games else "{l_bar}{bar}| {elapsed}<{remaining}",
            )

    def reach(self, games: int) -> None:
        """Shows how many games are finished."""
        if self._bar is not None:
            self._bar.update(games - self._bar.n)

    def show_interval(self, figures: str) -> None:
        """Shows a comparison's interval in place of the bar, since its end is not known."""
        if self._bar is not None:
            self._bar.bar_format = "{n_fmt} games in {elapsed}: {desc}"
            self._bar.set_description_str(f"A minus B is {figures}")

    def describe(self, text: str) -> None:
        """Shows a few words before the bar."""
        if self._bar is not None:
            self._bar.set_description(text, refresh=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
