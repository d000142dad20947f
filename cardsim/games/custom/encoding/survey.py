"""Finds out what a user's game shows and offers, by playing it at random from a fixed seed."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Any, NamedTuple

from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.rng import Streams
from cardsim.core.suits import SUITS, Rank, Suit
from cardsim.games.custom.position import dealt
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import text_of

MOST_GAMES = 300
MOST_MOVES = 10_000  # No game is begun after so many.
MOST_LISTED = 4_000  # Beyond so many different moves, the commonest are kept.
_MOST_OF_A_FORM = 1_000


class Survey(NamedTuple):
    """What some games showed. It is the same in every process, as the game itself must be."""

    moves: list[Any]  # Those that were offered, with others of the same forms.
    widest: int  # The most that one decision offered.
    sights: list[dict[str, Any]]  # What `visible` gave.
    public: list[Any]  # The moves that were made, as the others saw them.


def identity(value: Any) -> Any:
    """A key for a plain value. `==` cannot compare a card with a word, and takes 0 for clubs."""
    if isinstance(value, tuple):
        return 0, tuple([identity(part) for part in value])
    if isinstance(value, Card):
        return 1, value.number
    if isinstance(value, Cards):
        return 2, value.mask, value.doubles
    if isinstance(value, int | float) and not isinstance(value, bool | Suit):
        return 3, float(value) if isinstance(value, float) else int(value)
    return 4, repr(value)


def surveyed(setup: Setup) -> Survey:
    """Plays the games."""
    streams = Streams(0, "survey")
    moves: dict[Any, Any] = {}
    offers: Counter[Any] = Counter()
    widest, sights, public = 0, [], []
    for number in range(MOST_GAMES):
        position, rng = dealt(setup, streams.stream(number).state, None), streams.stream(number, 1)
        while not position.over:
            if len(position.choices) > 1:
                offered = {identity(move): move for move in position.choices}
                moves |= offered
                offers.update(offered.keys())
                widest = max(widest, len(position.choices))
                sights.append(position._seen()[1])
            position._record(position._random_move(rng))
        public += [entry[1] for entry in position.log[1:]]
        if len(public) >= MOST_MOVES or offers.total() > 50 * MOST_MOVES:
            break
    common = [moves[key] for key, _ in offers.most_common(MOST_LISTED)]
    return Survey(in_order([*common, *_alike(common, setup)]), widest, sights, public)


def in_order(moves: Iterable[Any]) -> list[Any]:
    """The different ones, in an order that does not depend on when they were met."""
    different = {identity(move): move for move in moves}
    return [different[key] for key in sorted(different)]


def names_of(moves: list[Any]) -> list[str]:
    """A different name for each."""
    texts = [text_of(move) for move in moves]
    uses = Counter(texts)
    return [repr(move) if uses[text] > 1 else text for move, text in zip(moves, texts, strict=True)]


def _alike(moves: list[Any], setup: Setup) -> list[Any]:
    """What `("ask", 1, 7)` suggests: the same with any card, suit, rank or number in range.

    A form with several cards is left as it was met, since few of their combinations will be moves.
    """
    forms: dict[Any, list[tuple[Any, ...]]] = {}
    for move in moves:
        parts = move if isinstance(move, tuple) else (move,)
        form = [type(p) if type(p) in (Card, Suit, Rank, int) else identity(p) for p in parts]
        if form.count(Card) < 2:
            forms.setdefault((isinstance(move, tuple), *form), []).append(parts)
    alike: list[Any] = []
    for (is_tuple, *_), met in forms.items():
        choices = [_choices(column, setup) for column in zip(*met, strict=True)]
        if prod(map(len, choices)) <= min(_MOST_OF_A_FORM, MOST_LISTED - len(alike)):
            alike += [parts if is_tuple else parts[0] for parts in product(*choices)]
    return alike


def _choices(met: tuple[Any, ...], setup: Setup) -> Any:
    """All that one part of a move might be."""
    kind = type(met[0])
    if kind is int:
        return range(min(met), min(max(met), min(met) + _MOST_OF_A_FORM) + 1)
    if kind is Card:
        return in_order(setup.pack)
    if kind is Rank:
        return in_order(card.rank for card in setup.pack)
    return SUITS if kind is Suit else met[:1]
