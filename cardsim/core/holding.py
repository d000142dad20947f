"""What one seat knows for certain about another's hand."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr


@final
@mypyc_attr(acyclic=True)
class Holding:
    """A seat holds `size` hidden cards, and none of them is in the mask `barred`."""

    def __init__(self, seat: i64, size: i64, barred: i64) -> None:
        self.seat: Final = seat
        self.size: Final = size
        self.barred: Final = barred
