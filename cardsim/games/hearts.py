"""Hearts: pass three cards, and then avoid hearts and the queen of spades, or take them all."""

from typing import Any, Final

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.options import Option
from cardsim.games.tricks.facts import Facts
from cardsim.games.tricks.family import exactly, match_option, trick_game
from cardsim.games.tricks.outcome import Outcome
from cardsim.games.tricks.player import HeartsPlayer
from cardsim.games.tricks.variant import Variant, all_of

_HEARTS: Final[int] = all_of("H")
_QUEEN: Final[int] = Cards("QS").mask
_JACK: Final[int] = Cards("JD").mask
_LEFT_OUT: Final = {3: "2D", 4: "", 5: "2D 2C"}


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    cycle = (1, 3, 2, 0) if players == 4 else (1, players - 1, 0)
    return Variant(
        deck=all_of("CDHS") & ~Cards(_LEFT_OUT[players]).mask,
        passing={"cycle": cycle, "left": (1,), "none": (0,)}[rule["pass"]],
        opening_card=Card("3C" if players == 5 else "2C").number,
        no_first=_HEARTS | _QUEEN,
        no_lead=_HEARTS,
        breakers=_HEARTS | _QUEEN if rule["queen-breaks"] else _HEARTS,
        points={_HEARTS: 1, _QUEEN: 13} | ({_JACK: -10} if rule["jack"] else {}),
        score=_score,
        lowest_wins=True,
        spread=26,
        target=rule["to"],
        remark=_remark,
        skill="hearts",
    )


def _score(deal: Outcome) -> list[int]:
    """A seat that takes all 26 gives them to each of the others."""
    points = deal.facts.points()
    for seat, cards in enumerate(deal.facts.taken):
        if cards & ~_JACK == _HEARTS | _QUEEN:
            return [own + (-26 if n == seat else 26) for n, own in enumerate(points)]
    return points


def _remark(end: Facts, seat: int) -> str:
    return "shoots the moon!" if end.gains[seat] < end.points()[seat] else ""


def _how_to_play(size: Size) -> list[str]:
    players, rule = size.players, size.rules
    passes = {
        "cycle": ["First you pass three cards, except in some deals."],
        "left": ["First you pass three cards to the next seat."],
    }
    return [
        "Take as few points as you can. Each heart is 1, and the queen of spades is 13.",
        "But if you take all 26, you score nothing for them and everyone else scores 26.",
        *["The jack of diamonds is -10 for whoever takes it."] * rule["jack"],
        *[f"The deck has no {_LEFT_OUT[players].replace(' ', ' or ')}."] * (players != 4),
        *passes.get(rule["pass"], []),
        "The lowest club opens. Follow suit if you can.",
        "The highest card of the suit led takes the trick and leads next. Aces are high.",
        "Unless you have nothing else, you may not play a heart or the queen to the first trick, "
        f"nor lead a heart until one{' or the queen' * rule['queen-breaks']} has been played.",
    ]


HEARTS: Final = trick_game(
    "Hearts",
    _how_to_play,
    _variant,
    seats=range(3, 6),
    hand_sizes=exactly(lambda players: 52 // players),
    options=(
        Option("pass", ("cycle", "left", "none"), "Where the three cards go."),
        Option("jack", (False, True), "The jack of diamonds counts -10."),
        Option("queen-breaks", (True, False), "Hearts may be led once the queen has been played."),
        match_option(100),
    ),
    lineup=("random", "low-card", "ducker", "queen-hunter"),
    deal_scores=lambda size: (-10 if size.rules["jack"] else 0, 26),
    player=HeartsPlayer,
)
