"""Tricks, the plainest trick game, and the engine that plays them all."""

from typing import Any

from cardsim.core.game import Size
from cardsim.core.options import Option
from cardsim.errors import UsageError
from cardsim.games.tricks.family import match_option, trick_game
from cardsim.games.tricks.outcome import plain_score
from cardsim.games.tricks.variant import Variant

_TRUMPS = ("none", "clubs", "diamonds", "hearts", "spades")
_OPTIONS = (
    Option("trump", _TRUMPS, "The suit that beats all others."),
    Option("goal", ("most", "fewest"), "Whether to take tricks or to avoid them."),
    Option("teams", (False, True), "Two sides, in alternate seats."),
    match_option(),
)


def _variant(players: int, rule: dict[str, Any]) -> Variant:
    if rule["teams"] and players % 2:
        raise UsageError(f"teams=true needs an even number of players, not {players}.")
    sides = 2 if rule["teams"] else players
    is_plain = rule["trump"] == "none" and not rule["teams"]
    return Variant(
        score=plain_score if rule["teams"] or rule["to"] else None,
        lowest_wins=rule["goal"] == "fewest",
        team=players // sides,
        trump=_TRUMPS.index(rule["trump"]) - 1,
        target=rule["to"],
        skill="fewest" if rule["goal"] == "fewest" else "tricks" if is_plain else "trumps",
    )


def _how_to_play(size: Size) -> list[str]:
    rule = size.rules
    trumps = rule["trump"] != "none"
    best = "trump, or else of the suit led," if trumps else "card of that suit"
    return [
        f"Take the {rule['goal']} tricks. The leader plays any card, and the others play one each.",
        *["Alternate seats are partners, and their tricks count together."] * rule["teams"],
        "You must follow the suit that was led. If you cannot, play any card.",
        f"The highest {best} takes the trick and leads next. Aces are high.",
        f"{rule['trump'].title() + ' are' if trumps else 'There are no'} trumps. "
        "Leftovers from the deal lie face up and are never played.",
    ]


TRICKS = trick_game(
    "Tricks",
    _how_to_play,
    _variant,
    seats=range(2, 53),
    hand_sizes=lambda players, _: (52 // players, range(1, 52 // players + 1)),
    options=_OPTIONS,
    lineup=(
        *("random-follow", "highest-card", "lowest-discard"),
        *("cheapest-win", "long-suit", "card-counter"),
    ),
    score_name="tricks taken",
)
