"""All that was learned of one game, and its form in a file."""

import zlib
from typing import Final, final

from mypy_extensions import i64

from cardsim.games.tricks.skill.network import UNITS, Network
from cardsim.games.tricks.skill.outlook import odds_of
from cardsim.games.tricks.skill.policy import LOOSE, NETWORKS, STYLES
from cardsim.games.tricks.skill.tells import HABITS, TELLS

NAT: Final = 32  # A habit or a tell with this weight makes something e times as likely.
# The bytes of each part: the networks, and then the habits and the tells, with a block a style.
PARTS: Final = (*[features * UNITS for features in NETWORKS], STYLES * HABITS, STYLES * TELLS)
_DOUBT: Final = 0.2  # That a seat has none of the styles. A loose seat's tells assume the least.
_MARK: Final = b"cardsim tricks 1"  # It changes with the features.


@final
class Knowledge:
    """Every weight is a signed byte."""

    def __init__(self, parts: list[bytes]) -> None:
        self.networks: Final = [Network(part) for part in parts[:-2]]
        self._habits: Final = parts[-2]
        self._tells: Final = parts[-1]

    def styles(self, habits: list[int]) -> list[float]:
        """The chance that a seat with those habits has each style."""
        sums = [_sum(self._habits, style * HABITS, habits) for style in range(i64(STYLES))]
        most = max(sums)
        odds = [odds_of(float(each - most) / NAT) for each in sums]
        total = _total(odds)
        return [chance / total for chance in odds]

    def odds(self, cards: list[list[int]], styles: list[float]) -> list[float]:
        """For each card that a seat might hold, from its tells, how well it explains the play."""
        found = [0.0] * len(cards)
        for style in range(i64(STYLES)):
            chance = (1.0 - _DOUBT) * styles[style] + (_DOUBT if style == LOOSE else 0.0)
            odds = [odds_of(float(_sum(self._tells, style * TELLS, each)) / NAT) for each in cards]
            total = _total(odds)  # Only the ratios between cards were learned.
            for place in range(i64(len(cards))):
                found[place] += chance * odds[place] * float(len(cards)) / total
        return found


def _total(numbers: list[float]) -> float:
    total = 0.0
    for number in numbers:  # `sum` rounds differently, and seeded games would change.
        total += number
    return total


def _sum(weights: bytes, start: i64, features: list[int]) -> i64:
    total: i64 = 0
    for feature in features:
        total += (i64(weights[start + i64(feature)]) ^ 128) - 128
    return total


def written(parts: list[bytes]) -> bytes:
    """The parts as a file."""
    return zlib.compress(_MARK + b"".join(parts), 9)


def read(file: bytes) -> Knowledge:
    """The knowledge in a file, or a ValueError."""
    size = len(_MARK) + sum(PARTS)
    try:
        data = zlib.decompressobj().decompress(file, size + 1)
    except zlib.error:
        data = b""
    if len(data) != size or not data.startswith(_MARK):
        raise ValueError("These weights are damaged, or from another cardsim. Train them again.")
    parts, start = [], len(_MARK)
    for length in PARTS:
        parts.append(data[start : start + length])
        start += length
    return Knowledge(parts)
