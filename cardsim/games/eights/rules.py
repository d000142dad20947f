"""The rules of Crazy Eights."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from cardsim.core import bits
from cardsim.core.card import Card
from cardsim.core.cards import Cards
from cardsim.core.game import Size
from cardsim.core.moves import DRAWING, NAMING, PASSING
from cardsim.core.piles import Deck, Hand, stacked
from cardsim.core.position import OVER, WIN, Position
from cardsim.core.rng import Rng, resumed
from cardsim.games.eights.house import EIGHTS, MOST_TURNS, points
from cardsim.games.eights.shuffler import Shuffler
from cardsim.games.eights.view import UNNAMED, EightsView, Opening, table

MOST_PLAYERS: Final = 14
ANY_SUIT: Final = 0b1111 << NAMING
_HOPELESS: Final = 240  # Search takes any more points than these to be no worse.
_NOTHING: Final[tuple[int, ...]] = ()


def fitting(top: i64, suit: i64) -> i64:
    """Every card that may be played on the card `top` when `suit` is the suit to match."""
    return bits.suit_mask(suit) | bits.rank_mask((top >> 2) + 2) | EIGHTS


@final
@mypyc_attr(acyclic=True)
class EightsPosition(Position):
    """A game of Crazy Eights in progress.

    Naming a suit is a move of its own, after the eight. So is each draw that a two forces.
    """

    __slots__ = (
        "direction",
        "drawn",
        "drew_on",
        "house",
        "opening",
        "owed",
        "passes",
        "pile",
        "pile_doubles",
        "shuffler",
        "stock",
        "suit",
        "top",
        "turns",
    )

    def __init__(self, hands: list[Hand], stock: Deck, opening: Opening) -> None:
        super().__init__(hands, 0)
        self.stock = stock
        self.opening = opening
        self.house = opening.house
        self.top: i64 = opening.starter.number
        self.suit: i64 = opening.suit  # The suit to match, or UNNAMED just after an eight.
        self.pile: i64 = 0  # With `pile_doubles`, the discards under the top one.
        self.pile_doubles: i64 = 0
        self.direction: i64 = 1
        self.drawn = False  # Whether the seat to move has drawn in this turn.
        self.owed: i64 = 0  # How many cards it must still draw for a two.
        self.passes: i64 = 0  # How many players in a row have been unable to play.
        self.turns: i64 = 0  # How many have ended.
        self.drew_on: i64 = 0  # Three bits a seat: 0, or 4 plus a suit.
        self.shuffler: Shuffler | None = None
        if opening.house.reshuffle:
            self.shuffler = Shuffler(resumed(0), 0, [_NOTHING] * len(hands))

    def playable(self) -> i64:
        """Every card that would fit on the pile."""
        return fitting(self.top, self.suit)

    def reshuffles(self) -> i64:
        """How often the discards have become the stock."""
        return i64(0) if self.shuffler is None else self.shuffler.stocks

    def _may_pass(self) -> bool:
        """Whether the seat to move has had its one draw, and so need not play."""
        return self.house.one_draw and self.drawn

    def _legal(self) -> i64:
        if self.suit == UNNAMED:
            return ANY_SUIT
        if self.owed:
            return bits.bit(DRAWING)
        cards = self.hands[self.turn].mask & self.playable()
        if self._may_pass():
            return cards | bits.bit(PASSING)
        if self.stock.left:
            return cards | bits.bit(DRAWING)
        return cards or bits.bit(PASSING)

    def _advance(self, move: i64) -> None:
        if move < DRAWING:
            self._play_card(move)
        elif move == DRAWING:
            self._draw()
        elif move == PASSING:
            self._note_lack()
            self.passes = i64(0) if self._may_pass() else self.passes + 1
            self._end_turn(self._after(self.turn) if self.passes < self.players else i64(OVER))
        else:
            self.suit = move - NAMING
            self._end_turn(self._after(self.turn))

    def _play_card(self, card: i64) -> None:
        hand, bit, covered = self.hands[self.turn], bits.bit(card), bits.bit(self.top)
        hand._drop(bit)
        self.pile_doubles |= self.pile & covered
        self.pile |= covered
        self.top = card
        self.suit = card & 3
        self.passes = 0
        # A card that ends a run of draws came from the stock, so the lack of its suit stands.
        shift = 3 * self.turn & 63
        lack = self.drew_on >> shift & 7
        self.drew_on ^= lack * i64(lack + 8 * i64(self.drawn) == 4 + self.suit) << shift
        if not hand.mask:
            self._end_turn(OVER)
            return
        if self.shuffler is not None:
            self._refill(self.shuffler)
        if bit & EIGHTS:
            self.suit = UNNAMED
        elif bit & self.house.effects:
            self._take_effect(bit)
        else:
            self._end_turn(self._after(self.turn))

    def _take_effect(self, bit: i64) -> None:
        if bit & self.house.reversals:
            self.direction = -self.direction
        seat = self._after(self.turn)
        if bit & self.house.penalties and self.stock.left:
            self.owed = 2
        elif bit & (self.house.penalties | self.house.skips):
            seat = self._after(seat)
        self._end_turn(seat)

    def _draw(self) -> None:
        card = self.stock.draw()
        self.hands[self.turn]._add(card)
        if self.shuffler is not None:
            self.shuffler.note(self.turn, card)
            self._refill(self.shuffler)
        if self.owed:
            self.owed = self.owed - 1 if self.stock.left else i64(0)
            if not self.owed:
                self._end_turn(self._after(self.turn))
        else:
            self.drawn = True
            self._note_lack()

    def _refill(self, shuffler: Shuffler) -> None:
        if self.pile and not self.stock.left:
            self.stock = shuffler.restock(self.pile, self.pile_doubles)
            self.pile = self.pile_doubles = 0

    def _note_lack(self) -> None:
        shift = 3 * self.turn & 63
        self.drew_on = self.drew_on & ~(i64(7) << shift) | 4 + self.suit << shift

    def _after(self, seat: i64) -> i64:
        """The next seat in the direction of play."""
        seat += self.direction
        seat += self.players & seat >> 63
        return i64(0) if seat == self.players else seat

    def _end_turn(self, following: i64) -> None:
        self.drawn = False
        self.turns += 1
        self.turn = i64(OVER) if self.turns == MOST_TURNS and self.house.reshuffle else following

    def _score(self, seat: i64) -> i64:
        hand = self.hands[seat]
        return points(hand.mask) + points(hand.doubles) if self.house.points else hand.size()

    def _merit(self, seat: i64) -> i64:
        return -self._score(seat)

    def _reward(self, seat: i64, winners: i64) -> i64:
        if not self.house.points:
            return self._win_share(seat, winners)
        return max(_HOPELESS - self._score(seat), i64(0)) * (WIN // _HOPELESS)

    def face_up(self) -> Cards:
        return Cards(self.opening.starter)

    def face_down(self) -> list[Card]:
        return self.stock.to_list()

    def _restock(self, cards: list[Card]) -> None:
        left = self.stock.left  # Any more cards than that are out of play.
        self.stock = stacked(cards[:left] if len(cards) > left else cards)

    def _filled(self, rng: Rng) -> None:
        shuffler = self.shuffler
        if shuffler is None:
            return
        shuffler.luck = resumed(rng.word())
        if shuffler.origins is not None:  # It knows more than the sampler, and so deals again.
            for seat, hand in enumerate(self.hands):
                if seat != self.turn:
                    hand.mask = hand.doubles = 0
            self._restock(shuffler.origins.deal(self.hands, shuffler.taken, rng))
            shuffler.origins = None

    def _view(self, rng: Rng, legal: i64) -> EightsView:
        return EightsView(
            self.turn,
            self.players,
            self.hands[self.turn],
            legal,
            self.pages,
            self.page,
            rng,
            self.opening,
            table(self.top, self.suit, self.stock.left, self.direction, self.owed, self.drew_on),
            self.pile,
            self.pile_doubles,
            None if self.shuffler is None else self.shuffler.taken[self.turn],
        )

    def _rewound(self, rng: Rng) -> tuple[Position, list[int]]:
        from cardsim.games.eights.setups import rewound  # It needs this class.

        return super()._rewound(rng) if self.reshuffles() else rewound(self, rng)

    def key(self) -> tuple[object, ...]:
        hands = tuple([hand.cards for hand in self.hands])
        pile = self.top, self.suit, self.pile, self.pile_doubles
        course = self.turn, self.direction, self.drawn, self.owed, self.passes
        shuffler = self.shuffler
        later: object = None if shuffler is None else (self.turns, shuffler.luck.state)
        return self.house.number, hands, tuple(self.stock.to_list()), pile, course, later

    def copy(self) -> EightsPosition:
        twin = EightsPosition(self.copy_hands(), self.stock.copy(), self.opening)
        twin.pages, twin.page = self.pages, self.page
        twin.turn = self.turn
        twin.top = self.top
        twin.suit = self.suit
        twin.pile, twin.pile_doubles = self.pile, self.pile_doubles
        twin.direction = self.direction
        twin.drawn = self.drawn
        twin.owed = self.owed
        twin.passes = self.passes
        twin.turns = self.turns
        twin.drew_on = self.drew_on
        if self.shuffler is not None:
            twin.shuffler = self.shuffler.copy()
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        cards = ("top", "suit", "pile", "pile_doubles", "direction", "shuffler")
        course = ("drawn", "owed", "passes", "turns", "drew_on")
        return self._pickled((self.hands, self.stock, self.opening), cards + course)


def deal(size: Size, rng: Rng) -> EightsPosition:
    """Shuffles, deals and turns up the starter."""
    deck = Deck(None, size.decks)
    deck.shuffle(rng)
    return dealt_from(deck, size, rng)


def dealt_from(deck: Deck, size: Size, rng: Rng) -> EightsPosition:
    """The same from a deck in its final order."""
    hands = deck.deal(size.players, size.hand_size)
    starter, sizes = deck.draw(), (size.hand_size,) * size.players
    opening = Opening(starter, starter.number & 3, sizes, deck.left, size.decks, size.plan)
    position = EightsPosition(hands, deck, opening)
    if position.shuffler is not None:
        position.shuffler.luck = resumed(rng.word())
    return position
