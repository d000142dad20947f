"""Works out a seat's view of Crazy Eights from what its player has typed."""

from collections import Counter
from typing import Any, NamedTuple

from cardsim.core import bits
from cardsim.core.account import Account, Moves, card_in, impossible
from cardsim.core.card import CARDS, Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.layout import check_copies, check_room
from cardsim.core.moves import DRAWING, PASSING, number_of
from cardsim.core.piles import Hand, stacked
from cardsim.core.rng import Rng
from cardsim.core.view import View
from cardsim.core.words import Slip, counted
from cardsim.errors import UsageError
from cardsim.games.eights.rules import EightsPosition
from cardsim.games.eights.view import UNNAMED, Opening


class _Step(NamedTuple):
    text: str
    drawn: Card | None  # As in `draw:QH`.


def recall(account: Account) -> tuple[Size, View]:
    """The table and the view. Without `others`, all the hands began with the same size."""
    account.only("crazy-eights", "turned", "others")
    if not account.layout.turned:
        raise UsageError("Name the face-up card from before any moves, as in --turned 9H.")
    check_room("turned", account.layout.turned, 1)
    steps = _steps(Moves(account.played))
    size = account.sized(0 if steps or account.others else len(account.hand))
    sizes = (size.hand_size,) * size.players
    if account.others:
        sizes = _dealt_sizes(account, size, steps)
    past = _Past(account, size, sizes, steps)
    seat = past.position.turn
    if past.position.over or 0 in past.sizes:
        raise UsageError("The game is over after these moves. Give only those before yours.")
    account.check_seat(seat)
    change = past.sizes[seat] - sizes[seat]
    why = f"{sizes[seat]} are dealt, and your moves make that {change:+} (or use --others)"
    account.check_count(past.sizes[seat], why)
    return size, past.view()


def _steps(moves: Moves) -> list[_Step]:
    steps: list[_Step] = []
    while moves:
        first, colon, second = (text := moves.take()).partition(":")
        if colon and first in ("d", "draw"):
            if (card := card_in(second)) is None and second != "?":
                raise UsageError(f"{second[:20]!r} is not a card. Write a draw like draw:QH.")
            steps.append(_Step("draw", card))
        else:
            steps.append(_Step(text, None))
    return steps


def _dealt_sizes(account: Account, size: Size, steps: list[_Step]) -> tuple[int, ...]:
    """How many cards each seat held before the moves, given how many it holds now."""
    now = [len(account.hand), *account.others]
    if len(now) != size.players or min(now) < 1:
        raise UsageError(f"--others needs {size.players - 1} numbers of cards, each at least 1.")
    if not steps and account.seat:
        account.check_seat(0)
    # The stock at the start is what is left now, less the cards drawn, and so on back.
    draws = sum(step.text in ("d", "draw") for step in steps)
    plays = sum(card_in(step.text) is not None for step in steps)
    stock = 52 * size.decks - 1 - (sum(now) + plays - draws)
    if stock < 0:
        raise UsageError(f"The hands hold more cards than {counted(size.decks, 'deck')} can give.")
    past = _Past(account, size, (len(steps) + 1,) * size.players, steps, stock)
    seat = max(past.position.turn, 0)
    sizes = tuple(
        now[(each - seat) % size.players] - past.sizes[each] + len(steps) + 1
        for each in range(size.players)
    )
    if min(sizes) < 1:
        raise UsageError(f"Seat {sizes.index(min(sizes))} has drawn more cards than it can hold.")
    return sizes


