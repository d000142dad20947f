"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from collections.abc import Sequence
from typing import Any, SupportsIndex, cast

from cardsim.core.arguments import Given, between
from cardsim.core.card import CARDS, Card, CardLike, SuitLike, as_card, suit_number
from cardsim.core.cards import Cards, CardsLike
from cardsim.core.history import Reader
from cardsim.core.moves import PASS, Turn, number_of
from cardsim.core.piles import Hand, stacked
from cardsim.core.rng import Rng
from cardsim.core.suits import SUITS, Suit
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import UNNAMED, EightsView, Opening, sizes_after


def eights_view(
    hand: CardsLike,
    top: CardLike,
    *,
    suit: SuitLike | None = None,
    naming: Given[bool] = False,
    others: Sequence[SupportsIndex] = (7, 7, 7),
    stock_size: SupportsIndex | None = None,
    decks: SupportsIndex = 2,
    seed: SupportsIndex = 0,
) -> EightsView:
    """Seat 0's view, where `others` are the later seats' hand sizes.

    With `naming`, seat 0 has just played the eight on top and must name a suit.
    """
    held, card = Cards(hand), as_card(top)
    if (naming or suit is not None) and card.rank != 8:
        raise ValueError(f"Only an eight has a suit named for it, and {card} is on top.")
    sizes = (len(held), *[int(between("Each of `others`", size, 0, 104)) for size in others])
    if not 2 <= len(sizes) <= 52 or min(sizes) < 1:
        raise ValueError("There must be from two hands to 52, each with at least one card.")
    packs = int(between("decks", decks, 1, 2))
    if any((held + card).count(each) > packs for each in held):
        raise ValueError("There are 1 or 2 decks, and each has one copy of a card.")
    room = 52 * packs - 1 - sum(sizes)
    stock = room if stock_size is None else int(between("stock_size", stock_size, 0, 104))
    if not 0 <= stock <= room:
        raise ValueError(f"The hands and the stock need more than {52 * packs} cards.")
    named = None if naming else SUITS[suit_number(card.suit if suit is None else suit)]
    position = _rebuild(0, held, sizes, stock, packs, card, [], card, named)
    return cast(EightsView, position.view(Rng(seed)))


def imagine(view: EightsView) -> EightsPosition:
    """The position of a view, with the other hands empty and stand-ins in the stock."""
    return _rebuild(
        view.seat,
        view.hand,
        view.hand_sizes,
        view.stock_size,
        view.decks,
        view.starter,
        list(view.history),
        view.top,
        view.suit if view.decision == "play" else None,
    )


def describe(view: EightsView) -> dict[str, Any]:
    """The fields that Crazy Eights adds to a protocol message."""
    return {
        "top": str(view.top),
        "suit": str(view.suit),
        "hand_sizes": view.hand_sizes,
        "stock_size": view.stock_size,
        "starter": str(view.starter),
        "decks": view.decks,
    }


def _rebuild(
    seat: int,
    hand: Cards,
    sizes: tuple[int, ...],
    stock_size: int,
    decks: int,
    starter: Card,
    history: list[Turn],
    top: Card,
    suit: Suit | None,
) -> EightsPosition:
    hands = [Hand(hand if other == seat else None) for other in range(len(sizes))]
    opening = Opening(starter, sizes, decks)
    position = EightsPosition(hands, stacked([CARDS[0]] * stock_size), opening)
    for turn in history:
        position._note(turn.seat, number_of(turn.move))
    dealt = sizes_after(sizes, Reader(position.pages, position.page), -1)
    position.opening = Opening(starter, dealt, decks)
    position.turn = seat
    position.top = top.number
    position.suit = UNNAMED if suit is None else int(suit)
    for turn in history:
        position.passes = position.passes + 1 if turn.move is PASS else 0
    return position
