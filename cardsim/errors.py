"""The errors that cardsim reports in a sentence, without a traceback."""

from collections.abc import Iterable


class CardsimError(Exception):
    """Something stopped the work. The message names the cause and the remedy."""

    exit_status = 1


class UsageError(CardsimError, ValueError):
    """The request cannot be carried out as given."""

    exit_status = 2


class BotFault(CardsimError):
    """A bot broke a rule, raised, hung or crashed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known word, or nothing if none is near."""
    from difflib import get_close_matches

    return "".join(f" Did you mean {near}?" for near in get_close_matches(word, list(known), n=1))
