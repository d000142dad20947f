"""A small neural network in whole numbers, quick enough to choose every move of a rollout.

Its inputs are features that are present or not, and each has a weight for each of 30 units. A unit
sums the weights of the features present. The rating is the positive sums of the first 15 units,
less those of the last 15. Five sums share a machine word, so a feature costs six additions.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

UNITS: Final = 30
POINTS: Final = 4096  # A rating that is higher by this much is better by about a whole win.

_LANE: Final = 12  # The bits of one sum.
_SIGNS: Final = 0x800_800_800_800_800  # Each sum starts here, so this bit is set unless it is < 0.
_EVEN_LANES: Final = 0xFFF_000_FFF_000_FFF

type _Sums = tuple[i64, i64, i64, i64, i64, i64]


@final
@mypyc_attr(acyclic=True)
class _Weights:
    """Those of one feature, from a signed byte for each unit."""

    def __init__(self, data: bytes, start: i64) -> None:
        self.words: Final[_Sums] = (
            _packed(data, start),
            _packed(data, start + 5),
            _packed(data, start + 10),
            _packed(data, start + 15),
            _packed(data, start + 20),
            _packed(data, start + 25),
        )


@final
@mypyc_attr(acyclic=True)
class Network:
    """Rates a decision's options. What they have in common is added only once."""

    def __init__(self, data: bytes) -> None:
        self._weights: Final = [_Weights(data, start) for start in range(0, len(data), UNITS)]
        self.is_trained: Final = data != bytes(len(data))
        self._sums: _Sums = (0, 0, 0, 0, 0, 0)
        self._kept: _Sums = (0, 0, 0, 0, 0, 0)
        self._listing = False
        self._kept_features: i64 = 0
        self.features: list[int] = []  # Those present, if `clear` asked for them.

    def clear(self, listing: bool) -> None:
        """Starts with no features."""
        self._sums, self._listing = (_SIGNS, _SIGNS, _SIGNS, _SIGNS, _SIGNS, _SIGNS), listing
        if listing:
            self.features = []

    def add(self, feature: i64) -> None:
        """Makes a feature present."""
        self._sums = _plus(self._sums, self._weights[feature].words)
        if self._listing:
            self.features.append(feature)

    def keep(self) -> None:
        """Notes the features so far, for `back`."""
        self._kept, self._kept_features = self._sums, len(self.features)

    def back(self) -> None:
        """Drops the features that were added since `keep`."""
        self._sums = self._kept
        if self._listing:
            self.features = self.features[: self._kept_features]

    def rate(self, first: i64, second: i64, third: i64) -> i64:
        """The rating of the features present, with three more."""
        sums = _plus(self._sums, self._weights[first].words)
        sums = _plus(sums, self._weights[second].words)
        a, b, c, d, e, f = _plus(sums, self._weights[third].words)
        return _total(a, b, c) - _total(d, e, f)


def _packed(data: bytes, start: i64) -> i64:
    word: i64 = 0
    for unit in range(start, start + 5):
        word = word * (1 << _LANE) + (i64(data[unit]) ^ 128) - 128
    return word


def _plus(x: _Sums, y: _Sums) -> _Sums:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3], x[4] + y[4], x[5] + y[5]


def _total(a: i64, b: i64, c: i64) -> i64:
    """The total of the positive sums in three words."""
    wide = _widened(a) + _widened(b) + _widened(c)
    return (wide + (wide >> 24) + (wide >> 48)) & 0xFF_FFFF


def _widened(word: i64) -> i64:
    """The positive sums of a word, added in pairs to make lanes of twice the width."""
    signs = word & _SIGNS
    word &= signs - (signs >> _LANE - 1)
    return (word & _EVEN_LANES) + (word >> _LANE & _EVEN_LANES)
