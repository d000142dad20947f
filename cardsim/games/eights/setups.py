"""Builds positions and views from what one seat knows: for tests, search and other processes."""

from collections.abc import Sequence
from typing import Any, SupportsIndex, cast

from mypy_extensions import i64

from cardsim.core import bits
from cardsim.core.arguments import Given, between, shown, whole
from cardsim.core.card import CARDS, CardLike, SuitLike, as_card, suit_number
from cardsim.core.cards import Cards, CardsLike
from cardsim.core.game import Deal, Size
from cardsim.core.layout import Layout, check_cards, check_room, fixed_places
from cardsim.core.moves import DRAWING
from cardsim.core.options import Rule, choose
from cardsim.core.piles import Hand, stacked
from cardsim.core.rng import Rng, resumed
from cardsim.core.stacking import Stacking
from cardsim.games.eights.evidence import origins
from cardsim.games.eights.house import OPTIONS, house_of
from cardsim.games.eights.retrace import Retrace
from cardsim.games.eights.rules import MOST_PLAYERS, EightsPosition, dealt_from
from cardsim.games.eights.view import UNNAMED, EightsView, Opening


def eights_view(
    hand: CardsLike,
    top: CardLike,
    *,
    suit: SuitLike | None = None,
    naming: Given[bool] = False,
    others: Sequence[SupportsIndex] = (7, 7, 7),
    stock_size: SupportsIndex | None = None,
    decks: SupportsIndex = 2,
    rule: Given[Rule] = (),
    direction: SupportsIndex = 1,
    seed: SupportsIndex = 0,
) -> EightsView:
    """Seat 0's view, where `others` are the later seats' hand sizes.

    With `naming`, seat 0 has just played the eight on top and must name a suit.
    """
    held, card = Cards(hand), as_card(top)
    if (naming or suit is not None) and card.rank != 8:
        raise ValueError(f"Only an eight has a suit named for it, and {card} is on top.")
    sizes = (len(held), *[int(between("Each of `others`", size, 0, 104)) for size in others])
    if not 2 <= len(sizes) <= MOST_PLAYERS or min(sizes) < 1:
        raise ValueError(
            f"There must be from two hands to {MOST_PLAYERS}, each with at least one card."
        )
    packs = int(between("decks", decks, 1, 2))
    if any((held + card).count(each) > packs for each in held):
        raise ValueError("There are 1 or 2 decks, and each has one copy of a card.")
    room = 52 * packs - 1 - sum(sizes)
    stock = room if stock_size is None else int(between("stock_size", stock_size, 0, 104))
    if not 0 <= stock <= room:
        raise ValueError(f"The hands and the stock need more than {52 * packs} cards.")
    house = house_of(dict(choose("crazy-eights", OPTIONS, cast(Rule, rule))))
    way = whole(direction)
    if way is None or not (way == 1 or (way == -1 and house.reversals)):
        raise ValueError(f"direction is 1, or -1 with aces=reverse, not {shown(direction)}.")
    named = i64(UNNAMED) if naming else suit_number(card.suit if suit is None else suit)
    hands = [Hand(None if seat else held) for seat in range(len(sizes))]
    opening = Opening(card, named, sizes, stock, packs, house)
    position = EightsPosition(hands, stacked([CARDS[0]] * stock), opening)
    position.direction = way
    return cast(EightsView, position.view(Rng(seed)))


def arrange(size: Size, layout: Layout) -> Deal:
    """What deals games with that layout."""
    pack = CARDS * size.decks
    layout.only("crazy-eights", "turned", "stock")
    check_cards(layout, pack, size.hand_size)
    check_room("turned", layout.turned, 1)
    check_room("stock", layout.stock, len(pack) - size.players * size.hand_size - 1)
    stacking = Stacking(pack, fixed_places(layout, size.hand_size, 1))
    return lambda size, rng: dealt_from(stacked(stacking.shuffled(rng)), size, rng)


def rewound(now: EightsPosition, rng: Rng) -> tuple[EightsPosition, list[int]]:
    """The deal and the moves behind a sampled position that still has its first stock."""
    hands, turns = now.copy_hands(), now._turn_numbers()
    stock = now.stock.to_list()[::-1]
    following: i64 = 0  # The turn after the one that is being undone.
    for turn in turns[::-1]:
        hand = hands[turn >> 9]
        if turn & 511 < DRAWING:
            hand._add(CARDS[turn & 511])
        elif turn & 511 == DRAWING:  # A card that was played at once was most likely drawn.
            was_played = following and following >> 9 == turn >> 9 and following & 511 < DRAWING
            stock.append(CARDS[following & 511] if was_played else rng.choice(hand.cards))
            hand._drop(bits.bit(stock[-1].number))
        following = turn
    start = EightsPosition(hands, stacked(stock[::-1]), now.opening)
    if start.shuffler is not None and now.shuffler is not None:
        start.shuffler.luck = resumed(now.shuffler.luck.state)
    return start, [turn & 511 for turn in turns]


def imagine(view: EightsView) -> EightsPosition:
    """The position of a view, with the other hands empty and stand-ins in the stock."""
    past = Retrace(view)
    while past.step():
        pass
    position = past.position
    position.pages, position.page = view._pages, view._page
    position.turn, position.direction = view.seat, view.direction
    position.hands[view.seat] = Hand(view.hand)
    shuffler = position.shuffler
    if shuffler is not None and shuffler.stocks:
        shuffler.taken[view.seat] = view._taken or ()
        shuffler.origins = origins(view)
    return position


def describe(view: EightsView) -> dict[str, Any]:
    """The fields that Crazy Eights adds to a protocol message."""
    return {
        "top": str(view.top),
        "suit": str(view.suit),
        "hand_sizes": view.hand_sizes,
        "stock_size": view.stock_size,
        "starter": str(view.starter),
        "decks": view.decks,
        "direction": view.direction,
        "rules": view.rules,
    }
