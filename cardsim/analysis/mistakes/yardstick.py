"""What the moves of a run are valued in, and how much work it is to value them."""

from statistics import fmean
from typing import Literal, NamedTuple

from cardsim.core.game import Game, Size
from cardsim.core.moves import LISTED
from cardsim.core.position import WIN, Position
from cardsim.core.rng import Rng, Streams

# A side's share of the win, its own score, or its lead over the average of the other sides.
type Stake = Literal["wins", "score", "lead"]

# Work is counted, and never timed, so that a seed gives the same answer everywhere. Its unit is
# about a microsecond of the compiled engine.
SECOND = 1_000_000
STEP = 6  # One move in a game's own Python, as a rule.
_CHEAPEST_STEP = 3  # In the example games a move costs about one for each card in the hand.
_PROBES = 6


class Prices(NamedTuple):
    """The work of search at an average decision."""

    sampler: float
    deal: float
    rollout: float
    fewest_deals: int  # With fewer, search finds too little. It is lower where they are dear.


class Yardstick(NamedTuple):
    """How to value a finished game for one seat."""

    stake: Stake
    size: Size
    span: float  # From a bad end to a good one, in the stake's units.
    prices: Prices

    def value(self, end: Position, seat: int) -> int:
        """What the game was worth, in parts of `unit`. More is better."""
        if self.stake == "wins":
            return end._win_share(seat, end.winner_mask(0))
        if self.stake == "score":
            return end._merit(seat)
        return end._merit(seat) * end.players - sum(map(end._merit, range(end.players)))

    @property
    def unit(self) -> int:
        """The value of a win, or of a point."""
        return {"wins": WIN, "score": 1, "lead": self.size.players - self.size.team}[self.stake]

    def as_scored(self, worth: float) -> float:
        """A worth as the score sheet has it, where less may be better."""
        return -worth if self.stake == "score" and self.size.lowest_wins else worth


def yardstick(game: Game, size: Size, by: str) -> Yardstick:
    """The one for a run that ranks by wins or by score. It plays a few deals of its own."""
    luck = Streams(0, "yardstick")
    starts = [game.deal(size, luck.stream(number)) for number in range(_PROBES)]
    ends = [_first_deal(start, luck.stream(number, 1)) for number, start in enumerate(starts)]
    stake: Stake = "lead"  # Search sees only one deal of a match, which seldom settles it.
    if by == "wins" and starts[0].deal_number() is None:
        stake = "wins"
    elif by == "score" and size.team == 1:
        stake = "score"
    scores = [score for end, _ in ends for score in end.scores]
    span = 1 if stake == "wins" else 2 * size.spread or max(max(scores) - min(scores), 1)
    if any(start.kind == LISTED for start in starts):
        held = [cards for _, hands in ends for cards in hands]
        moves, step = len(held) / _PROBES, max(fmean(held or [0]), _CHEAPEST_STEP)
        prices = Prices(18 * step * moves, 14 * step, step * (5 + moves / 2), 24)
    else:
        scoring = 3 * bool(game.key)  # A user's game scores in Python.
        prices = Prices(200, 4, 1 + scoring + size.players * size.hand_size / 6, 120)
    return Yardstick(stake, size, span, prices)


def _first_deal(start: Position, rng: Rng) -> tuple[Position, list[int]]:
    """Plays it at random, and counts the cards in the hand at each move."""
    position, held = start.copy(), []
    while not position.over and position.deal_number() == start.deal_number():
        held.append(len(position.view(Rng(0)).hand))
        position._advance(position._random_move(rng))
    return position, held
