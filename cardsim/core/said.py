"""A move that is more than a card or a suit, as a history shows it."""

from typing import Any, NamedTuple


class Said(NamedTuple):
    """A `bid`, `give`, `bury`, `call` or `alone`. The value of a secret one is None."""

    kind: str
    value: Any

    def __str__(self) -> str:
        if self.kind == "alone":
            return "alone" if self.value else "together"
        return f"{self.kind}:{'?' if self.value is None else self.value}"
