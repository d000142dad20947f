"""Sets of small numbers held as bit masks.

Card number n has rank `n // 4 + 2` and suit `n % 4`, so a higher bit is a higher card.
"""

from typing import Any, Final

from mypy_extensions import i64, u64

ALL_CARDS: Final = 0xF_FFFF_FFFF_FFFF
CLUBS: Final = 0x1_1111_1111_1111
# Compiled, `tuple(... for seat in SEATS[players])` is made at its full size. A range's must grow.
SEATS: Final = [list(range(players)) for players in range(53)]
_BLANKS: Final[list[Any]] = [None] * 104


def bit(number: i64) -> i64:
    """The mask that holds `number` alone."""
    one: i64 = 1
    return one << number


def suit_mask(suit: i64) -> i64:
    """The thirteen cards of a suit."""
    clubs: i64 = CLUBS
    return clubs << suit


def rank_mask(rank: i64) -> i64:
    """The four cards of a rank from 2 to 14."""
    twos: i64 = 0b1111
    return twos << (4 * (rank - 2))


def beaten_by(cards: i64) -> i64:
    """Every card that is lower than one of `cards` in its own suit."""
    beaten = cards >> 4
    beaten |= beaten >> 4
    beaten |= beaten >> 8
    beaten |= beaten >> 16
    return beaten | beaten >> 32


def count(mask: i64) -> i64:
    """How many bits are set. mypyc would box the mask to call `int.bit_count`."""
    word = u64(mask)  # C compilers know these steps, and make them one instruction.
    word -= (word >> 1) & 0x5555_5555_5555_5555
    word = (word & 0x3333_3333_3333_3333) + ((word >> 2) & 0x3333_3333_3333_3333)
    word = (word + (word >> 4)) & 0x0F0F_0F0F_0F0F_0F0F
    return i64((word * 0x0101_0101_0101_0101 & 0xFFFF_FFFF_FFFF_FFFF) >> 56)


def highest(mask: i64) -> i64:
    """The largest number in a mask that is not empty."""
    return i64(int(mask).bit_length()) - 1


def lowest(mask: i64) -> i64:
    """The smallest number in a mask that is not empty."""
    return count((mask & -mask) - 1)


def nth(mask: i64, n: i64) -> i64:
    """The number with `n` smaller ones in the mask."""
    while n:
        mask &= mask - 1
        n -= 1
    return lowest(mask)


def members(mask: i64) -> list[int]:
    """The numbers in the mask, smallest first."""
    size = count(mask)
    found: list[int] = blanks(size)
    for place in range(size):
        found[place] = lowest(mask)
        mask &= mask - 1
    return found


def blanks(size: i64) -> list[Any]:
    """A list of up to 104 places to fill in, which is twice as quick as appending."""
    return _BLANKS[:size]
