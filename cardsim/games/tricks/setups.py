"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from typing import Any, SupportsIndex, cast

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import between
from cardsim.core.card import Card, as_card
from cardsim.core.cards import Cards, CardsLike, in_order, masked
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
    players: SupportsIndex = 4,
    first: SupportsIndex = 0,
    seed: SupportsIndex = 0,
) -> TrickView:
    """The view of the seat to move after the tricks in `played` and the cards in `trick`."""
    held, leftovers = Cards(hand), Cards(table)
    finished, current = in_order(played), in_order(trick)
    seats = between("players", players, 2, 52)
    leader = between("first", first, 0, seats - 1)
    if len(finished) % seats or len(current) >= seats:
        raise ValueError(f"`played` takes whole tricks of {seats} cards, and `trick` fewer.")
    if not held:
        raise ValueError("The hand needs at least one card.")
    if twice := (held + leftovers + finished + current).doubles:
        raise ValueError(f"One deck cannot hold two of {masked(twice, 0)}.")
    position = _rebuild(seats, leader, leftovers, finished + current, held)
    _check_following(position)
    return cast(TrickView, position.view(Rng(seed)))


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


def _check_following(position: TrickPosition) -> None:
    """Refuses a history in which a seat did not follow a suit that it turns out to have held."""
    held, turns = [hand.mask for hand in position.hands], position.history
    for place in range(len(turns) - 1, -1, -1):
        seat, card = turns[place].seat, as_card(turns[place].move)
        lead = as_card(turns[place - place % position.players].move)
        kept = held[seat] & bits.suit_mask(lead.suit)
        if kept and card.suit is not lead.suit:
            raise ValueError(
                f"Seat {seat} cannot have played {card} on a lead of {lead}, because it held "
                f"{masked(kept, 0)} and had to follow. Check `played`, `trick` and `first`."
            )
        held[seat] |= bits.bit(card.number)


def _rebuild(
    players: i64, first: i64, table: Cards, played: list[Card], hand: Cards
) -> TrickPosition:
    tricks = len(played) // players + hand.size()
    position = TrickPosition([Hand() for _ in range(players)], first, table.mask, tricks)
    for card in played:
        position._record(card.number)
    position.hands[position.turn] = Hand(hand)
    return position
