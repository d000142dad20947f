"""All that was learned of one game, and its form in a file."""

import zlib
from typing import Final, final

from mypy_extensions import i64

from cardsim.games.tricks.skill.network import UNITS, Network
from cardsim.games.tricks.skill.outlook import odds_of
from cardsim.games.tricks.skill.policy import NETWORKS, STYLES
from cardsim.games.tricks.skill.tells import HABITS, TELLS

NAT: Final = 32  # A habit or a tell with this weight makes something e times as likely.
# The bytes of each part: the networks, and then the habits and the tells, with a block a style.
PARTS: Final = (*[features * UNITS for features in NETWORKS], STYLES * HABITS, STYLES * TELLS)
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
        total = 0.0
        for chance in odds:  # From Python 3.12, `sum` rounds differently.
            total += chance
        return [chance / total for chance in odds]

    def odds(self, tells: list[int], styles: list[float]) -> float:
        """How well a card with those tells would explain a seat's play."""
        weight = 0.0
        for style in range(i64(STYLES)):
            weight += styles[style] * float(_sum(self._tells, style * TELLS, tells))
        return odds_of(weight / NAT)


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
