"""How the terminal and the report speak of a run's measure."""

from typing import Any

from cardsim.analysis.columns import COLUMNS
from cardsim.runs.settings import Settings


class Wording:
    """The words for win rates."""

    is_rate = True
    factor = 100  # Differences are shown in percentage points.

    def __init__(self, settings: Settings) -> None:
        self._size = size = settings.size
        self._measure = settings.measure
        self.score_name = settings.score_name
        self.has_known_limits = settings.own_game is None  # On its scores.
        self.noun = COLUMNS[self._measure][0].replace("_", " ")
        self.partners = size.team > 1
        self.lower_is_better = size.lowest_wins and not self.is_rate
        self.sign = -1 if self.lower_is_better else 1
        self.beyond = "below" if self.lower_is_better else "above"

    @property
    def key(self) -> str:
        """A sentence that helps to read a ranking."""
        return f"An even share is {1 / self._size.sides:.1%}."

    def figures(self, rows: Any) -> tuple[Any, ...]:
        """The measure and the two ends of its interval, from a table or from one of its rows."""
        return tuple(getattr(rows, name) for name in COLUMNS[self._measure])

    def even(self, seats: Any) -> float:
        """What each of several equal bots would get."""
        return 1 / len(seats)

    def figure(self, value: float) -> str:
        """One bot's figure."""
        return f"{value:.1%}"

    def achievement(self, value: float) -> str:
        """What a bot with that figure does."""
        return f"wins {self.figure(value)}"

    def amount(self, gap: float, form: str = ".1f") -> str:
        """The size of a gap."""
        return f"{100 * gap:{form}} points"

    def difference(self, gap: float, low: float, high: float) -> str:
        """A signed gap and its interval."""
        return f"{100 * gap:+.2f} points (95% interval {100 * low:+.2f} to {100 * high:+.2f})"

    def lead(self, total: float, games: int) -> str:
        """What the better of two bots did on one deal."""
        return f"won {round(total, 2):g} more of its {games} games"


class _ScoreWording(Wording):
    """The words for mean scores and mean margins."""

    is_rate = False
    factor = 1

    @property
    def key(self) -> str:
        rivals = "the other side" if self._size.sides == 2 else "the average of the other sides"
        what = f"{self.noun} over {rivals}" if self.partners else self.noun
        order = "Lower" if self.lower_is_better else "Higher"
        return f"Ranked by {what}, in {self.score_name}. {order} is better."

    def even(self, seats: Any) -> float:
        return float(self.figures(seats)[0].mean())

    def figure(self, value: float) -> str:
        return f"{value:{'+' * self.partners}z,.2f}"

    def achievement(self, value: float) -> str:
        return f"has a {self.noun} of {self.figure(value)}"

    def amount(self, gap: float, form: str = ",.2f") -> str:
        return f"{gap:{form}} {self.score_name}"

    def difference(self, gap: float, low: float, high: float) -> str:
        form = "+,.3f" if high - low < 10 else "+,.1f"
        return f"{self.amount(gap, form)} (95% interval {low:{form}} to {high:{form}})"

    def lead(self, total: float, games: int) -> str:
        return f"did better by {self.amount(round(total, 2), 'g')} over its {games} games"


def wording(settings: Settings) -> Wording:
    """The words for a run."""
    return (Wording if settings.by == "wins" else _ScoreWording)(settings)
