"""The errors that cardsim reports in a sentence, without a traceback."""

import re
from collections.abc import Iterable

# Whole sequences for colours, the cursor and titles, and the first half of a Windows line end.
_SEQUENCES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b\n]*(\a|\x1b\\)|\r(?=\n)")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class CardsimError(Exception):
    """Something stopped the work. The message names the cause and the remedy."""

    exit_status = 1

    def __str__(self) -> str:
        return plain_text(super().__str__())  # It often quotes a user or a program.


class UsageError(CardsimError, ValueError):
    """The request cannot be carried out as given."""

    exit_status = 2


class BotFault(CardsimError):
    """A bot broke a rule, raised, hung or crashed."""


class GameError(CardsimError):
    """A user's game raised, hung or broke the contract. No bot is to blame."""

    def __init__(self, problem: str, remedy: str, detail: str = "") -> None:
        super().__init__(problem, remedy, detail)
        self.problem, self.remedy, self.detail = problem, remedy, detail

    def __str__(self) -> str:
        return plain_text(f"{self.problem} {self.remedy}\n{self.detail}".strip())


def plain_text(text: str) -> str:
    """Text that a terminal shows and does not obey. Of control codes, tabs and newlines stay."""
    return _CONTROLS.sub("?", _SEQUENCES.sub("", text)) if _CONTROLS.search(text) else text


def suggest(word: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known word, or nothing if none is near."""
    from difflib import get_close_matches

    return "".join(f" Did you mean {near}?" for near in get_close_matches(word, list(known), n=1))
