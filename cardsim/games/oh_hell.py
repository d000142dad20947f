"""Oh Hell: bid the exact number of tricks that you will take."""

from typing import Any, Final

from cardsim.core.game import Size
from cardsim.core.options import Option
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.family import match_option, trick_game
from cardsim.games.tricks.outcome import Outcome
from cardsim.games.tricks.player import OhHellPlayer
from cardsim.games.tricks.variant import NEXT_CARD, NO_BID, Variant, any_bid, up_to


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    return Variant(
        turn_up=NEXT_CARD,
        bidding=_hooked_bids if rule["hook"] else any_bid,
        bid_rule="The dealer may not make the bids add up to the number of tricks.",
        score=_score,
        spread=15,
        target=rule["to"],
        shrinks=rule["series"] == "down",
        skill="oh-hell",
    )


def _hooked_bids(deal: Facts, seat: int) -> int:
    """The dealer, who bids last, may not make the bids add up to the tricks."""
    bids = up_to(deal.hand_size)
    if seat != deal.dealer:
        return bids
    left = int(deal.hand_size) - sum(bid for bid in deal.bids if bid != NO_BID)
    return bids if left < 0 else bids ^ 1 << left


def _score(deal: Outcome) -> list[int]:
    bids = deal.facts.bids
    return [won + (10 if won == bids[seat] else 0) for seat, won in enumerate(deal.tricks)]


def _how_to_play(size: Size) -> list[str]:
    rule = size.rules
    hook = ", and may not make the bids add up to the number of tricks" * rule["hook"]
    return [
        "Bid how many tricks you will take. Score 1 a trick, and 10 more for exactly your bid.",
        f"The dealer bids last{hook}.",
        "A card is turned up, and its suit is trumps.",
        "Follow suit if you can. The highest trump, or else of the suit led, takes the trick.",
    ]


OH_HELL: Final = trick_game(
    "Oh Hell",
    _how_to_play,
    _variant,
    seats=range(3, 8),
    hand_sizes=lambda players, _: (min(10, 51 // players), range(1, 51 // players + 1)),
    options=(
        Option("hook", (True, False), "The dealer may not make the bids add up to the tricks."),
        Option("series", ("one", "down"), "`down` is a match with one card fewer in each deal."),
        match_option(),
    ),
    deal_scores=lambda size: (0, size.hand_size + 10),
    lineup=("random", "even-share", "take-or-duck", "exact-bidder"),
    player=OhHellPlayer,
)
