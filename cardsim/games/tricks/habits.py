"""The kinds of decision and of mistake in a trick game, as a bot's author is told of them."""

from collections.abc import Sequence
from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.moves import PASS
from cardsim.games.tricks.view import TrickView

_BY_DECISION = {
    "give": "passing cards",
    "bid": "bidding",
    "call": "calling trumps",
    "bury": "burying a card",
    "go_alone": "choosing whether to play alone",
    "lead": "leading",
}
_NEAR = 2  # Cards of two suits that are within this many ranks differ mainly in suit.


def kind_of_decision(view: TrickView) -> str:
    """Every decision is of exactly one kind."""
    if view.decision in _BY_DECISION:
        return _BY_DECISION[view.decision]
    if view.taker in range(view.seat % (sides := _sides(view)), view.players, sides):
        return "its partner is winning the trick"
    if view.decision == "discard":
        return "void in the suit led"
    return (
        "following suit, with others still to play"
        if view.to_play
        else "following suit, last to play"
    )


def kind_of_mistake(view: TrickView, played: Sequence[Any], better: Sequence[Any]) -> str:
    """The plainest way in which a choice differs from the better one."""
    ours, best = played[0], better[0]
    match view.decision:
        case "give":
            return _in_passing(view, *(Cards([m.value for m in each]) for each in (played, better)))
        case "bid":
            return "bids too high" if ours.value > best.value else "bids too low"
        case "call" if ours is PASS:
            return "passes when it should call"
        case "call":
            return "calls when it should pass" if best is PASS else "calls the wrong suit"
        case "go_alone":
            return "plays alone too readily" if ours.value else "misses chances to play alone"
        case "bury":
            return _in_choosing(view, "buries", ours.value, best.value)
        case "lead":
            return _in_choosing(view, "leads", ours, best)
    return _in_a_trick(view, ours, best)


def _sides(view: TrickView) -> int:
    return view.players // view._facts.rules.team


def _points(view: TrickView, cards: Cards | Card) -> int:
    return view._facts.rules.points_in(Cards(cards).mask, view.trumps.mask)


def _in_passing(view: TrickView, ours: Cards, best: Cards) -> str:
    gap = sum(map(view.strength, ours)) - sum(map(view.strength, best))
    if abs(gap) <= _NEAR:
        return "passes from the wrong suits"
    return "passes cards that are too low" if gap < 0 else "passes cards that are too high"


def _in_choosing(view: TrickView, verb: str, ours: Card, best: Card) -> str:
    """For cards of which neither is nearer to taking the trick."""
    if (ours in view.trumps) != (best in view.trumps):
        return f"{verb} a trump that it should keep" if ours in view.trumps else "holds back trumps"
    gap = view.strength(ours) - view.strength(best)
    if view.suit_of(ours) != view.suit_of(best) and abs(gap) <= _NEAR:
        return f"{verb} from the wrong suit"
    return f"{verb} too high a card" if gap > 0 else f"{verb} too low a card"


def _in_a_trick(view: TrickView, ours: Card, best: Card) -> str:
    is_partners = view.taker % _sides(view) == view.seat % _sides(view)
    if ours in view.winners and best in view.winners:
        if view.strength(ours) > view.strength(best):
            return "plays a higher winner than it needs"
        return "plays too low a winner"
    if ours in view.winners:
        if is_partners:
            return "beats its partner's card"
        return "plays to win a trick that it should duck"
    if best in view.winners:
        if is_partners:
            return "leaves its partner a trick that it should take"
        if view.decision == "discard":
            return "could trump the trick, but does not"
        return f"could {'beat the best card' if view.to_play else 'win the trick'}, but does not"
    if gap := _points(view, ours) - _points(view, best):
        return "throws points on the trick" if gap > 0 else "keeps points that it should throw"
    return _in_choosing(view, "throws", ours, best)
