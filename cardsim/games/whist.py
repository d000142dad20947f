"""Whist: partners take tricks, and the dealer's last card names trumps."""

from typing import Any, Final

from cardsim.core.game import Size
from cardsim.games.tricks.family import exactly, match_option, trick_game
from cardsim.games.tricks.outcome import Outcome
from cardsim.games.tricks.variant import DEALERS_LAST, Variant


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    return Variant(
        team=2, turn_up=DEALERS_LAST, score=_score, spread=7, target=rule["to"], skill="whist"
    )


def _score(deal: Outcome) -> list[int]:
    return [max(deal.tricks[seat] + deal.tricks[seat ^ 2] - 6, 0) for seat in range(4)]


def _how_to_play(size: Size) -> list[str]:
    return [
        "You and the seat opposite are partners. Your side scores 1 for each trick over six.",
        "The dealer's last card is shown to all, and its suit is trumps.",
        "Follow suit if you can. The highest trump, or else of the suit led, takes the trick.",
    ]


WHIST: Final = trick_game(
    "Whist",
    _how_to_play,
    _variant,
    seats=range(4, 5),
    hand_sizes=exactly(lambda _: 13),
    options=(match_option(7),),
    deal_scores=lambda _: (0, 7),
    lineup=("random", "top-card", "cheap-trick", "conventional"),
)
