"""What a game knows about playing it well, in the form that search needs."""

from collections.abc import Callable
from functools import cache
from typing import Any, Final

from mypy_extensions import i64

from cardsim.core.holding import Holding
from cardsim.core.position import Position
from cardsim.core.rng import Rng

USUAL_BUDGET: Final = 1200
Searcher = Callable[[Any], Any]  # From a view to a move, by a search that knows no tactics.


class Tactics:
    """Advice for one decision, made from the view of the seat to move."""

    def odds(self, holding: Holding) -> list[list[float]]:
        """For each place in a hidden hand, how well each card there would explain the play."""
        raise NotImplementedError

    def candidates(self, position: Position) -> dict[int, int]:
        """The moves worth searching, each with a first guess at its value relative to the rest."""
        raise NotImplementedError

    def budget(self) -> int:
        """How many rollouts a decision gets, if the caller leaves that to the game."""
        return USUAL_BUDGET

    def finish(self, position: Position, move: i64, rng: Rng) -> None:
        """Makes the move, and plays on with skill until the position is over."""
        raise NotImplementedError

    def chance(self, position: Position, move: i64, rng: Rng) -> i64:
        """Makes the move, plays on with skill, and returns the mover's share of WIN."""
        raise NotImplementedError

    def value(self, position: Position, move: i64, rng: Rng) -> i64:
        """`chance`, or a stand-in for it that ranks moves with less noise."""
        return self.chance(position, move, rng)


@cache
def learned(package: str) -> Any:
    """The contents of a game's weights.json, which benchmarks/train.py writes."""
    import json
    from importlib.resources import files

    return json.loads(files(package).joinpath("weights.json").read_text(encoding="utf-8"))
