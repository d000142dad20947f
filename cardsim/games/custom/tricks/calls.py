"""Calls the methods of a user's trick game during play, and checks their answers."""

from collections.abc import Iterable
from types import GeneratorType
from typing import Any, Final, final

from cardsim.core.arguments import shown, whole
from cardsim.core.moves import NO_MOVE
from cardsim.games.custom.guard import GUARD, broken, raised
from cardsim.games.custom.tricks.deal import TrickDeal
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.outcome import Outcome

_LIMIT: Final = 1 << 31


@final
class Caller:
    """Gives the engine a `score` and a `bidding` function for one table of a game."""

    def __init__(self, table: Any) -> None:
        self._game: Final[type] = type(table)
        self._score: Final[Any] = table.score
        self._bags: Final[Any] = table.bags
        self._bids: Final[Any] = table.bids

    def scores(self, outcome: Outcome) -> list[int]:
        """Each seat's score for a deal. Nobody scores if nobody called trumps."""
        if outcome.last is not None:
            GUARD.enter()
            try:
                deal = TrickDeal(outcome)
                if self._bags is not None:
                    outcome.bags = self._by_seat("bags", self._bags, deal)
                return self._checked(self._by_seat("score", self._score, deal), outcome.facts)
            except (Exception, SystemExit) as error:
                raise raised(self._game, error) from None
            finally:
                GUARD.leave()
        return [0] * int(outcome.facts.players)

    def bids(self, facts: Facts, seat: int) -> int:
        """The mask of a seat's legal bids."""
        GUARD.enter()
        try:
            given = self._bids(TrickDeal(Outcome(facts, [0] * int(facts.players), None)), seat)
            given = list(given) if isinstance(given, GeneratorType) else given
            if mask := bid_mask(given):
                return mask
            remedy = f"Return at least one bid, as whole numbers from 0 to {NO_MOVE - 1}."
            raise broken(self._game, "bids", f"returned {shown(given)}", remedy)
        except (Exception, SystemExit) as error:
            raise raised(self._game, error) from None
        finally:
            GUARD.leave()

    def _by_seat(self, name: str, method: Any, deal: TrickDeal) -> list[int]:
        numbers = [0] * int(deal._facts.players)
        for seat in range(deal._facts.players):
            given = method(deal, seat)
            number = _whole(given)
            if number is None:
                remedy = "Return one whole number, for that seat. Use round() or int() if need be."
                raise broken(self._game, name, f"returned {shown(given)}", remedy)
            numbers[seat] = number
        return numbers

    def _checked(self, scores: list[int], facts: Facts) -> list[int]:
        sides = facts.players // facts.rules.team
        for seat in range(facts.players):
            score = scores[seat]
            if not _fits(score) or (facts.number and not _fits(facts.scores[seat] + score)):
                remedy = "Keep scores, and their totals in a match, within two billion of 0."
                raise broken(self._game, "score", f"returned {shown(score)}", remedy)
            if seat >= sides and score != scores[seat - sides]:
                problem = f"gave partners different scores, {scores[seat - sides]} and {score}"
                remedy = "Partners score the same: use deal.side_tricks, side_points or side(seat)."
                raise broken(self._game, "score", problem, remedy)
        return scores


def _fits(score: int) -> bool:
    return -_LIMIT <= score < _LIMIT


def _whole(given: object) -> int | None:
    """`whole`, but quick for an int."""
    return int(given) if isinstance(given, int) and not isinstance(given, bool) else whole(given)


def bid_mask(given: object) -> int:
    """The mask of some bids. 0 if there are none, or if any is not a bid."""
    mask = 0
    for each in given if isinstance(given, Iterable) else [None]:
        bid = _whole(each)
        if bid is None or not 0 <= bid < NO_MOVE:
            return 0
        mask |= 1 << bid
    return mask
