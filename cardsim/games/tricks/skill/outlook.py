"""What the end of a deal is worth to a seat: in itself, or as a step towards a match."""

from math import sqrt
from typing import Final, final

from mypy_extensions import i64

from cardsim.core.position import OVER, WIN
from cardsim.core.rng import Rng, Streams
from cardsim.games.tricks.rules import TrickPosition, single_deal
from cardsim.games.tricks.variant import Variant

_DEALS: Final = 64
_WIDEST_MARGIN: Final = 3.0  # In standard deviations of a deal's score.


@final
class Outlook:
    """Plays a few deals at random to find how fast a game's scores grow, and how much they vary."""

    def __init__(self, rules: Variant, players: i64, hand_size: i64) -> None:
        self._rules: Final = rules
        self._sides: Final = players // rules.team
        streams = Streams(0, "outlook")
        best = squares = penalties = bags = 0.0
        carried = [0] * int(players)
        for number in range(_DEALS):
            end = _at_random(rules, players, hand_size, [0] * int(players), streams.stream(number))
            scores = end.scores[: self._sides]
            mean = sum(scores) / len(scores)
            best += max(scores)
            for score in scores:
                squares += (score - mean) * (score - mean)
            if rules.is_match:  # The same deal again, with the bags of those before it.
                laden = _at_random(rules, players, hand_size, carried, streams.stream(number))
                carried = laden.facts.bags
                for side in range(self._sides):
                    penalties += float(end._merit(side) - laden._merit(side))
                    bags += end.facts.bags[side]
        self._pace: Final = max(0.7 * best / _DEALS, 0.1)  # The leader does not top every deal.
        self._spread: Final = max(sqrt(squares / (_DEALS * int(self._sides - 1))), 0.1)
        self._bag_cost: Final = penalties / bags if bags else 0.0

    def of_deal(self, end: TrickPosition, seat: i64) -> i64:
        """From 0 to WIN: the lead in a game of points, or else mostly the share of the win."""
        reward = end._reward(seat, end.winner_mask(0))
        if self._rules.spread:
            return reward
        best: i64 = -(1 << 40)
        for side in range(self._sides):
            if side != seat % self._sides:
                best = max(best, end._merit(side))
        # A third goes by the margin, which ranks moves alike and is less noisy.
        margin = float(end._merit(seat) - best) / (_WIDEST_MARGIN * self._spread)
        return (2 * reward + i64((1.0 + max(-1.0, min(margin, 1.0))) * (WIN // 2))) // 3

    def of_match(self, end: TrickPosition, seat: i64) -> float:
        """The chance of winning the match, as if the deals to come were a random walk."""
        if end._is_decided():
            return float(end._win_share(seat, end.winner_mask(0))) / WIN
        scale = 1.28 / (self._spread * sqrt(self.deals_left(end)))  # As for Gumbel noise.
        ours, total = self._standing(end, seat), 0.0
        for side in range(self._sides):
            total += odds_of((self._standing(end, side) - ours) * scale)
        return 1.0 / total

    def deals_left(self, position: TrickPosition) -> float:
        """About how many more deals the match will take. At least one."""
        facts, target = position.facts, self._rules.target
        left = float(facts.hand_size - 1) if self._rules.shrinks else 1e6
        if target is not None:
            left = min(left, (target - max(facts.scores)) / self._pace)
        return max(left, 1.0)

    def _standing(self, end: TrickPosition, seat: i64) -> float:
        return float(end._merit(seat)) - self._bag_cost * end.facts.bags[seat]


def _at_random(
    rules: Variant, players: i64, hand_size: i64, bags: list[int], rng: Rng
) -> TrickPosition:
    position = single_deal(rules, players, hand_size, rng)
    position._facts().bags = bags
    while position.turn != OVER:
        position._advance(position._likely_move(rng))
    return position


def odds_of(exponent: float) -> float:
    """Nearly `exp`, whose last bit differs between platforms, and so could change a move."""
    odds = 1.0 + min(abs(exponent), 40.0) / 32.0
    for _ in range(i64(5)):
        odds *= odds
    return odds if exponent > 0.0 else 1.0 / odds
