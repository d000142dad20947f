"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from collections.abc import Sequence
from typing import Any

from cardsim.core.card import CARDS, Card, as_card
from cardsim.core.cards import Cards, CardsLike
from cardsim.core.history import Reader
from cardsim.core.moves import PASS, Turn, number_of
from cardsim.core.notation import read_suit
from cardsim.core.piles import Deck, Hand
from cardsim.core.rng import Rng
from cardsim.core.suits import Suit
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import UNNAMED, EightsView, Opening, sizes_after


def eights_view(
    hand: CardsLike,
    top: Card | str,
    *,
    suit: Suit | str | None = None,
    naming: bool = False,
    others: Sequence[int] = (7, 7, 7),
    stock_size: int | None = None,
    decks: int = 2,
    seed: int = 0,
) -> EightsView:
    """Seat 0's view, where `others` are the later seats' hand sizes.

    With `naming`, seat 0 has just played the eight on top and must name a suit.
    """
    held, card = Cards(hand), as_card(top)
    if (naming or suit is not None) and card.rank != 8:
        raise ValueError(f"Only an eight has a suit named for it, and {card} is on top.")
    if not held or not others or min(others) < 1:
        raise ValueError("There must be at least two hands, each with at least one card.")
    if decks not in (1, 2) or any((held + card).count(each) > decks for each in held):
        raise ValueError("There are 1 or 2 decks, and each has one copy of a card.")
    room = 52 * decks - 1 - len(held) - sum(others)
    stock = room if stock_size is None else stock_size
    if not 0 <= stock <= room:
        raise ValueError(f"The hands and the stock need more than {52 * decks} cards.")
    named = None if naming else read_suit(str(card.suit if suit is None else suit))
    sizes = (len(held), *others)
    return _rebuild(0, held, sizes, stock, decks, card, [], card, named).view(Rng(seed))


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
    position = EightsPosition(hands, Deck([CARDS[0]] * stock_size), opening)
    for turn in history:
        position.note(turn.seat, number_of(turn.move))
    dealt = sizes_after(sizes, Reader(position.pages, position.page), -1)
    position.opening = Opening(starter, dealt, decks)
    position.turn = seat
    position.top = top.number
    position.suit = UNNAMED if suit is None else int(suit)
    for turn in history:
        position.passes = position.passes + 1 if turn.move is PASS else 0
    return position
