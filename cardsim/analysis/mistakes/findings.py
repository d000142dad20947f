"""What `explain` finds, as plain data."""

from typing import NamedTuple

from cardsim.analysis.mistakes.regrets import Regret
from cardsim.analysis.mistakes.yardstick import Stake


class Cost(NamedTuple):
    """What better moves would gain in an average game, with a 95% interval if there is one."""

    cost: float
    low: float | None
    high: float | None
    clear: bool  # Whether it is above nothing, allowing for how many such costs were looked at.


class Situation(NamedTuple):
    """A kind of decision, and the ways in which the bot goes wrong there, worst first."""

    name: str
    decisions: float  # In an average game.
    cost: Cost
    mistakes: dict[str, Cost]


class Example(NamedTuple):
    """One costly move."""

    game: int
    regret: Regret
    command: str  # It replays the game, and reviews that seat.
    analysis: str  # The command that rates every move of that decision.


class Faults(NamedTuple):
    """In how many games the bot broke a rule, raised, hung or crashed, and the first of them."""

    games: int
    cause: str
    command: str


class Unproved(NamedTuple):
    """The likeliest weakness where the sample is too small, and what should settle it."""

    situation: str
    seconds: int | None  # None if the most that is allowed would not.
    games: int | None  # In a new run, if this one has too few deals.


class Findings(NamedTuple):
    """Where one bot's points or wins go. Costs are shares of a win, or else points."""

    strategy: str
    seed: int
    seconds: float
    stake: Stake
    span: float  # From a bad end of a deal to a good one.
    score_name: str
    skilled: bool  # Whether search assumed skilled play after each move, or else random.
    games: int
    deals: int
    judged: int  # Decisions.
    blind: int  # Those of them at which search could not guess the hidden cards.
    total: Cost
    situations: list[Situation]  # The clear ones first, and then the worst.
    examples: list[Example]
    forfeits: Faults | None  # In the sample.
    stopped: Faults | None  # Its fault that stopped the run.
    retired_at: int | None  # The game from which it forfeited every one. None was sampled.
    differing: int  # Games that did not go as they did in the run, or that could not be played.
    unproved: Unproved | None = None
