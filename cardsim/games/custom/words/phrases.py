"""Puts a game's own values and sentences into lines, with names for seats and cards in colour."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.notation import RANK_LETTERS
from cardsim.core.suits import Rank, Suit
from cardsim.core.words import Piece
from cardsim.games.custom.description import running
from cardsim.games.custom.guard import broken
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import CARD_IN_TEXT, pieces_of

_SEAT = r"[0-9]{1,2}\b"
_REPRS = re.compile(r"[\[({](?:Card\('\w\w'\)(?:, ?)?)+[\])}]")
_MENTIONS = re.compile(
    rf"({CARD_IN_TEXT.pattern}|\b[Ss]eat {_SEAT}|\b[Ss]eats (?:{_SEAT},? )+and {_SEAT})"
)


def phrase(text: str, names: Sequence[str]) -> list[Piece]:
    """A game's text, with each card as a Card and a name in place of `seat 2`."""
    pieces: list[Piece] = []
    for place, part in enumerate(_MENTIONS.split(_without_reprs(text))):
        if place % 2:
            pieces.append(Card(part) if len(part) == 2 else _with_names(part, names))
        elif part:
            pieces.append(part)
    return pieces


def _without_reprs(text: str) -> str:
    """A list in an f-string comes as `[Card('3H'), Card('5C')]`."""
    return _REPRS.sub(lambda found: " ".join(CARD_IN_TEXT.findall(found[0])), text)


def _with_names(seats: str, names: Sequence[str]) -> str:
    if any(int(number) >= len(names) for number in re.findall(_SEAT, seats)):
        return seats
    return re.sub(_SEAT, lambda number: names[int(number[0])], seats.partition(" ")[2])


def spelt(move: object, names: Sequence[str]) -> list[Piece]:
    """A move in its own words. A card's rank is as the card shows it, so 12 is Q."""
    pieces: list[Piece] = []
    for piece in pieces_of(move):
        if isinstance(piece, Card | Suit):
            pieces.append(piece)
        elif isinstance(piece, Rank) and piece > 10:
            pieces.append(RANK_LETTERS[piece - 2])
        else:
            pieces += phrase(str(piece), names)
    return pieces or [repr(move)]


def is_cards(value: object) -> bool:
    """Whether a value is one or more cards, and nothing else."""
    if isinstance(value, tuple | Cards):
        return bool(value) and all(isinstance(each, Card) for each in value)
    return isinstance(value, Card)


def described(state: Any, move: object) -> str:
    """What the game calls a move that is about to be made, if anything."""
    with running(type(state)):
        text = state.describe(move)
    if not isinstance(text, str | None):
        remedy = 'Return words such as "asks seat 2 for sevens", or None.'
        raise broken(type(state), "describe", "did not return text", remedy)
    return " ".join((text or "").split())


def described_blind(setup: Setup, seat: int, move: object) -> str:
    """The same, from a game that has no cards to give away. It is nothing if that needs them."""
    blank = setup.game.__new__(setup.game)
    with suppress(Exception):
        blank.players, blank.turn = setup.players, seat
        blank.rules = blank.options = dict(setup.options)
        return described(blank, move)
    return ""


def singular(unit: str) -> str:
    """`books` as `book`, `pennies` as `penny` and `cards left` as `card left`."""
    for ending, one in ((r"(?<=\w\w)ies", "y"), ("(?<=ch|sh|ss)es", ""), (r"(?<=\w[^su\W])s", "")):
        if (changed := re.sub(rf"{ending}\b", one, unit, count=1)) != unit:
            return changed
    return unit
