"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from typing import Any

from mypy_extensions import i64

from cardsim.core.card import Card, as_card
from cardsim.core.cards import Cards, CardsLike, in_order
from cardsim.core.piles import Hand
from cardsim.core.rng import Rng
from cardsim.games.tricks.rules import TrickPosition
from cardsim.games.tricks.view import TrickView


def trick_view(
    hand: CardsLike,
    trick: CardsLike = "",
    *,
    played: CardsLike = "",
    table: CardsLike = "",
    players: int = 4,
    first: int = 0,
    seed: int = 0,
) -> TrickView:
    """The view of the seat to move after the tricks in `played` and the cards in `trick`."""
    held, leftovers = Cards(hand), Cards(table)
    finished, current = in_order(played), in_order(trick)
    if not (2 <= players <= 52 and 0 <= first < players):
        raise ValueError("There must be 2 to 52 players, and `first` must be one of their seats.")
    if len(finished) % players or len(current) >= players:
        raise ValueError(f"`played` takes whole tricks of {players} cards, and `trick` fewer.")
    if not held:
        raise ValueError("The hand needs at least one card.")
    if twice := (held + leftovers + finished + current).doubles:
        raise ValueError(f"One deck cannot hold two of {Cards(None, twice, 0)}.")
    return _rebuild(players, first, leftovers, finished + current, held).view(Rng(seed))


def imagine(view: TrickView) -> TrickPosition:
    """The position of a view, with the other hands empty."""
    history = view.history
    first = history[0].seat if history else view.seat
    played = [as_card(turn.move) for turn in history]
    return _rebuild(view.players, first, view.table, played, view.hand)


def describe(view: TrickView) -> dict[str, Any]:
    """The fields that tricks adds to a protocol message."""
    leading = view.winning is None
    return {
        "trick": [str(card) for card in view.trick],
        "lead_suit": None if leading else str(view.lead_suit),
        "winning": None if leading else str(view.winning),
        "table": str(view.table).split(),
        "tricks_won": view.tricks_won,
    }


def _rebuild(
    players: i64, first: i64, table: Cards, played: list[Card], hand: Cards
) -> TrickPosition:
    tricks = len(played) // players + hand.size()
    position = TrickPosition([Hand() for _ in range(players)], first, table.mask, tricks)
    for card in played:
        position.record(card.number)
    position.hands[position.turn] = Hand(hand)
    return position
