"""Euchre: five cards each, called trumps, and two jacks above the ace."""

from typing import Any, Final

from cardsim.core.game import Size
from cardsim.core.options import Option
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.family import exactly, match_option, trick_game
from cardsim.games.tricks.outcome import Outcome
from cardsim.games.tricks.player import EuchrePlayer
from cardsim.games.tricks.variant import NO_SEAT, OFFERED_CARD, Variant, all_of


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    return Variant(
        team=2,
        deck=all_of("CDHS", lowest=9),
        turn_up=OFFERED_CARD,
        calling=True,
        stick=rule["stick"],
        alone=True,
        bowers=True,
        score=_score,
        spread=4,
        target=rule["to"],
        remark=_remark,
        skill="euchre",
    )


def _score(deal: Outcome) -> list[int]:
    caller, alone = deal.facts.caller, deal.facts.resting != NO_SEAT
    if caller == NO_SEAT:
        return [0, 0, 0, 0]
    side = caller & 1
    tricks = deal.tricks[side] + deal.tricks[side + 2]
    if tricks < 3:
        side, points = 1 - side, 2
    else:
        points = 1 if tricks < 5 else 4 if alone else 2
    return [0, points, 0, points] if side else [points, 0, points, 0]


def _remark(end: Facts, seat: int) -> str:
    return "is euchred." if seat == end.caller and not end.gains[seat] else ""


def _how_to_play(size: Size) -> list[str]:
    rule = size.rules
    last = ", and the dealer must" if rule["stick"] else ". If nobody does, nobody scores"
    return [
        "You and the seat opposite are partners. Each has five cards, from nines to aces.",
        "In turn, pass or call the turned card's suit as trumps. If it is called, the dealer takes "
        f"that card and buries another. If all pass, each may call another suit{last}.",
        "The jack of trumps is highest. Next is the jack of the same colour, which is a trump.",
        "The caller may play alone, without a partner.",
        "Follow suit if you can. The highest trump, or else of the suit led, takes the trick.",
        "The callers score 1 for three or four tricks, 2 for five and 4 for five alone. "
        "With fewer than three, the others score 2.",
    ]


EUCHRE: Final = trick_game(
    "Euchre",
    _how_to_play,
    _variant,
    seats=range(4, 5),
    hand_sizes=exactly(lambda _: 5),
    options=(
        Option("stick", (True, False), "The dealer must call if all the others pass twice."),
        match_option(10),
    ),
    deal_scores=lambda _: (0, 4),
    lineup=("random", "passer", "three-trumps", "next-caller"),
    player=EuchrePlayer,
)
