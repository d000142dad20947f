"""Works out a seat's view of a Rules game from what its player has typed.

It swaps cards in the pack until the game's own code lets the moves be made and leaves the hand.
Several such games are found. Unless the seat sees the same in all, the text says too little.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from cardsim.core.account import Account, Moves, card_in, impossible
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.layout import check_copies, spaced
from cardsim.core.notation import bare, typed_words, words_and_cards
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.core.words import Slip, counted, seat_names
from cardsim.errors import UsageError
from cardsim.games.custom.pictures import picture
from cardsim.games.custom.position import RulesPosition
from cardsim.games.custom.stacked.dealing import dealt_in_order, turned_up
from cardsim.games.custom.state import Setup
from cardsim.games.custom.values import cards_in, place_meant, place_of, text_of

_EFFORT = 60_000  # Moves to make in the search for one game. A deal counts as a few.
_DEAL_EFFORT = 4
_PATIENCE = 60  # Swaps that get no further, before a new shuffle.
_FEWEST_GAMES, _MOST_GAMES = 3, 24


class _Miss(NamedTuple):
    """Why a pack does not give the account."""

    progress: tuple[int, int]
    error: UsageError
    wanted: list[Card]  # Swapping one of these for one of the `surplus` may help.
    surplus: list[Card]


def recall(account: Account) -> tuple[Size, View]:
    """The table and the view."""
    size = account.sized(0)
    setup: Setup = size.plan
    account.only(setup.name, "turned")
    check_copies([("your hand", account.hand)], setup.pack)
    check_copies([("--turned", account.layout.turned)], setup.pack)
    search = _Search(account, setup)
    games = [search.game()]
    with suppress(UsageError):
        while len(games) < (_MOST_GAMES if search.work < _EFFORT else _FEWEST_GAMES):
            games.append(search.game())
    # A rare deal may have something to announce, which the player would have mentioned.
    usual = min(len(game.log[0][2]) for game in games)
    views = [game.view(Rng(0)) for game in games if len(game.log[0][2]) == usual]
    for other in views[1:]:
        _check_alike(views[0], other, account)
    return size, views[0]


def _check_alike(one: Any, other: Any, account: Account) -> None:
    def seen(view: Any) -> list[str]:
        told = [spaced([text_of(move), *news]) for _, move, news in view._entries()]
        shown = [f"{key}: {picture(value)}" for key, value in view.visible.items()]
        return [
            spaced(view._log[0][2]),
            *told[1:],
            *shown,
            spaced(sorted(map(text_of, view.moves))),
        ]

    for first, second in zip(seen(one), seen(other), strict=False):
        if first != second:
            is_turned = not account.layout.turned and cards_in(first) != cards_in(second)
            remedy = (
                "Name the cards that the deal shows with --turned, or analyse"
                if is_turned
                else "Analyse"
            )
            raise UsageError(
                f"That does not settle what you saw, which might be {first[:80]!r} or "
                f"{second[:80]!r}. {remedy} a move of a recorded game."
            )


class _Search:
    def __init__(self, account: Account, setup: Setup) -> None:
        self._account, self._setup, self._words = account, setup, account.words
        self._names = seat_names(setup.players)
        self._moves = Moves(account.played).phrases
        self._parts = [[card_in(w) for w in words_and_cards(typed_words(m))] for m in self._moves]
        named = {*account.hand, *account.layout.turned, *(c for p in self._parts for c in p if c)}
        self._free = [card for card in setup.pack if card not in named] or setup.pack
        self._rng = Rng(0)
        self._first: int | None = None  # The first game's first seat, which the others keep to.
        self.work = 0

    def game(self) -> RulesPosition:
        """Another game that fits. Raises the error of the one that came nearest."""
        rng, enough = self._rng, self.work + _EFFORT
        nearest: _Miss | None = None
        while nearest is None or self.work < enough:
            rng.shuffle_list(order := self._setup.pack.copy())
            stream, idle, furthest = rng.word(), 0, (-1, 0)
            now: _Miss | None = None
            tried = order
            while idle < _PATIENCE and self.work < enough:
                if isinstance(miss := self._play(tried, stream), RulesPosition):
                    return miss
                idle = 0 if miss.progress > furthest else idle + 1
                furthest = max(furthest, miss.progress)
                nearest = miss if nearest is None or miss.progress > nearest.progress else nearest
                if now is None or miss.progress >= now.progress or not rng.below(10):
                    now, order = miss, tried
                if not now.surplus:
                    break
                tried = self._swapped(order, now)
        raise nearest.error

    def _swapped(self, order: list[Card], miss: _Miss) -> list[Card]:
        rng, order = self._rng, order.copy()
        unnamed = [card for card in miss.surplus if card in self._free] if rng.below(4) else []
        cards = rng.choice(miss.wanted or self._free), rng.choice(unnamed or miss.surplus)
        here, there = (
            rng.choice([n for n, each in enumerate(order) if each == card] or [0]) for card in cards
        )
        order[here], order[there] = order[there], order[here]
        return order

    def _play(self, order: list[Card], stream: int) -> RulesPosition | _Miss:
        account, position = self._account, dealt_in_order(self._setup, stream, order.copy)
        self.work += _DEAL_EFFORT
        first, shown = position.turn, turned_up(position) if account.layout.turned else []
        if self._first not in (None, first):
            return _Miss((0, 0), UsageError("No deal was found."), [], [])
        pairs = zip(account.layout.turned, shown, strict=False)
        if len(shown) < len(account.layout.turned):
            error = UsageError(f"The deal shows {counted(len(shown), 'card')}. Check --turned.")
            return _Miss((0, 0), error, [], [])
        for place, (card, other) in enumerate(pairs):
            if card != other:
                error = UsageError(f"No deal was found that shows {card}. Check --turned.")
                return _Miss((0, place), error, [card], [other])
        for number in range(1, len(self._moves) + 2):
            if position.over:
                error = UsageError(f"The game is over after {counted(number - 1, 'move')}.")
                return _Miss((number, -99), error, [], self._free)
            if number <= len(self._moves) and (miss := self._make(position, number)):
                return miss
        if miss := self._compare_hands(position):
            return miss
        self._first = first
        position.read_hands()
        return position

    def _make(self, position: RulesPosition, number: int) -> _Miss | None:
        self.work += 1
        text, parts, seat = self._moves[number - 1], self._parts[number - 1], position.turn
        try:
            position._record(self._place(position, text, parts))
        except Slip:
            hand, offered = position._seen()[0].to_list(), cards_in(position.choices)
            lacking = [card for card in parts if card and card not in hand + offered]
            why = "No deal was found in which that seat could make it."
            error = impossible(number, seat, text, why)
            return _Miss(
                (number, -len(lacking)), error, lacking, hand if lacking else offered or hand
            )
        return None

    def _place(self, position: RulesPosition, text: str, parts: list[Any]) -> int:
        """The number of the move that some text names. Raises Slip."""
        choices = position.choices
        if parts and all(parts):
            place = place_of(parts[0], choices) if len(parts) == 1 else -1
            if (place := place if place >= 0 else place_meant(parts, choices)) >= 0:
                return place
            if any(isinstance(move, Card) for move in choices) or not cards_in(choices):
                raise Slip([])
        for place, move in enumerate(choices):
            if bare(text_of(move)) == bare(text):
                return place
        if self._setup.has_secrets:
            shown = [text_of(self._setup.public(position.state, move)) for move in choices]
            if places := [place for place, each in enumerate(shown) if bare(each) == bare(text)]:
                return self._rng.choice(places)
        self.work += len(choices)
        view = position.view(self._rng)
        return place_of(self._words.read_written(Moves(f"{text},"), view, self._names), choices)

    def _compare_hands(self, position: RulesPosition) -> _Miss | None:
        account, last = self._account, len(self._moves) + 1
        hand: Cards = position._seen()[0]
        wanted, surplus = (account.hand - hand).to_list(), (hand - account.hand).to_list()
        try:
            account.check_seat(position.turn)
        except UsageError as error:
            return _Miss((last, -98), error, [], [])
        try:
            account.check_count(len(hand), "that is what the deal and these moves leave")
        except UsageError as error:
            return _Miss((last, -97), error, wanted, surplus or self._free)
        if not wanted:
            return None
        problem = f"No deal was found in which it is your turn now and you hold {wanted[0]}."
        remedy = "Check --hand and --played."
        return _Miss((last, -len(wanted)), UsageError(f"{problem} {remedy}"), wanted, surplus)
