"""The house rules of Crazy Eights, and each choice of them in the form that the engine reads."""

from itertools import product
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.options import Option

EIGHTS: Final = 0b1111 << 24
MOST_TURNS: Final = 500  # With a stock that never runs out, a game might not end by itself.

OPTIONS: Final[tuple[Option, ...]] = (
    Option("draw", ("any", "one"), "With one, a turn allows one draw, and then a card or a pass."),
    Option(
        "reshuffle",
        (False, True),
        f"Refill an empty stock from the discards. The game is blocked after {MOST_TURNS} turns.",
    ),
    Option("twos", ("plain", "draw"), "With draw, the next seat draws two and misses its turn."),
    Option("queens", ("plain", "skip"), "With skip, the next seat misses its turn."),
    Option("aces", ("plain", "reverse"), "With reverse, play changes direction."),
    Option(
        "scoring",
        ("cards", "points"),
        "With points, an eight left counts 50, a court card 10, an ace 1, the rest their number.",
    ),
)

_POINTS: Final[list[int]] = [2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 1]  # From two to ace.


@final
@mypyc_attr(acyclic=True)
class House:
    """One value for each option. `number` is its place in HOUSES."""

    def __init__(self, number: i64, rules: dict[str, Any]) -> None:
        self.number: Final = number
        self._rules: Final = tuple(rules.items())
        self.one_draw: Final[bool] = rules["draw"] == "one"
        self.reshuffle: Final[bool] = rules["reshuffle"]
        self.points: Final[bool] = rules["scoring"] == "points"
        # The cards that have each effect, as masks.
        self.penalties: Final[i64] = bits.rank_mask(2) if rules["twos"] == "draw" else i64(0)
        self.skips: Final[i64] = bits.rank_mask(12) if rules["queens"] == "skip" else i64(0)
        self.reversals: Final[i64] = bits.rank_mask(14) if rules["aces"] == "reverse" else i64(0)
        self.effects: Final[i64] = self.penalties | self.skips | self.reversals

    def rules(self) -> dict[str, Any]:
        """Each option's value, by name."""
        return dict(self._rules)

    def __reduce__(self) -> tuple[object, ...]:
        return house_of, (self.rules(),)


_NAMES: Final = [option.name for option in OPTIONS]
_CHOICES: Final[list[Any]] = list(product(*[option.values for option in OPTIONS]))
HOUSES: Final = [
    House(number, dict(zip(_NAMES, values, strict=True))) for number, values in enumerate(_CHOICES)
]
PLAIN: Final = HOUSES[0]


def house_of(rules: dict[str, Any]) -> House:
    """The House for a value of every option."""
    return HOUSES[_CHOICES.index(tuple([rules[name] for name in _NAMES]))]


def points(cards: i64) -> i64:
    """What the cards in a mask count against the player who is left with them."""
    total: i64 = 0
    while cards:
        total += i64(_POINTS[bits.lowest(cards) >> 2])
        cards &= cards - 1
    return total
