"""A finished deal, as the engine hands it to a scoring function."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.games.tricks.facts import Facts


@final
@mypyc_attr(acyclic=True)
class Trick:
    """A trick that has been taken, and those before it."""

    __slots__ = ("cards", "earlier", "taker")

    def __init__(self, earlier: Trick | None, cards: i64, taker: i64) -> None:
        self.earlier: Final = earlier
        self.cards: Final = cards
        self.taker: Final = taker

    def __reduce__(self) -> tuple[object, ...]:
        return Trick, (self.earlier, self.cards, self.taker)


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Outcome:
    """What a scoring function sees. It must not change the facts, or any list."""

    def __init__(self, facts: Facts, tricks: list[int], last: Trick | None) -> None:
        self.facts: Final = facts
        self.tricks: Final = tricks  # How many each seat took.
        self.last: Final = last  # None unless the variant `keeps_tricks`.
        self.bags = facts.bags  # The list that the function leaves here goes to the next deal.


def side_totals(numbers: list[int], team: i64) -> list[int]:
    """For each seat, the sum of its side's numbers."""
    players: i64 = len(numbers)
    sides, totals = players // team, numbers.copy()
    for seat in range(sides, players):
        totals[seat % sides] += numbers[seat]
    for seat in range(sides, players):
        totals[seat] = totals[seat - sides]
    return totals


def plain_score(deal: Outcome) -> list[int]:
    """Each side's points, or its tricks in a game without points."""
    rules = deal.facts.rules
    return side_totals(deal.facts.points() if rules.point_cards else deal.tricks, rules.team)
