"""Random streams that give the same numbers on every machine, compiled or not."""

from collections.abc import MutableSequence, Sequence
from operator import index
from types import EllipsisType
from typing import Any, Final, SupportsIndex, final, overload

from mypy_extensions import i64, mypyc_attr, u64

from cardsim.core import bits
from cardsim.core.arguments import between, shown, whole
from cardsim.core.card import Card
from cardsim.core.cards import Cards

_WORD: Final = 0xFFFF_FFFF_FFFF_FFFF
_STEP: Final = 0x9E37_79B9_7F4A_7C15
_PER_STEP: Final = 0xF1DE_83E1_9937_733D  # Times _STEP, it is 1 in 64 bits.
_MOST: Final = 0x7FFF_FFFF_FFFF_FFFF


def _mix(word: u64) -> u64:
    """The output function of SplitMix64 (Steele, Lea and Flood, 2014)."""
    word = ((word ^ (word >> 30)) * 0xBF58_476D_1CE4_E5B9) & _WORD
    word = ((word ^ (word >> 27)) * 0x94D0_49BB_1331_11EB) & _WORD
    return word ^ (word >> 31)


@mypyc_attr(acyclic=True, free_list_len=1)
class Rng:
    """A stream of random numbers, with the everyday methods of the `random` module."""

    __slots__ = ("state",)

    def __init__(self, state: SupportsIndex | EllipsisType) -> None:
        self.state: u64 = u64(0) if state is ... else _checked(state)  # `resumed` passes the dots.

    def word(self) -> u64:
        """64 random bits."""
        self.state = (self.state + _STEP) & _WORD
        return _mix(self.state)

    def below(self, limit: SupportsIndex) -> i64:
        """A number from 0 to `limit - 1`. For a limit under 128 the bias is below 1 in 10**15."""
        return self._below(between("limit", limit, 1, _MOST))

    def _below(self, limit: i64) -> i64:
        if limit < 128:
            return i64((self.word() >> 7) * u64(limit) >> 57)
        return i64(self.word() % u64(limit))

    def _pick(self, mask: i64) -> i64:
        """One of the numbers in a bit mask."""
        return bits.nth(mask, self._below(bits.count(mask)))

    def random(self) -> float:
        """A number from 0 up to, but never, 1."""
        return float(i64(self.word() >> 11)) / 9007199254740992.0

    def randrange(
        self, start: SupportsIndex, stop: SupportsIndex | None = None, step: SupportsIndex = 1
    ) -> int:
        """A member of `range(start)` or of `range(start, stop, step)`."""
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, low: SupportsIndex, high: SupportsIndex) -> int:
        """A whole number from `low` to `high`, both included."""
        return self.randrange(low, index(high) + 1)

    @overload
    def choice(self, options: Cards) -> Card: ...
    @overload
    def choice[T](self, options: Sequence[T]) -> T: ...
    def choice(self, options: Any) -> Any:
        """One of the options, each as likely as the next."""
        if isinstance(options, Cards) and options.mask:
            return options._at(self._below(options.size()))
        size = _length(options) if isinstance(options, range) else i64(len(options))
        if not size:
            raise IndexError("There is nothing to choose from.")
        return options[self._below(size)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Puts a list in random order."""
        if isinstance(items, list):
            self.shuffle_list(items)
        else:
            copy = list(items)
            self.shuffle_list(copy)
            items[:] = copy

    def shuffle_list(self, items: list[Any]) -> None:
        """`shuffle`, at the speed of compiled list access."""
        last: i64 = len(items) - 1
        while last > 0:
            other = self._below(last + 1)
            items[last], items[other] = items[other], items[last]
            last -= 1

    def __reduce__(self) -> tuple[object, ...]:
        return Rng, (self.state,)


def as_rng(rng: object) -> Rng:
    """The argument, which must be an Rng."""
    if isinstance(rng, Rng):
        return rng
    raise TypeError(f"Expected an Rng, such as view.rng or Rng(1), not {shown(rng)}.")


def resumed(state: u64) -> Rng:
    """`Rng(state)` for the engine, without making a Python int of the state to check it."""
    rng = Rng(...)
    rng.state = state
    return rng


def words_between(earlier: int, later: int) -> int:
    """How many words a stream gave on its way from one state to another."""
    return (later - earlier) * _PER_STEP & _WORD


def _checked(seed: object) -> u64:
    number = whole(seed)
    if number is None or number < 0 or number > _WORD:
        raise ValueError(f"A seed is a whole number from 0 to 2**64 - 1, not {shown(seed)}.")
    return number


def _length(numbers: range) -> i64:
    # Compiled, `len` gives a wrong answer from 2**62 up.
    size = max(0, -((numbers.start - numbers.stop) // numbers.step))
    return between("The size of the range", size, 0, _MOST)


@final
class Streams:
    """All the streams that a seed gives for one purpose, such as dealing.

    The key is a one-way hash, so a bot's own stream tells it nothing of the deals.
    """

    def __init__(self, seed: int, purpose: str) -> None:
        from hashlib import blake2b

        digest = blake2b(f"{purpose}:{seed}".encode(), digest_size=8).digest()
        self._key: Final[u64] = int.from_bytes(digest, "little")

    def stream(self, number: i64, seat: i64 = 0) -> Rng:
        """The stream of one deal or game, and of one seat in it."""
        return resumed(_mix((self._key + u64(number * 64 + seat) * _STEP) & _WORD))