class _Past:
    """Takes the moves through the rules, lending each seat the card that it plays."""

    def __init__(
        self,
        account: Account,
        size: Size,
        sizes: tuple[int, ...],
        steps: list[_Step],
        stock: int | None = None,
    ) -> None:
        starter = account.layout.turned[0]
        stock = 52 * size.decks - 1 - sum(sizes) if stock is None else stock
        opening = Opening(starter, starter.number & 3, sizes, stock, size.decks, size.plan)
        self.position = EightsPosition([Hand() for _ in sizes], stacked([starter] * stock), opening)
        self.sizes, self._words = list(sizes), account.words
        self._hand, self._pack = account.hand, CARDS * size.decks
        self._lacks = [
            0
        ] * size.players  # What each cannot hold, having passed and not drawn since.
        self._taken: list[list[Card | None]] = [[] for _ in sizes]  # From reshuffled stocks.
        self._drawn: list[Counter[Card]] = [Counter() for _ in sizes]  # Named, and not yet played.
        self._stock: list[Card] = []  # The latest reshuffled one, less the cards named from it.
        for number, step in enumerate(steps, 1):
            if self.position.over or 0 in self.sizes:
                raise UsageError(f"The game is over after move {number - 1} of --played.")
            self._make(number, step)

    def _make(self, number: int, step: _Step) -> None:
        position, seat = self.position, self.position.turn
        card = card_in(step.text)
        fitting = position.playable() if position.suit != UNNAMED else 0
        # It needs a card to keep, lest the rules take it to have won.
        spare = CARDS[bits.lowest(bits.ALL_CARDS & ~fitting)]
        position.hands[seat] = Hand([spare, *[card] * (card is not None)])
        try:
            if step.text.isdecimal():
                raise Slip(["Name a card, such as QH or 10S."])
            move = number_of(self._words.read_typed(step.text, position.view(Rng(0)), ())[0])
        except Slip as slip:
            why: Any = slip.line
            if not (card or step.text in ("d", "draw", "p", "pass") or position.suit == UNNAMED):
                why = "Name a card, such as QH or 10S, or write draw or pass."
            raise impossible(number, seat, step.text, why) from None
        if card is not None:
            self._check_copies(f"move {number}", Cards(card))
            if self._lacks[seat] >> move & 1:
                raise impossible(number, seat, card, "That seat passed when this card fitted.")
            self._drawn[seat] -= Counter([card])
        elif move == DRAWING:
            self._draw(number, seat, step.drawn)
        elif move == PASSING and not position._may_pass():
            self._lacks[seat] |= fitting
        self.sizes[seat] += (move == DRAWING) - (card is not None)
        position.hands[seat] = Hand([spare, *[card] * (card is not None)][: 2 * (move != DRAWING)])
        stocks = position.reshuffles()
        position._record(move)
        position.hands[seat] = Hand()
        if position.reshuffles() > stocks:
            self._stock = position.face_down()

    def _draw(self, number: int, seat: int, card: Card | None) -> None:
        self._lacks[seat] = 0
        if card is not None:
            self._drawn[seat][card] += 1
        if self.position.reshuffles():
            self._taken[seat].append(card)
            if card is not None and card not in self._stock:
                raise impossible(number, seat, f"draw:{card}", "The stock had no such card.")
            if card is not None:
                self._stock.remove(card)

    def _check_copies(self, place: str, cards: Cards) -> None:
        position = self.position
        pile = bits.members(position.pile) + bits.members(position.pile_doubles) + [position.top]
        check_copies([("the discards", [CARDS[n] for n in pile]), (place, cards)], self._pack)

    def view(self) -> View:
        """That of the seat to move, which holds the account's hand."""
        position, hand, seat = self.position, self._hand, self.position.turn
        self._check_copies("your hand", hand)
        if kept := [card for card in hand if self._lacks[seat] >> card.number & 1]:
            raise UsageError(f"You cannot have passed while you held {kept[0]}, which fitted.")
        if lost := self._drawn[seat] - Counter(hand):
            raise UsageError(f"You drew {min(lost)}, so it must be in your hand or a later move.")
        if None in self._taken[seat]:
            raise UsageError("Name each card that you drew after a reshuffle, as in draw:QH.")
        if position.shuffler is not None:
            position.shuffler.taken[seat] = tuple(card.number for card in self._taken[seat] if card)
        position.hands[seat] = Hand(hand)
        return position.view(Rng(0))
