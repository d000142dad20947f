"""Tries a seat's choices on deals that fit its view. Nothing here knows the true cards."""

from collections.abc import Iterator
from math import sqrt
from operator import mul, sub

from cardsim.analysis.mistakes.yardstick import Prices, Yardstick
from cardsim.core.position import Position
from cardsim.core.rng import Rng, resumed
from cardsim.core.view import View
from cardsim.games import game_of
from cardsim.search.paired import Choice
from cardsim.search.rollouts import finish
from cardsim.search.sampling import Sampler

_MOST_RIVALS = 26  # A user's game may list thousands of moves.
_FINALISTS = 3
_LAPS = 4
_SHORTEST_LAP = 8
_ALIKE = 32  # Two choices that end the same on so many deals are taken to be equal.
# In standard errors:
_NERVE = 0.7  # By how much a rival must lead the move that was played.
_HOPELESS = 1.5  # How far behind a rival drops out.
_SURE = 3.0  # How far ahead the last one need go no further.


class Trials:
    """Every call samples afresh, so what one finds by luck the next does not repeat."""

    def __init__(self, view: View, yardstick: Yardstick) -> None:
        self._view, self._yardstick = view, yardstick
        self._tactics = game_of(view).tactics(view)
        self.skilled = self._tactics is not None
        self.work = 0.0
        self.is_blind = False  # Whether it has turned out that no deal can be made to fit the view.

    def better_than(self, played: Choice, deals: int) -> Choice | None:
        """The best of the other choices, if it looks better. Several cards are picked in turn."""
        sampler, numbers, best = self._sampler(), self._view._numbers(), played[:0]
        self.is_blind = sampler.fit == "none"
        if self.is_blind:
            return None
        for _ in played:
            rivals = [(*best, n) for n in numbers if n not in best and {*best, n} != {*played}]
            if not rivals:
                return None
            self._view.rng.shuffle(rivals)
            best, lead = self._race(sampler, rivals[:_MOST_RIVALS], played, deals)
        return best if lead > _NERVE else None

    def worths(self, choices: list[Choice], deals: int) -> list[float]:
        """What each is worth on average, in the yardstick's units."""
        values = self._values(self._sampler(), choices, deals)
        return [sum(each) / (deals * self._yardstick.unit) for each in values]

    def _race(
        self, sampler: Sampler, rivals: list[Choice], played: Choice, deals: int
    ) -> tuple[Choice, float]:
        """The best rival and its lead over `played`. Most decisions are settled in a lap or two."""
        values: dict[Choice, list[int]] = {choice: [] for choice in (played, *rivals)}
        ours = values[played]

        def has_hope(rival: Choice) -> bool:
            for other in {played, rivals[0]} - {rival}:
                is_alike = len(ours) >= _ALIKE and values[rival] == values[other]
                if is_alike or _lead(values[other], values[rival]) > _HOPELESS:
                    return False
            return True

        for field, lap in _laps(len(rivals), deals):
            runners = [played, *rivals[:field]]
            for runner, more in zip(runners, self._values(sampler, runners, lap), strict=True):
                values[runner] += more
            rivals = sorted(runners[1:], key=lambda rival: -sum(values[rival]))
            best, lead = rivals[0], _lead(values[rivals[0]], ours)
            rivals = list(filter(has_hope, rivals))
            if not rivals or (len(rivals) == 1 and lead > _SURE):
                break
        return best, lead

    def _sampler(self) -> Sampler:
        self.work += self._yardstick.prices.sampler
        return Sampler(self._view, self._tactics)

    def _values(self, sampler: Sampler, choices: list[Choice], deals: int) -> list[list[int]]:
        """Every choice meets the same deals and the same luck, so only the choice differs."""
        rng, prices = self._view.rng, self._yardstick.prices
        self.work += deals * (prices.deal + prices.rollout * len(choices))
        samples = ((sampler.sample(), rng.word()) for _ in range(deals))
        rows = [
            [self._value(deal.copy(), choice, resumed(luck)) for choice in choices]
            for deal, luck in samples
        ]
        return [list(column) for column in zip(*rows, strict=True)]

    def _value(self, position: Position, choice: Choice, rng: Rng) -> int:
        seat, tactics = position.turn, self._tactics
        for move in choice[:-1]:
            position._advance(move)
        if tactics is not None and self._yardstick.stake == "wins":
            return tactics.chance(position, choice[-1], rng)
        finish(position, choice[-1], tactics, rng)
        return self._yardstick.value(position, seat)


def work_to_choose(prices: Prices, moves: int, cards: int) -> float:
    """About the most work of `better_than` for each of its deals, where it picks so many cards."""
    laps = list(_laps(min(moves - 1, _MOST_RIVALS), 1000))
    runners = 1 + sum(field * lap for field, lap in laps) / 1000
    return cards * (prices.deal + prices.rollout * runners)


def _laps(rivals: int, deals: int) -> Iterator[tuple[int, int]]:
    """The most rivals in each lap, and its deals. Each lap halves those and doubles these."""
    done = 0
    for left in reversed(range(_LAPS)):
        if (lap := (deals >> left) - done) >= _SHORTEST_LAP or not left:
            yield rivals, lap
            rivals, done = max((rivals + 1) // 2, min(rivals, _FINALISTS)), done + lap


def _lead(ours: list[int], theirs: list[int]) -> float:
    """In standard errors, between values on the same deals."""
    gaps = list(map(sub, ours, theirs, strict=True))
    return sum(gaps) / (sqrt(sum(map(mul, gaps, gaps, strict=True))) or 1)
