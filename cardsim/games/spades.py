"""Spades: partners bid for tricks, and spades are always trumps."""

from typing import Any, Final

from cardsim.core.game import Size
from cardsim.core.suits import Suit
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.family import exactly, match_option, trick_game
from cardsim.games.tricks.outcome import Outcome
from cardsim.games.tricks.player import SpadesPlayer
from cardsim.games.tricks.variant import Variant, all_of, up_to


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    return Variant(
        team=2,
        trump=int(Suit.SPADES),
        no_lead=all_of("S"),
        breakers=all_of("S"),
        bidding=_bids,
        bid_rule="Partners may not bid more than there are tricks.",
        score=_score,
        spread=250,
        target=rule["to"],
        floor=-200,
        skill="spades",
    )


def _bids(deal: Facts, seat: int) -> int:
    """Partners' bids add up to at most 13."""
    return up_to(deal.hand_size - max(deal.bids[seat ^ 2], 0))


def _score(deal: Outcome) -> list[int]:
    scores, bids, deal.bags = [0, 0, 0, 0], deal.facts.bids, deal.bags.copy()
    for side in range(2):
        bid = bids[side] + bids[side + 2]
        over = deal.tricks[side] + deal.tricks[side + 2] - bid
        score = 10 * bid + over if over >= 0 else -10 * bid
        bags = deal.bags[side] + max(over, 0)
        score -= 100 * (bags // 10)
        for seat in (side, side + 2):
            deal.bags[seat] = bags % 10
            if bids[seat] == 0:
                score += -100 if deal.tricks[seat] else 100
        scores[side] = scores[side + 2] = score
    return scores


def _how_to_play(size: Size) -> list[str]:
    return [
        "You and the seat opposite are partners. Each bids some tricks, 13 at most together.",
        "Take your side's total and score ten times it, plus 1 for each bag, or trick over.",
        "Fall short and lose ten times it. Every tenth bag costs 100.",
        "A bid of 0 is nil: it gains 100 if you take no trick, and otherwise loses 100.",
        "Follow suit if you can. Spades are trumps, and may not be led until one has been played.",
    ]


SPADES: Final = trick_game(
    "Spades",
    _how_to_play,
    _variant,
    seats=range(4, 5),
    hand_sizes=exactly(lambda _: 13),
    options=(match_option(500),),
    lineup=("random", "bid-three", "trick-counter", "nil-bidder"),
    deal_scores=lambda _: (-287, 230),  # Two nils that take every trick; a nil beside 13.
    player=SpadesPlayer,
)
